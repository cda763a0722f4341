package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Reduces a tile of terms to one: floats to their sum in the order of {@link Summation}, integers to their maximum. */
final class Fold {
    private static final ConcurrentMap<Key, Fold> CACHE = new ConcurrentHashMap<>();

    private record Key(Type type, int vectorBits, boolean eager) {}

    private final Type type;
    private final VectorLoops vector;

    static Fold of(Type type, CpuSettings settings) {
        return CACHE.computeIfAbsent(new Key(type, settings.vectorBits(), settings.eager()), Fold::new);
    }

    private Fold(Key key) {
        type = key.type();
        int lanes = key.vectorBits() / Byte.SIZE / type.bytes();
        vector = lanes == 0
                ? null
                : new VectorLoops(whole -> FoldEmitter.generate(type, lanes, whole), 1, 0, key.eager());
    }

    /** The bits of a term that changes no result. */
    static long identity(Type type) {
        return type.isFloat() ? 0 : 1L << (8 * type.bytes() - 1);
    }

    /**
     * Folds each block of the frame's first array into {@link Frame#folded}: the bits of its sum as a double, or its
     * maximum.
     *
     * @param count a number of whole blocks, or less than one block and a multiple of {@link Summation#LANES}
     */
    void run(Frame frame, int count) {
        Loop loop = vector == null ? null : vector.forElements(count);
        if (loop != null) {
            loop.run(frame, count);
        }
        for (int block = 0; block * Frame.TILE < count; block++) {
            long bits = loop != null
                    ? frame.folded[block]
                    : runScalar(frame, block * Frame.TILE, Math.min(count, Frame.TILE));
            frame.folded[block] =
                    type == Type.F32 ? Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits)) : bits;
        }
    }

    private long runScalar(Frame frame, int from, int count) {
        Object terms = frame.staging.read(frame, 0, type.bytes(), from, count);
        for (int row = Summation.LANES; row < count; row += Summation.LANES) {
            combine(terms, row, Summation.LANES);
        }
        for (int half = Summation.LANES / 2; half > 0; half /= 2) {
            combine(terms, half, half);
        }
        return terms instanceof int[] ints ? ints[0] : ((long[]) terms)[0];
    }

    /** Joins a run of terms into the first ones. */
    private void combine(Object terms, int from, int count) {
        if (terms instanceof int[] t) {
            for (int i = 0; i < count; i++) {
                t[i] = type == Type.F32
                        ? Float.floatToRawIntBits(Float.intBitsToFloat(t[i]) + Float.intBitsToFloat(t[from + i]))
                        : Math.max(t[i], t[from + i]);
            }
        } else if (terms instanceof long[] t) {
            for (int i = 0; i < count; i++) {
                t[i] = type == Type.F64
                        ? Double.doubleToRawLongBits(
                                Double.longBitsToDouble(t[i]) + Double.longBitsToDouble(t[from + i]))
                        : Math.max(t[i], t[from + i]);
            }
        }
    }
}
