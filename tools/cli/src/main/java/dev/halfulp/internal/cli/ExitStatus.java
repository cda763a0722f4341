package dev.halfulp.internal.cli;

/** What the process tells its caller. */
final class ExitStatus {
    static final int DONE = 0;
    static final int CHECK_FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int DEVICE_FAILURE = 3;

    private ExitStatus() {}
}
