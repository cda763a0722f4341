package dev.halfulp;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Memory;
import java.util.List;
import java.util.Locale;

/** Runs expressions on their device, holding their buffers open meanwhile. */
final class Evaluation {
    private Evaluation() {}

    static void assign(Buffer target, Expr value) {
        if (value.sample() != null) {
            target.requireMatches(value.sample());
        }
        var fusion = new Fusion(value, target.dtype());
        for (Buffer input : fusion.buffers) {
            if (target.overlapsInPart(input)) {
                // Kernels write as they read, so a shifted overlap goes through a temporary.
                try (Buffer temporary = Buffer.create(target.device(), target.dtype(), target.length(), _ -> {})) {
                    assign(temporary, value);
                    assign(target, temporary);
                }
                return;
            }
        }
        fusion.buffers.add(target);
        launch(Goal.STORE, fusion);
    }

    /** Runs a reduction whose result is a number. */
    static double reduce(Goal goal, Expr value) {
        long result = run(goal, value);
        return goal == Goal.SUM
                ? Double.longBitsToDouble(result)
                : OrderKeys.value(Goal.widened(Type.of(value.sample().dtype())), result, goal != Goal.MIN);
    }

    /** Runs a reduction, and gives what {@link Executable#run} does. */
    static long run(Goal goal, Expr value) {
        Buffer sample = value.sample();
        if (sample == null) {
            throw new IllegalArgumentException("a reduction needs an expression with a buffer in it");
        }
        long result = launch(goal, new Fusion(value, sample.dtype()));
        if (sample.length() == 0 && goal != Goal.SUM) {
            throw new IllegalArgumentException(goal.name().toLowerCase(Locale.ROOT) + " of no elements is undefined");
        }
        return result;
    }

    private static long launch(Goal goal, Fusion fusion) {
        List<Buffer> buffers = fusion.buffers;
        var memories = new Memory[buffers.size()];
        var offsets = new long[memories.length];
        int held = 0;
        try {
            for (; held < memories.length; held++) {
                offsets[held] = buffers.get(held).offset;
                memories[held] = buffers.get(held).acquire();
            }
            Buffer first = buffers.getFirst();
            if (first.length() == 0) {
                return 0;
            }
            Executable kernel = first.device().executable(fusion.shape(goal));
            return kernel.run(new Arguments(first.length(), memories, offsets, fusion.scalars()));
        } finally {
            while (held > 0) {
                buffers.get(--held).release();
            }
        }
    }
}
