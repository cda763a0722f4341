package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Workers;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Walker;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Decision trees on the CPU. Threads share out the rows, and use a {@link SlicedWalk} where that is faster than a
 * {@link Descent}.
 */
public final class ForestSchedule implements Walker {
    /** The least work, in rows times trees, that is worth waking a thread for. */
    private static final int LEAST_WORK = 1 << 15;

    private static final int PARTS_OF_A_THREAD = 8;

    /** The fewest rows that a thread is given for a {@link Descent}. */
    private static final int LEAST_ROWS = 64;

    private final Forest forest;
    private final SharedLoops loops;
    private final Workers workers;
    private final SlicedForest sliced;
    private final Map<Type, ForestKeys> keysByType = new ConcurrentHashMap<>();

    public ForestSchedule(Forest forest, SharedLoops loops, Workers workers) {
        this.forest = forest;
        this.loops = loops;
        this.workers = workers;
        sliced = new SlicedForest(forest);
    }

    @Override
    public void run(
            List<Memory> tables, Type type, Memory memory, long offset, int count, Memory totals, long totalsOffset) {
        var rows = new HostMatrix(type, ((HostMemory) memory).segment(), offset, forest.features);
        MemorySegment target = ((HostMemory) totals).segment().asSlice(totalsOffset * Double.BYTES);
        boolean slices = sliced.paysFor(count);
        int unit = slices ? Circuit.ROWS : LEAST_ROWS;
        long units = Math.ceilDiv(count, unit);
        int parts = workers.threads() == 1
                ? 1
                : Math.clamp((long) count * forest.treeCount() / LEAST_WORK, 1, (int)
                        Math.min(units, (long) workers.threads() * PARTS_OF_A_THREAD));
        workers.run(parts, (part, scratch) -> {
            long from = units * part / parts * unit;
            long to = Math.min(units * (part + 1) / parts * unit, count);
            if (slices) {
                new SlicedWalk(sliced.circuits(), forest, rows, loops, scratch).run(from, to, target);
            } else {
                ForestKeys keys = keysByType.computeIfAbsent(type, _ -> new ForestKeys(forest, type));
                new Descent(forest, keys, rows, (int) (to - from)).run(from, to, target);
            }
        });
    }
}
