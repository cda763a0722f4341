package dev.halfulp.internal.cpu;

/** A generated loop over part of a tile. */
interface Loop {
    /**
     * Runs from one element up to another. A vector loop takes whole vectors only.
     *
     * @return for a map, the number of bits that it set in {@link Frame#unfinished}; for a fold, the bits of the result
     */
    long run(Frame frame, int from, int to);
}
