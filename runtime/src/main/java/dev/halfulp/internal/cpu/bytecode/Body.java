package dev.halfulp.internal.cpu.bytecode;

/** A generated method. Vector code works on the frame's segments, and scalar code on its {@link Staging}. */
interface Body {
    /**
     * Runs over the first elements of a tile, of which vector code takes whole vectors only; or over the first blocks of a fold.
     *
     * @return the number of bits that it set in {@link Staging#unfinished}
     */
    int run(Frame frame, int count);
}
