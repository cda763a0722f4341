package dev.halfulp.internal.simt;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The host's side of a scan: ranks a stretch of rows at a time, has the best of it picked, and queues a read of only those. They
 * reach the selections when the batch has run.
 */
final class GpuScan implements AutoCloseable {
    /** The most ranks on the device at a time, unless a single slab for each query is more. */
    private static final int MAX_RANKS = 1 << 24;

    private static final int SLAB = SelectSchedule.SLAB;

    private final GpuBackend device;
    private final Scan scan;
    private final int queries;
    private final Dialect dialect;
    private final List<Memory> owned = new ArrayList<>();

    GpuScan(GpuBackend device, Scan scan) {
        this.device = device;
        this.scan = scan;
        this.queries = scan.queryCount();
        this.dialect = device.driver().dialect();
    }

    void run() {
        long room = Math.min(MAX_RANKS, device.maxBytes() / 64);
        int stretch = (int) Math.min(scan.count(), Math.max(room / queries / SLAB, 1) * SLAB);
        int wanted = Math.min(
                Math.min(stretch, SLAB),
                scan.best().stream().mapToInt(Selection::k).max().orElseThrow());
        Memory ranks = own(device.allocate((long) stretch * queries * Integer.BYTES));
        List<Memory> operands = List.of(
                scan.rows(),
                scan.scales() != null ? scan.scales() : own(device.allocate(1)),
                own(device.upload(MemorySegment.ofArray(scan.chosen() != null ? scan.chosen() : new int[0]))),
                own(device.upload(MemorySegment.ofArray(scan.queries()))),
                ranks);
        var schedule = ScoreSchedule.of(scan, dialect);
        for (int first = 0; first < scan.count(); first += stretch) {
            int positions = Math.min(stretch, scan.count() - first);
            device.launch(
                    schedule,
                    () -> schedule.program(dialect),
                    schedule.groups(positions, queries),
                    operands,
                    scan.stride(),
                    first,
                    positions,
                    queries,
                    scan.chosen() == null ? 0 : 1);
            if (positions * queries <= SLAB) {
                fetchRanks(ranks, first, positions);
            } else {
                int[] bars = scan.best().stream().mapToInt(Selection::bar).toArray();
                try (Memory ofBars = device.upload(MemorySegment.ofArray(bars))) {
                    select(Type.I32, ranks, ofBars, first, positions, wanted);
                }
            }
        }
    }

    /** So few are quicker to fetch than to pick from. */
    private void fetchRanks(Memory ranks, int first, int positions) {
        var all = new int[positions * queries];
        device.readLater(ranks, MemorySegment.ofArray(all), () -> {
            for (int k = 0; k < all.length; k++) {
                offer(k / positions, all[k], first + k % positions);
            }
        });
    }

    /** Picks the best of each slab, and then the best of those for as long as that leaves far fewer. */
    private void select(Type type, Memory entries, Memory bars, int first, int count, int wanted) {
        int slabs = Math.ceilDiv(count, SLAB);
        try (Memory lists = device.allocate((long) slabs * queries * wanted * Long.BYTES)) {
            device.launch(
                    new SelectSchedule(type),
                    () -> new SelectSchedule(type).program(dialect),
                    slabs * queries,
                    List.of(entries, bars, lists),
                    count,
                    wanted);
            if (slabs > 1 && slabs * queries * wanted > SLAB && wanted <= SLAB / 16) {
                select(Type.I64, lists, bars, first, slabs * wanted, wanted);
                return;
            }
            var keys = new long[slabs * queries * wanted];
            device.readLater(lists, MemorySegment.ofArray(keys), () -> {
                for (int list = 0; list < slabs * queries; list++) {
                    for (int k = list * wanted; k < (list + 1) * wanted && keys[k] != SelectSchedule.END; k++) {
                        offer(list / slabs, (int) (keys[k] >> Integer.SIZE), first + Integer.MAX_VALUE - (int) keys[k]);
                    }
                }
            });
        }
    }

    private void offer(int query, int rank, int position) {
        scan.best().get(query).offer(new Selection.Hit(rank, scan.firstId() + scan.row(position)));
    }

    private Memory own(Memory memory) {
        owned.add(memory);
        return memory;
    }

    @Override
    public void close() {
        owned.forEach(Memory::close);
    }
}
