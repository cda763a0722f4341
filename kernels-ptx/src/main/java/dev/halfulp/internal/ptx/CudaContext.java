package dev.halfulp.internal.ptx;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/**
 * A card's primary context, and one stream in it. The context is current only during a call, and whatever was current
 * before comes back, so other CUDA libraries in the process are not disturbed.
 */
final class CudaContext implements AutoCloseable {
    final Cuda cuda;
    final MemorySegment stream;

    private final int device;
    private final MemorySegment handle;

    /** What to release on closing, last first. */
    private final Deque<Runnable> owned = new ArrayDeque<>();

    CudaContext(Cuda cuda, int device) {
        this.cuda = cuda;
        this.device = device;
        handle = cuda.obtainHandle(CudaFunction.PRIMARY_CTX_RETAIN, device);
        try {
            stream = within(() -> own(
                    CudaFunction.STREAM_CREATE,
                    CudaConstant.CU_STREAM_NON_BLOCKING.value,
                    CudaFunction.STREAM_DESTROY));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Makes a resource that lasts as long as the context. Call it within the context. */
    MemorySegment own(CudaFunction create, Object argument, CudaFunction destroy) {
        MemorySegment resource = cuda.obtainHandle(create, argument);
        owned.push(() -> cuda.attempt(destroy, resource));
        return resource;
    }

    MemorySegment newEvent() {
        return own(CudaFunction.EVENT_CREATE, 0, CudaFunction.EVENT_DESTROY);
    }

    /**
     * Does work with the context current. The driver keeps that per native thread, so the work must not park: a virtual
     * thread could come back on another one.
     */
    <T> T within(Supplier<T> work) {
        cuda.call(CudaFunction.CTX_PUSH, handle);
        try {
            return work.get();
        } finally {
            pop();
        }
    }

    /** Queues work on the stream and waits for it, also if queueing fails halfway. */
    void complete(Runnable work) {
        within(() -> {
            int status;
            try {
                work.run();
            } finally {
                status = cuda.attempt(CudaFunction.STREAM_SYNCHRONIZE, stream);
            }
            cuda.check(CudaFunction.STREAM_SYNCHRONIZE, status, "");
            return null;
        });
    }

    /** Releases something, and never throws. */
    void release(Runnable work) {
        if (cuda.attempt(CudaFunction.CTX_PUSH, handle) == 0) {
            work.run();
            pop();
        }
    }

    private void pop() {
        try (Arena arena = Arena.ofConfined()) {
            cuda.attempt(CudaFunction.CTX_POP, arena.allocate(ADDRESS));
        }
    }

    @Override
    public void close() {
        release(() -> owned.forEach(Runnable::run));
        cuda.attempt(CudaFunction.PRIMARY_CTX_RELEASE, device);
    }
}
