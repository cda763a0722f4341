package dev.halfulp.internal.simt;

import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The host's side of a scan: ranks a stretch of rows at a time, has the best of it picked, and fetches only those. */
final class GpuScan implements AutoCloseable {
    /** The most ranks on the device at a time, unless a single slab for each query is more. */
    private static final int MAX_RANKS = 1 << 23;

    private final GpuBackend device;
    private final Scan scan;
    private final List<Memory> owned = new ArrayList<>();

    GpuScan(GpuBackend device, Scan scan) {
        this.device = device;
        this.scan = scan;
    }

    void run() {
        int queries = scan.queryCount();
        int stretch =
                Math.min(scan.count(), Math.max(MAX_RANKS / queries / SelectSchedule.SLAB, 1) * SelectSchedule.SLAB);
        int wanted = Math.min(
                Math.min(stretch, SelectSchedule.SLAB),
                scan.best().stream().mapToInt(Selection::k).max().orElseThrow());
        Memory ranks = allocate((long) stretch * queries * Integer.BYTES);
        Memory bars = allocate((long) queries * Integer.BYTES);
        Memory lists = allocate((long) Math.ceilDiv(stretch, SelectSchedule.SLAB) * queries * wanted * Long.BYTES);
        List<Memory> operands = List.of(
                scan.rows(),
                scan.scales() != null ? scan.scales() : allocate(1),
                scan.chosen() != null ? upload(MemorySegment.ofArray(scan.chosen())) : allocate(1),
                upload(MemorySegment.ofArray(scan.queries())),
                ranks);
        var schedule = ScoreSchedule.of(scan);
        Dialect dialect = device.driver().dialect();
        for (int first = 0; first < scan.count(); first += stretch) {
            int positions = Math.min(stretch, scan.count() - first);
            int slabs = Math.ceilDiv(positions, SelectSchedule.SLAB);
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
            bars.write(
                    0,
                    MemorySegment.ofArray(
                            scan.best().stream().mapToInt(Selection::bar).toArray()));
            device.launch(
                    "select",
                    () -> SelectSchedule.program(dialect),
                    slabs * queries,
                    List.of(ranks, bars, lists),
                    positions,
                    wanted);
            var keys = new long[slabs * queries * wanted];
            lists.read(0, MemorySegment.ofArray(keys));
            for (int list = 0; list < slabs * queries; list++) {
                for (int k = list * wanted; k < (list + 1) * wanted && keys[k] != SelectSchedule.END; k++) {
                    int row = scan.row(first + Integer.MAX_VALUE - (int) keys[k]);
                    scan.best()
                            .get(list / slabs)
                            .offer(new Selection.Hit((int) (keys[k] >> Integer.SIZE), scan.firstId() + row));
                }
            }
        }
    }

    private Memory allocate(long bytes) {
        owned.add(device.allocate(bytes));
        return owned.getLast();
    }

    private Memory upload(MemorySegment values) {
        Memory memory = allocate(values.byteSize());
        memory.write(0, values);
        return memory;
    }

    @Override
    public void close() {
        owned.forEach(Memory::close);
    }
}
