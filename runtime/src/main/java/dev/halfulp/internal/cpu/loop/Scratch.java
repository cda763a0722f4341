package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The native memory that one thread works in during a job. It is kept for later jobs, unless it has grown large. */
@SuppressWarnings("EnumOrdinal")
public final class Scratch implements AutoCloseable {
    private static final long LEAST_BYTES = 1 << 12;
    private static final long MOST_KEPT_BYTES = 1 << 21;
    private static final int AREAS = Area.values().length;

    /** What may be needed at the same time. */
    public enum Area {
        /** The emitter's own, during one run of a loop. */
        EMITTER,
        STAGED,
        TERMS,
        LANES,
        SUMS,
        TRANSPOSED_SUMS,
        PANELS,
        STAGED_PANEL,
        ROWS,
        CODED,
        MARKS,
        GATHERED
    }

    private final List<Runnable> releases = new ArrayList<>();
    private Object lease = new Object();

    private final HostMemory[] areas = new HostMemory[AREAS];

    /** At least some bytes, aligned to a cache line. Asking for more than before loses what was there. */
    public MemorySegment area(Area area, long bytes) {
        int k = area.ordinal();
        if (areas[k] == null || areas[k].segment().byteSize() < bytes) {
            free(k);
            areas[k] = HostMemory.of(
                    bytes > MOST_KEPT_BYTES ? bytes : Math.max(Long.highestOneBit(2 * bytes - 1), LEAST_BYTES));
        }
        return areas[k].segment();
    }

    /** What stands for the current job on this memory. It is another object once the job has ended. */
    public Object lease() {
        return lease;
    }

    /** Puts off a release until the job ends. */
    public void atEndOfLease(Runnable release) {
        releases.add(release);
    }

    private void endLease() {
        lease = new Object();
        while (!releases.isEmpty()) {
            releases.removeLast().run();
        }
    }

    /** Ends a job. */
    void trim() {
        endLease();
        for (int k = 0; k < AREAS; k++) {
            if (areas[k] != null && areas[k].segment().byteSize() > MOST_KEPT_BYTES) {
                free(k);
            }
        }
    }

    @Override
    public void close() {
        endLease();
        for (int k = 0; k < AREAS; k++) {
            free(k);
        }
    }

    private void free(int k) {
        if (areas[k] != null) {
            areas[k].close();
            areas[k] = null;
        }
    }
}
