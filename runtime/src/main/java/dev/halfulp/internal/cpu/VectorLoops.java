package dev.halfulp.internal.cpu;

/** A vector loop in two versions: one for whole tiles, which is cut into {@link Stages}, and one for any shorter count. */
final class VectorLoops {
    /** Makes either version. */
    interface Generator {
        Loop generate(boolean wholeTile);
    }

    private final LazyLoop whole;
    private final LazyLoop partial;

    VectorLoops(Generator generator, int arrays, int scalars, boolean eager) {
        whole = new LazyLoop(() -> generator.generate(true), 1, arrays, scalars, eager);
        partial = new LazyLoop(() -> generator.generate(false), Frame.TILE / 4, arrays, scalars, eager);
    }

    /** The loop, or null if the caller is to do these elements in scalar code. */
    Loop forElements(int count) {
        return (count >= Frame.TILE ? whole : partial).forElements(count);
    }
}
