package dev.halfulp.simulator;

/** Something that the interpreter refuses, with the status that the driver reports for it. */
final class Fault extends RuntimeException {
    static final int INVALID_VALUE = 1;
    static final int OUT_OF_MEMORY = 2;
    static final int INVALID_CONTEXT = 201;
    static final int INVALID_PTX = 218;
    static final int INVALID_HANDLE = 400;
    static final int NOT_FOUND = 500;
    static final int ILLEGAL_ADDRESS = 700;
    static final int CONTEXT_IS_DESTROYED = 709;
    static final int MISALIGNED_ADDRESS = 716;
    static final int LAUNCH_FAILED = 719;

    private static final long serialVersionUID = 1;

    final int status;

    Fault(int status, String message) {
        super(message);
        this.status = status;
    }

    static Fault invalidPtx(String message) {
        return new Fault(INVALID_PTX, message);
    }
}
