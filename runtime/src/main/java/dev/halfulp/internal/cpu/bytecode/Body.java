package dev.halfulp.internal.cpu.bytecode;

/** A generated loop. */
interface Body {
    /** Runs over the first elements of the frame's arrays. */
    void run(Frame frame, int count);
}
