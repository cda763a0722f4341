package dev.halfulp.internal.gpu.search;

import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * The host's side of some scans with the same queries. It sends those with codes to a {@link GpuPrefilter} and the others to a
 * {@link GpuScan}, and holds what the two share.
 */
public final class GpuSearch implements AutoCloseable {
    /** The most ranks or bounds on the device at a time, unless {@link #LEAST_STRETCH} for each query is more. */
    private static final int MAX_RANKS = 1 << 24;

    private static final int LEAST_STRETCH = 4096;

    final GpuDevice device;
    final Dialect dialect;
    final List<Selection> best;

    /** The largest k of a query. */
    final int wanted;

    /** The number of positions in a stretch. */
    final int stretch;

    final Memory queries;

    private final List<Memory> owned = new ArrayList<>();

    private GpuSearch(GpuDevice device, Scan any) {
        this.device = device;
        dialect = device.driver().dialect();
        best = any.best();
        wanted = best.stream().mapToInt(Selection::k).max().orElseThrow();
        long room = Math.min(
                Math.min(MAX_RANKS, device.maxBytes() / 64), device.driver().maxWork() / any.stride());
        stretch = (int) Math.max(room / best.size() / LEAST_STRETCH, 1) * LEAST_STRETCH;
        queries = upload(MemorySegment.ofArray(any.queries()));
    }

    /** Queues the scans, in groups whose positions fit in an i32. */
    public static void run(GpuDevice device, List<Scan> scans) {
        int from = 0;
        long rows = 0;
        for (int next = 0; next < scans.size(); next++) {
            Scan scan = scans.get(next);
            rows += scan.row(scan.count() - 1) + 1L;
            if (rows > WorkGroups.MAX_LAUNCH || next == scans.size() - 1) {
                List<Scan> again;
                try (var search = new GpuSearch(device, scan)) {
                    again = search.run(scans.subList(from, next + 1));
                }
                run(device, again);
                from = next + 1;
                rows = 0;
            }
        }
    }

    /** Gives what the prefilter has left to be scanned in full. */
    private List<Scan> run(List<Scan> scans) {
        List<Scan> coded = scans.stream().filter(GpuPrefilter::canTake).toList();
        GpuPrefilter prefilter = coded.isEmpty() ? null : new GpuPrefilter(this, coded);
        boolean filters = prefilter != null && prefilter.isWorthTrying();
        List<Scan> plain = scans.stream()
                .filter(scan -> !filters || !GpuPrefilter.canTake(scan))
                .toList();
        if (!plain.isEmpty()) {
            new GpuScan(this, plain).run();
        }
        return filters ? prefilter.run() : List.of();
    }

    /** Allocates some bytes for each query. The memory lasts until the search is closed. */
    Memory allocate(long bytesOfQuery) {
        return own(device.allocate(bytesOfQuery * best.size()));
    }

    Memory upload(MemorySegment values) {
        return own(device.upload(values));
    }

    /**
     * The memory itself, or for null a placeholder that a launch can be given. That lasts until the search is closed.
     */
    Memory orUnused(Memory memory) {
        return memory != null ? memory : own(device.allocate(1));
    }

    private Memory own(Memory memory) {
        owned.add(memory);
        return memory;
    }

    /** Queues the read of a list of keys for each query. They reach the selections when the batch has run. */
    void offerLater(Memory lists, int length, IntToLongFunction idAt) {
        var keys = new long[best.size() * length];
        device.readLater(lists, MemorySegment.ofArray(keys), () -> {
            for (int k = 0; k < keys.length; k++) {
                if (keys[k] != SelectSchedule.END) {
                    long id = idAt.applyAsLong(SelectSchedule.position(keys[k]));
                    best.get(k / length).offer(new Selection.Hit(SelectSchedule.rank(keys[k]), id));
                }
            }
        });
    }

    @Override
    public void close() {
        owned.forEach(Memory::close);
    }
}
