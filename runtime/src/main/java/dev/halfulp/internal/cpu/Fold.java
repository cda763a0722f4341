package dev.halfulp.internal.cpu;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import dev.halfulp.internal.ir.Type;

/** Reduces a tile of terms to one: floats to their sum in the order of {@link Summation}, integers to their maximum. */
final class Fold {
    private static final ConcurrentMap<Key, Fold> CACHE = new ConcurrentHashMap<>();

    private record Key(Type type, int vectorBits, boolean eager) {}

    private final Loop scalar;
    private final LazyLoop vector;

    static Fold of(Type type, CpuSettings settings) {
        return CACHE.computeIfAbsent(new Key(type, settings.vectorBits(), settings.eager()), Fold::new);
    }

    private Fold(Key key) {
        Type type = key.type();
        int lanes = key.vectorBits() / Byte.SIZE / type.bytes();
        scalar = FoldEmitter.generate(type, 1);
        vector = lanes == 0 ? null : new LazyLoop(() -> FoldEmitter.generate(type, lanes), 1, 0, key.eager());
    }

    /** The bits of a term that changes no result. */
    static long identity(Type type) {
        return type.isFloat() ? 0 : 1L << (8 * type.bytes() - 1);
    }

    /**
     * Folds the frame's first array.
     *
     * @param count a multiple of {@link Summation#LANES}
     * @return the bits of the sum as a double, or the maximum
     */
    long run(Frame frame, int count) {
        Loop loop = vector == null ? null : vector.forElements(count);
        return (loop != null ? loop : scalar).run(frame, 0, count);
    }
}
