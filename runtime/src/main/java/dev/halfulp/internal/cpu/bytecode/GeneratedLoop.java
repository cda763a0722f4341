package dev.halfulp.internal.cpu.bytecode;

/** A generated loop. */
interface GeneratedLoop {
    /** Runs over the first elements of the frame's arrays. */
    void run(LoopFrame frame, int count);
}
