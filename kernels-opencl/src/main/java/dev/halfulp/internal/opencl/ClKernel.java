package dev.halfulp.internal.opencl;

import dev.halfulp.internal.simt.Driver;
import dev.halfulp.internal.spi.Memory;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_kernel;

/** A built OpenCL kernel. */
final class ClKernel implements Driver.Launcher {
    private final cl_command_queue queue;
    private final int groupSize;
    private final cl_kernel kernel;

    ClKernel(cl_command_queue queue, int groupSize, cl_kernel kernel) {
        this.queue = queue;
        this.groupSize = groupSize;
        this.kernel = kernel;
    }

    @Override
    public long launch(int groups, List<Memory> pointers, long[] words, boolean timed) {
        return launch(0, groups, pointers, words, timed);
    }

    /** Leaves the arguments ahead of a first one as they have been set. */
    long launch(int first, int groups, List<Memory> pointers, long[] words, boolean timed) {
        int index = first;
        for (Memory memory : pointers) {
            setArgument(index++, Sizeof.cl_mem, Pointer.to(((ClMemory) memory).handle()));
        }
        for (long word : words) {
            setArgument(index++, Sizeof.cl_ulong, Pointer.to(new long[] {word}));
        }
        long[] global = {(long) groups * groupSize};
        long[] local = {groupSize};
        var event = new cl_event();
        ClErrors.check(
                "clEnqueueNDRangeKernel",
                () -> CL.clEnqueueNDRangeKernel(queue, kernel, 1, null, global, local, 0, null, event));
        try {
            // Unlike clFinish, this reports a kernel that has failed.
            ClErrors.check("clWaitForEvents", () -> CL.clWaitForEvents(1, new cl_event[] {event}));
            return timed ? time(event, CL.CL_PROFILING_COMMAND_END) - time(event, CL.CL_PROFILING_COMMAND_START) : 0;
        } finally {
            ClErrors.statusOf(() -> CL.clReleaseEvent(event));
        }
    }

    void setArgument(int index, int size, Pointer value) {
        ClErrors.check("clSetKernelArg", () -> CL.clSetKernelArg(kernel, index, size, value));
    }

    private static long time(cl_event event, int moment) {
        return ClInfo.number(
                "clGetEventProfilingInfo",
                (room, value, size) -> CL.clGetEventProfilingInfo(event, moment, room, value, size));
    }

    @Override
    public void close() {
        ClErrors.statusOf(() -> CL.clReleaseKernel(kernel));
    }
}
