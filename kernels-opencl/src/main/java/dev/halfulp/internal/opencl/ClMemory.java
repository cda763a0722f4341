package dev.halfulp.internal.opencl;

import dev.halfulp.internal.gpu.device.Driver;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_mem;

/** An OpenCL buffer. */
record ClMemory(cl_mem handle) implements Driver.Resource {

    /**
     * Allocates a buffer and moves it to the device. Drivers otherwise allocate at first use, too late to report a lack
     * of memory.
     */
    static ClMemory allocate(cl_context context, cl_command_queue queue, long bytes) {
        cl_mem[] created = {
            ClErrors.create(
                    "clCreateBuffer", code -> CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, bytes, null, code))
        };
        var memory = new ClMemory(created[0]);
        int queued = ClErrors.statusOf(() -> CL.clEnqueueMigrateMemObjects(
                queue, 1, created, CL.CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, null, null));
        int status = queued != CL.CL_SUCCESS ? queued : ClErrors.statusOf(() -> CL.clFinish(queue));
        if (status != CL.CL_SUCCESS) {
            memory.close();
            ClErrors.check(
                    "clEnqueueMigrateMemObjects",
                    () -> status == CL.CL_OUT_OF_RESOURCES ? CL.CL_MEM_OBJECT_ALLOCATION_FAILURE : status);
        }
        return memory;
    }

    @Override
    public void close() {
        ClErrors.statusOf(() -> CL.clReleaseMemObject(handle));
    }
}
