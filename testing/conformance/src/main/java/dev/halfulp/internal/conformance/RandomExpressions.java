package dev.halfulp.internal.conformance;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded expressions, on the device and on the reference. */
final class RandomExpressions {
    private RandomExpressions() {}

    static List<Case> all(Scale scale) {
        return IntStream.range(0, scale.expressions)
                .mapToObj(seed -> new Case(
                        "random expression " + seed,
                        buffers -> {
                            try (Device reference = Device.open("reference");
                                    var defining = new Buffers(reference)) {
                                Expect.same(
                                        run(defining, seed, scale), run(buffers, seed, scale), "expression " + seed);
                            }
                        },
                        seed < 10))
                .toList();
    }

    private static long[] run(Buffers buffers, int seed, Scale scale) {
        var random = new SplittableRandom(seed);
        DType dtype =
                List.of(DType.F32, DType.F32, DType.F16, DType.F32, DType.F64).get(seed % 5);
        int length = random.nextInt(1030, Math.min(scale.length, 20_000));
        boolean reduces = seed % 3 == 2;
        boolean aligned = random.nextInt(3) > 0;
        var inputs = new ArrayList<Buffer>();
        for (int k = random.nextInt(1, 4); k > 0; k--) {
            long[] bits = Samples.mixed(dtype, length + 8, random.nextLong());
            inputs.add(buffers.ofBits(dtype, reduces ? Samples.finite(dtype, bits.length, random.nextLong()) : bits)
                    .slice(aligned ? 8 : random.nextInt(8), length));
        }
        var values = new ArrayList<Expr>(inputs);
        for (int k = random.nextInt(2, seed % 4 == 0 ? 60 : 14); k > 0; k--) {
            values.add(grow(values, random, reduces));
        }
        Expr value = values.getLast();
        if (reduces) {
            return new long[] {seed % 2 == 0 ? Double.doubleToRawLongBits(value.sum()) : value.argmax()};
        }
        Buffer target = random.nextBoolean() ? inputs.getFirst() : buffers.zeros(dtype, length);
        target.assign(value);
        return Buffers.bitsOf(target);
    }

    /** Builds on the newest value. A reduction is kept clear of NaN, which would hide everything else. */
    private static Expr grow(List<Expr> values, SplittableRandom random, boolean finite) {
        Expr a = values.getLast();
        Expr b = random.nextInt(4) == 0 ? Expr.of(random.nextDouble(-2, 2)) : values.get(random.nextInt(values.size()));
        Expr positive = finite || random.nextInt(4) > 0 ? a.abs().add(0.125) : a;
        return switch (random.nextInt(11)) {
            case 0 -> a.add(b);
            case 1 -> b.sub(a);
            case 2 -> a.mul(finite ? b.min(1.5).max(-1.5) : b);
            case 3 -> b.div(positive);
            case 4 -> a.fma(random.nextDouble(-1, 1), b);
            case 5 -> a.min(b).add(a);
            case 6 -> a.max(b).sub(a.neg());
            case 7 -> positive.sqrt();
            case 8 -> positive.log(Accuracy.FAST);
            default -> positive.log();
        };
    }
}
