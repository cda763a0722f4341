package dev.halfulp.internal.opencl;

import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_mem;

/** An OpenCL buffer. */
record ClMemory(cl_command_queue queue, cl_mem handle) implements Memory {
    /** JOCL sees memory as byte buffers, which end at 2 GiB, so transfers go in pieces. */
    private static final long PIECE = 64 << 20;

    @Override
    public void clear(long bytes) {
        // Some drivers fill a byte at a time, so the pattern is as wide as the size allows.
        int width = (int) Math.min(Long.lowestOneBit(bytes), 64);
        Pointer zeros = Pointer.to(ByteBuffer.allocateDirect(width));
        ClErrors.check(
                "clEnqueueFillBuffer",
                () -> CL.clEnqueueFillBuffer(queue, handle, zeros, width, 0, bytes, 0, null, null));
        ClErrors.check("clFinish", () -> CL.clFinish(queue));
    }

    @Override
    public void write(long offset, MemorySegment source) {
        inPieces(offset, source, CL.CL_MAP_WRITE_INVALIDATE_REGION, (host, mapped) -> mapped.copyFrom(host));
    }

    @Override
    public void read(long offset, MemorySegment target) {
        inPieces(offset, target, CL.CL_MAP_READ, MemorySegment::copyFrom);
    }

    /**
     * Maps each piece, which gives the driver's pinned memory, and copies in Java. The driver never sees the user's
     * segment, so it may be on the heap, or be closed meanwhile.
     */
    private void inPieces(long offset, MemorySegment host, long access, BiConsumer<MemorySegment, MemorySegment> copy) {
        for (long done = 0; done < host.byteSize(); done += PIECE) {
            long from = offset + done;
            long size = Math.min(PIECE, host.byteSize() - done);
            ByteBuffer mapped = ClErrors.create(
                    "clEnqueueMapBuffer",
                    status -> CL.clEnqueueMapBuffer(queue, handle, true, access, from, size, 0, null, null, status));
            try {
                copy.accept(host.asSlice(done, size), MemorySegment.ofBuffer(mapped));
            } finally {
                ClErrors.check(
                        "clEnqueueUnmapMemObject",
                        () -> CL.clEnqueueUnmapMemObject(queue, handle, mapped, 0, null, null));
            }
        }
        ClErrors.check("clFinish", () -> CL.clFinish(queue));
    }

    @Override
    public void close() {
        CL.clReleaseMemObject(handle);
    }
}
