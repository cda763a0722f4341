package dev.halfulp.internal.ptx;

import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.device.StagedQueue;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** A stream, with its pinned memory and its events. */
final class CudaQueue extends StagedQueue {
    private final Cuda cuda;

    /** What to release on closing, last first. */
    private final Deque<Runnable> owned = new ArrayDeque<>();

    final MemorySegment stream;
    private final MemorySegment staging;
    private final List<MemorySegment> marks;

    /** Recorded on the other streams that this one is to follow. */
    private final MemorySegment handover;

    /** The events on either side of a timed launch. */
    private final MemorySegment start;

    private final MemorySegment end;

    @SuppressWarnings("restricted")
    CudaQueue(Cuda cuda) {
        this.cuda = cuda;
        try {
            stream = own(
                    CudaFunction.STREAM_CREATE, CudaConstant.CU_STREAM_NON_BLOCKING.value, CudaFunction.STREAM_DESTROY);
            staging = own(CudaFunction.MEM_ALLOC_HOST, (long) STAGING_BYTES, CudaFunction.MEM_FREE_HOST)
                    .reinterpret(STAGING_BYTES);
            marks = List.of(newEvent(), newEvent());
            handover = own(
                    CudaFunction.EVENT_CREATE, CudaConstant.CU_EVENT_DISABLE_TIMING.value, CudaFunction.EVENT_DESTROY);
            start = newEvent();
            end = newEvent();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private MemorySegment own(CudaFunction create, Object argument, CudaFunction destroy) {
        MemorySegment resource = cuda.obtainHandle(create, argument);
        owned.push(() -> cuda.attempt(destroy, resource));
        return resource;
    }

    private MemorySegment newEvent() {
        return own(CudaFunction.EVENT_CREATE, 0, CudaFunction.EVENT_DESTROY);
    }

    @Override
    public long launch(
            Driver.Resource program, int groups, List<Driver.Resource> pointers, long[] words, boolean timed) {
        var kernel = (CudaKernel) program;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment parameters = CudaKernel.parameters(arena, pointers, words);

            if (timed) {
                cuda.call(CudaFunction.EVENT_RECORD, start, stream);
            }
            cuda.call(
                    CudaFunction.LAUNCH_KERNEL,
                    kernel.function,
                    groups,
                    1,
                    1,
                    kernel.groupSize,
                    1,
                    1,
                    0,
                    stream,
                    parameters,
                    MemorySegment.NULL);
        }
        if (!timed) {
            return 0;
        }
        cuda.call(CudaFunction.EVENT_RECORD, end, stream);
        cuda.call(CudaFunction.EVENT_SYNCHRONIZE, end);
        return Math.round(Float.intBitsToFloat(cuda.obtainInt(CudaFunction.EVENT_ELAPSED_TIME, start, end)) * 1e6);
    }

    @Override
    public void clear(Driver.Resource memory, long bytes) {
        cuda.call(CudaFunction.MEMSET_ASYNC, address(memory), (byte) 0, bytes, stream);
    }

    /** A wait is for the event as it was last recorded, so recording it again disturbs no earlier wait. */
    @Override
    public void follow(Driver.Queue other) {
        cuda.call(CudaFunction.EVENT_RECORD, handover, ((CudaQueue) other).stream);
        cuda.call(CudaFunction.STREAM_WAIT_EVENT, stream, handover, 0);
    }

    @Override
    protected MemorySegment staging() {
        return staging;
    }

    @Override
    protected void copyIn(Driver.Resource memory, long offset, MemorySegment staged) {
        cuda.call(CudaFunction.MEMCPY_TO_DEVICE_ASYNC, address(memory) + offset, staged, staged.byteSize(), stream);
    }

    @Override
    protected void copyOut(Driver.Resource memory, long offset, MemorySegment staged) {
        cuda.call(CudaFunction.MEMCPY_TO_HOST_ASYNC, staged, address(memory) + offset, staged.byteSize(), stream);
    }

    @Override
    protected void mark(int half) {
        cuda.call(CudaFunction.EVENT_RECORD, marks.get(half), stream);
    }

    @Override
    protected void awaitMark(int half) {
        cuda.call(CudaFunction.EVENT_SYNCHRONIZE, marks.get(half));
    }

    @Override
    protected void awaitAll() {
        cuda.call(CudaFunction.STREAM_SYNCHRONIZE, stream);
    }

    private static long address(Driver.Resource memory) {
        return ((CudaMemory) memory).address();
    }

    @Override
    public void close() {
        owned.forEach(Runnable::run);
    }
}
