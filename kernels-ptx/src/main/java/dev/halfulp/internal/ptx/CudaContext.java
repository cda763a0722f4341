package dev.halfulp.internal.ptx;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;

/** A card's primary context, and one stream in it. */
final class CudaContext implements AutoCloseable {
    /** Makes its calls within the context. */
    final Cuda cuda;

    final MemorySegment stream;

    /** What to release on closing, last first. */
    private final Deque<Runnable> owned = new ArrayDeque<>();

    CudaContext(Cuda outside, int device) {
        cuda = outside.within(outside.obtainHandle(CudaFunction.PRIMARY_CTX_RETAIN, device));
        owned.push(() -> outside.attempt(CudaFunction.PRIMARY_CTX_RELEASE, device));
        try {
            stream = own(
                    CudaFunction.STREAM_CREATE, CudaConstant.CU_STREAM_NON_BLOCKING.value, CudaFunction.STREAM_DESTROY);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Makes a resource that lasts as long as the context. */
    MemorySegment own(CudaFunction create, Object argument, CudaFunction destroy) {
        MemorySegment resource = cuda.obtainHandle(create, argument);
        owned.push(() -> cuda.attempt(destroy, resource));
        return resource;
    }

    MemorySegment newEvent() {
        return own(CudaFunction.EVENT_CREATE, 0, CudaFunction.EVENT_DESTROY);
    }

    /** Queues work on the stream and waits for it, also if queueing fails halfway. */
    void complete(Runnable work) {
        int status;
        try {
            work.run();
        } finally {
            status = cuda.attempt(CudaFunction.STREAM_SYNCHRONIZE, stream);
        }
        cuda.check(CudaFunction.STREAM_SYNCHRONIZE, status, "");
    }

    @Override
    public void close() {
        owned.forEach(Runnable::run);
    }
}
