package dev.halfulp.internal.opencl;

import dev.halfulp.internal.gpu.device.Driver;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_kernel;

/** A built OpenCL kernel. */
record ClKernel(cl_kernel handle, int groupSize) implements Driver.Resource {
    /**
     * Queues a run, and sets the arguments from index {@code first} on. Arguments are state of the kernel, hence the
     * lock.
     */
    synchronized void enqueue(
            cl_command_queue queue,
            int first,
            int groups,
            List<Driver.Resource> pointers,
            long[] words,
            cl_event event) {
        int index = first;
        for (Driver.Resource memory : pointers) {
            setArgument(index++, Sizeof.cl_mem, Pointer.to(((ClMemory) memory).handle()));
        }
        for (long word : words) {
            setArgument(index++, Sizeof.cl_ulong, Pointer.to(new long[] {word}));
        }
        long[] global = {(long) groups * groupSize};
        long[] local = {groupSize};
        ClErrors.check(
                "clEnqueueNDRangeKernel",
                () -> CL.clEnqueueNDRangeKernel(queue, handle, 1, null, global, local, 0, null, event));
    }

    void setArgument(int index, int size, Pointer value) {
        ClErrors.check("clSetKernelArg", () -> CL.clSetKernelArg(handle, index, size, value));
    }

    @Override
    public void close() {
        ClErrors.statusOf(() -> CL.clReleaseKernel(handle));
    }
}
