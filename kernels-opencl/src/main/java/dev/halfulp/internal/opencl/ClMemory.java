package dev.halfulp.internal.opencl;

import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_mem;

/**
 * An OpenCL buffer. Transfers go in pieces through the device's staging memory. So the driver never sees the user's segment,
 * which may be on the heap, be longer than JOCL's 2 GiB, or be closed meanwhile. Mapping would do that too, but JOCL waits
 * for each unmapping on a thread of its own, which not every driver survives.
 */
record ClMemory(cl_command_queue queue, ByteBuffer staging, cl_mem handle) implements Memory {
    static final int PIECE = 4 << 20;

    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(64);

    /** Drivers find a buffer its memory only when it is first used, so it is moved to the device here, where a lack can be told. */
    static ClMemory allocate(cl_context context, cl_command_queue queue, ByteBuffer staging, long bytes) {
        cl_mem[] created = {
            ClErrors.create(
                    "clCreateBuffer", code -> CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, bytes, null, code))
        };
        var memory = new ClMemory(queue, staging, created[0]);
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
    public void clear(long bytes) {
        // Some drivers fill a byte at a time, so the pattern is as wide as the size allows.
        int width = (int) Math.min(Long.lowestOneBit(bytes), ZEROS.capacity());
        ClErrors.check(
                "clEnqueueFillBuffer",
                () -> CL.clEnqueueFillBuffer(queue, handle, Pointer.to(ZEROS), width, 0, bytes, 0, null, null));
        ClErrors.check("clFinish", () -> CL.clFinish(queue));
    }

    @Override
    public void write(long offset, MemorySegment source) {
        for (long done = 0; done < source.byteSize(); done += PIECE) {
            long at = offset + done;
            long size = Math.min(PIECE, source.byteSize() - done);
            MemorySegment.copy(source, done, MemorySegment.ofBuffer(staging), 0, size);
            ClErrors.check(
                    "clEnqueueWriteBuffer",
                    () -> CL.clEnqueueWriteBuffer(queue, handle, true, at, size, Pointer.to(staging), 0, null, null));
        }
    }

    @Override
    public void read(long offset, MemorySegment target) {
        for (long done = 0; done < target.byteSize(); done += PIECE) {
            long at = offset + done;
            long size = Math.min(PIECE, target.byteSize() - done);
            ClErrors.check(
                    "clEnqueueReadBuffer",
                    () -> CL.clEnqueueReadBuffer(queue, handle, true, at, size, Pointer.to(staging), 0, null, null));
            MemorySegment.copy(MemorySegment.ofBuffer(staging), 0, target, done, size);
        }
    }

    @Override
    public void close() {
        ClErrors.statusOf(() -> CL.clReleaseMemObject(handle));
    }
}
