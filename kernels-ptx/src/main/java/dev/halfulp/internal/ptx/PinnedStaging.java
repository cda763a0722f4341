package dev.halfulp.internal.ptx;

import java.lang.foreign.MemorySegment;

/**
 * Moves data through two pinned buffers in turn. The card reads pinned memory at full speed, and while it works on one
 * buffer the host fills or empties the other.
 */
final class PinnedStaging {
    static final long PIECE = 4 << 20;

    private final CudaContext context;
    private final Cuda cuda;
    private final MemorySegment[] buffers = new MemorySegment[2];

    /** For each buffer, the end of the card's last work on it. */
    private final MemorySegment[] events = new MemorySegment[2];

    @SuppressWarnings("restricted")
    PinnedStaging(CudaContext context) {
        this.context = context;
        this.cuda = context.cuda;
        for (int k = 0; k < buffers.length; k++) {
            buffers[k] = context.own(CudaFunction.MEM_ALLOC_HOST, PIECE, CudaFunction.MEM_FREE_HOST)
                    .reinterpret(PIECE);
            events[k] = context.newEvent();
        }
    }

    void toDevice(long address, MemorySegment source) {
        context.complete(() -> {
            for (long done = 0; done < source.byteSize(); done += PIECE) {
                MemorySegment piece = piece(source, done);
                if (done >= 2 * PIECE) {
                    cuda.call(CudaFunction.EVENT_SYNCHRONIZE, events[turn(done)]);
                }
                MemorySegment buffer = buffers[turn(done)].copyFrom(piece);
                cuda.call(
                        CudaFunction.MEMCPY_TO_DEVICE_ASYNC, address + done, buffer, piece.byteSize(), context.stream);
                cuda.call(CudaFunction.EVENT_RECORD, events[turn(done)], context.stream);
            }
        });
    }

    void toHost(long address, MemorySegment target) {
        context.complete(() -> {
            request(address, target, 0);
            for (long done = 0; done < target.byteSize(); done += PIECE) {
                if (done + PIECE < target.byteSize()) {
                    request(address, target, done + PIECE);
                }
                cuda.call(CudaFunction.EVENT_SYNCHRONIZE, events[turn(done)]);
                MemorySegment piece = piece(target, done);
                piece.copyFrom(buffers[turn(done)].asSlice(0, piece.byteSize()));
            }
        });
    }

    private void request(long address, MemorySegment target, long from) {
        long size = piece(target, from).byteSize();
        cuda.call(CudaFunction.MEMCPY_TO_HOST_ASYNC, buffers[turn(from)], address + from, size, context.stream);
        cuda.call(CudaFunction.EVENT_RECORD, events[turn(from)], context.stream);
    }

    private static MemorySegment piece(MemorySegment whole, long from) {
        return whole.asSlice(from, Math.min(PIECE, whole.byteSize() - from));
    }

    private static int turn(long from) {
        return (int) (from / PIECE % 2);
    }
}
