package dev.halfulp.internal.tensor.plan;

/** A step that is ready to run. Threads may share it. */
interface Command {
    void run(Frame frame);
}
