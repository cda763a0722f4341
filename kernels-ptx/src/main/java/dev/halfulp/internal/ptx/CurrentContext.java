package dev.halfulp.internal.ptx;

/** The CUDA context that another library has made current on the calling thread. */
public final class CurrentContext {
    private final Cuda cuda = new Cuda(Cuda.installedLibrary());

    /** Waits for its work, and throws if a kernel has lost the card. */
    public void synchronize() {
        cuda.call(CudaFunction.CTX_SYNCHRONIZE);
    }
}
