package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Kernel.Span;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Memory;
import java.util.function.Supplier;

/** Hands a fused kernel to the back end, and holds its buffers open meanwhile. */
final class Launches {
    private Launches() {}

    /** Gives what {@link Executable#run} does, or 0 if there are no elements. */
    static long run(Goal goal, Span span, Fusion fusion, Shape shape, Supplier<int[]> grouping) {
        var memories = new Memory[fusion.arrays.size()];
        try {
            Arguments arguments = acquire(fusion, shape, memories, grouping);
            return shape.length() == 0
                    ? 0
                    : shape.engine().executable(fusion.key(goal, span)).run(arguments);
        } finally {
            release(fusion, memories);
        }
    }

    static void multiply(Fusion epilogue, Storage left, Storage right, Shape shape) {
        var memories = new Memory[epilogue.arrays.size()];
        Memory ofLeft = left.acquire();
        Memory ofRight = null;
        try {
            ofRight = right.acquire();
            Arguments arguments = acquire(epilogue, shape, memories, null);
            if (shape.length() > 0) {
                shape.engine()
                        .multiplier(epilogue.product, epilogue.key(Goal.STORE, Span.ALL), epilogue.productInput)
                        .run(epilogue.product.factors(left, ofLeft, right, ofRight), arguments);
            }
        } finally {
            release(epilogue, memories);
            if (ofRight != null) {
                right.release();
            }
            left.release();
        }
    }

    private static Arguments acquire(Fusion fusion, Shape shape, Memory[] memories, Supplier<int[]> grouping) {
        var offsets = new long[memories.length];
        var strides = new long[memories.length];
        for (int k = 0; k < memories.length; k++) {
            Fusion.Array array = fusion.arrays.get(k);
            if (array.buffer() != null) {
                offsets[k] = array.buffer().offset;
                strides[k] = array.stride();
                memories[k] = array.buffer().acquire();
            }
        }
        return new Arguments(shape.length(), memories, offsets, fusion.scalars(), shape.columns(), strides, grouping);
    }

    private static void release(Fusion fusion, Memory[] memories) {
        for (int k = 0; k < memories.length; k++) {
            if (memories[k] != null) {
                fusion.arrays.get(k).buffer().release();
            }
        }
    }
}
