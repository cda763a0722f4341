package dev.halfulp.internal.cpu;

/** A generated loop over a tile. Vector loops work on the frame's segments, and scalar loops on its {@link Staging}. */
interface Loop {
    /**
     * Runs over the first elements. A vector loop takes whole vectors only, and one for whole tiles counts those.
     *
     * @return the number of bits that it set in {@link Staging#unfinished}
     */
    int run(Frame frame, int count);
}
