package dev.halfulp.internal.ptx;

import java.lang.foreign.MemorySegment;

/** The CUDA context that another library has made current on the calling thread. */
public final class CurrentContext {
    private final Cuda cuda = new Cuda(Cuda.installedLibrary());

    /** Waits for its work, and throws if a kernel has lost the card. */
    public void synchronize() {
        cuda.call(CudaFunction.CTX_SYNCHRONIZE);
    }

    /**
     * An action that makes the present context current on whichever thread runs it. It does nothing if that context is
     * gone.
     */
    public Runnable restorer() {
        MemorySegment context = cuda.obtainHandle(CudaFunction.CTX_GET_CURRENT);
        return () -> cuda.attempt(CudaFunction.CTX_SET_CURRENT, context);
    }
}
