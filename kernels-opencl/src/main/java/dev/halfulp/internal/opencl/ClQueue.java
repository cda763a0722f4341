package dev.halfulp.internal.opencl;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.device.StagedQueue;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_event;
import org.jocl.cl_mem;

/**
 * One call's commands, with pinned memory and events of their own. All calls share the device's one in-order queue, since OpenCL
 * does not define what two queues do to one buffer.
 */
final class ClQueue extends StagedQueue {
    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(64);

    private final cl_command_queue queue;

    /** Drivers pin a buffer that they allocate on the host. It stays mapped, and serves only as host memory. */
    private final cl_mem pinned;

    private final MemorySegment staging;
    private final List<cl_event> events = new ArrayList<>();
    private final cl_event[] marks = new cl_event[2];

    ClQueue(cl_context context, cl_command_queue queue) {
        this.queue = queue;
        pinned = ClErrors.create(
                "clCreateBuffer",
                code -> CL.clCreateBuffer(context, CL.CL_MEM_ALLOC_HOST_PTR, STAGING_BYTES, null, code));
        try {
            staging = MemorySegment.ofBuffer(ClErrors.<ByteBuffer>create(
                    "clEnqueueMapBuffer",
                    code -> CL.clEnqueueMapBuffer(
                            queue,
                            pinned,
                            true,
                            CL.CL_MAP_READ | CL.CL_MAP_WRITE,
                            0,
                            STAGING_BYTES,
                            0,
                            null,
                            null,
                            code)));
        } catch (DeviceException e) {
            ClErrors.statusOf(() -> CL.clReleaseMemObject(pinned));
            throw e;
        }
    }

    @Override
    public long launch(
            Driver.Resource program, int groups, List<Driver.Resource> pointers, long[] words, boolean timed) {
        return launch((ClKernel) program, 0, groups, pointers, words, timed);
    }

    /** Launches a kernel whose arguments before index {@code first} have already been set. */
    long launch(ClKernel kernel, int first, int groups, List<Driver.Resource> pointers, long[] words, boolean timed) {
        var event = new cl_event();
        kernel.enqueue(queue, first, groups, pointers, words, event);
        events.add(event);
        if (!timed) {
            return 0;
        }
        await(event);
        return time(event, CL.CL_PROFILING_COMMAND_END) - time(event, CL.CL_PROFILING_COMMAND_START);
    }

    private static long time(cl_event event, int moment) {
        return ClInfo.number(
                "clGetEventProfilingInfo",
                (room, value, size) -> CL.clGetEventProfilingInfo(event, moment, room, value, size));
    }

    @Override
    public void clear(Driver.Resource memory, long bytes) {
        // Some drivers fill a byte at a time, so the pattern is as wide as the size allows.
        int width = (int) Math.min(Long.lowestOneBit(bytes), ZEROS.capacity());
        enqueue(
                "clEnqueueFillBuffer",
                event -> CL.clEnqueueFillBuffer(
                        queue, handle(memory), Pointer.to(ZEROS), width, 0, bytes, 0, null, event));
    }

    /** The device's one queue is in order already. */
    @Override
    public void follow(Driver.Queue other) {}

    @Override
    protected MemorySegment staging() {
        return staging;
    }

    @Override
    protected void copyIn(Driver.Resource memory, long offset, MemorySegment staged) {
        ClErrors.check("clEnqueueWriteBuffer", () -> DirectCalls.write(queue, handle(memory), offset, staged));
    }

    @Override
    protected void copyOut(Driver.Resource memory, long offset, MemorySegment staged) {
        ClErrors.check("clEnqueueReadBuffer", () -> DirectCalls.read(queue, handle(memory), offset, staged));
    }

    @Override
    protected void mark(int half) {
        marks[half] = marker();
        ClErrors.check("clFlush", () -> CL.clFlush(queue));
    }

    @Override
    protected void awaitMark(int half) {
        await(marks[half]);
    }

    @Override
    protected void awaitAll() {
        try {
            marker();
            await(events.toArray(new cl_event[0]));
        } catch (DeviceException e) {
            // What has not failed may still be running, on memory that is about to be reused.
            ClErrors.statusOf(() -> CL.clFinish(queue));
            throw e;
        } finally {
            events.forEach(event -> ClErrors.statusOf(() -> CL.clReleaseEvent(event)));
            events.clear();
        }
    }

    private cl_event marker() {
        return enqueue("clEnqueueMarkerWithWaitList", event -> CL.clEnqueueMarkerWithWaitList(queue, 0, null, event));
    }

    private cl_event enqueue(String call, ToIntFunction<cl_event> command) {
        var event = new cl_event();
        ClErrors.check(call, () -> command.applyAsInt(event));
        events.add(event);
        return event;
    }

    /** Unlike clFinish, this reports a command that has failed. */
    private static void await(cl_event... awaited) {
        ClErrors.check("clWaitForEvents", () -> CL.clWaitForEvents(awaited.length, awaited));
    }

    private static cl_mem handle(Driver.Resource memory) {
        return ((ClMemory) memory).handle();
    }

    @Override
    public void close() {
        DirectCalls.unmap(queue, pinned, staging);
        ClErrors.statusOf(() -> CL.clFinish(queue));
        ClErrors.statusOf(() -> CL.clReleaseMemObject(pinned));
    }
}
