package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.os.Native;
import dev.halfulp.internal.cpu.loop.Footprint;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Scratch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Set;

/**
 * A finished {@link Procedure}. It is mapped when it first runs, and unmapped once it is closed and every job that has
 * run it has ended. A job that still runs it after that maps it again for itself.
 */
final class MachineCode implements Loop {
    /** A frame starts with the rows and their length. */
    static final int HEADER_WORDS = 2;

    /** Each array has its address, its stride, and how far ahead to prefetch. */
    static final int WORDS_OF_AN_ARRAY = 3;

    /** How far ahead loops prefetch: in bytes, and at most in rows that have gaps between them. */
    private static final int PREFETCHED_BYTES = 4096;

    private static final int PREFETCHED_ROWS = 16;

    /** How far along a stream without AVX-512, where the first-level cache is smaller, and two streams would evict each other. */
    private static final int NEARER_BYTES = 1536;

    /** Next rows that take this much together would flush the first-level cache, so their loop looks only a little way along each. */
    private static final int CROWDING_BYTES = 32 << 10;

    private static final int CROWDED_PREFETCH_BYTES = 512;

    private final byte[] code;
    private final int frameBytes;
    private final int streamAhead;
    private final Footprint footprint;
    private final int scalars;

    /** The emitter's record of what is mapped. */
    private final Set<MachineCode> mapped;

    private MemorySegment pages;
    private int running;
    private boolean closed;

    MachineCode(Procedure procedure, Footprint footprint, int scalars, Set<MachineCode> mapped) {
        this.code = procedure.finish();
        this.frameBytes = procedure.frameBytes();
        this.streamAhead = procedure.code.vectorBytes == Assembler.CACHE_LINE ? PREFETCHED_BYTES : NEARER_BYTES;
        this.footprint = footprint;
        this.scalars = scalars;
        this.mapped = mapped;
    }

    @Override
    public Invocation newInvocation() {
        return new Call();
    }

    private synchronized MemorySegment enter() {
        if (pages == null) {
            pages = Native.map(code);
            mapped.add(this);
        }
        running++;
        return pages;
    }

    private synchronized void leave() {
        running--;
        unmapIfUnused();
    }

    @Override
    public synchronized void close() {
        closed = true;
        unmapIfUnused();
    }

    private void unmapIfUnused() {
        if (closed && running == 0 && pages != null) {
            Native.unmap(pages);
            pages = null;
            mapped.remove(this);
        }
    }

    /** What lies beyond a short row is wanted only if it is the next row. */
    private long ahead(long rowBytes, long stride, long rows) {
        if (rowBytes == 0 || rows == 1 || stride == rowBytes || (stride > 0 && rowBytes > 4 * PREFETCHED_BYTES)) {
            return streamAhead;
        }
        // A shift, since a division would show in the time of a short run.
        int fitting = PREFETCHED_BYTES >> (Long.SIZE - Long.numberOfLeadingZeros(rowBytes - 1));
        return stride * (rowBytes > PREFETCHED_BYTES ? 1 : Math.min(fitting, PREFETCHED_ROWS));
    }

    private final class Call extends Invocation implements Runnable {
        private final long[] words;

        /** The job that has entered the code. Entering takes a lock that all threads share, so it is not done for each run. */
        private Object lease;

        private MemorySegment function;

        Call() {
            super(footprint.arrays(), MachineCode.this.scalars);
            words = new long[HEADER_WORDS + WORDS_OF_AN_ARRAY * footprint.arrays() + MachineCode.this.scalars];
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public void run(long rows, long length, Scratch scratch) {
            footprint.check(this, rows, length);
            words[0] = rows;
            words[1] = length;
            int arrays = segments.length;
            boolean crowded = rows > 1 && bytesOfNextRows(length) >= CROWDING_BYTES;
            for (int array = 0; array < arrays; array++) {
                words[HEADER_WORDS + array] = segments[array].address() + offsets[array];
                words[HEADER_WORDS + arrays + array] = strides[array];
                words[HEADER_WORDS + 2 * arrays + array] = crowded
                        ? CROWDED_PREFETCH_BYTES
                        : ahead(footprint.rowBytes(array, length), strides[array], rows);
            }
            System.arraycopy(scalars, 0, words, HEADER_WORDS + WORDS_OF_AN_ARRAY * arrays, scalars.length);
            MemorySegment frame = scratch.area(Scratch.Area.EMITTER, frameBytes);
            MemorySegment.copy(words, 0, frame, ValueLayout.JAVA_LONG, 0, words.length);
            if (lease != scratch.lease()) {
                function = enter();
                scratch.atEndOfLease(this);
                lease = scratch.lease();
            }
            Native.call(function, frame.address(), 0, 0, 0, 0);
        }

        /** Of the arrays whose prefetches would reach across a gap to a later row. */
        private long bytesOfNextRows(long length) {
            long total = 0;
            for (int array = 0; array < strides.length; array++) {
                long rowBytes = footprint.rowBytes(array, length);
                total += strides[array] > rowBytes && rowBytes <= 4 * PREFETCHED_BYTES ? rowBytes : 0;
            }
            return total;
        }

        @Override
        public void run() {
            leave();
        }
    }
}
