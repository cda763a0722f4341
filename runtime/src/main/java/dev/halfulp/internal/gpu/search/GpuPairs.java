package dev.halfulp.internal.gpu.search;

import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Scores queries that each have a few rows of their own, with one launch for each segment and one read for all. */
public final class GpuPairs {
    /** One query's scan of one segment, and the place of its first pair among all. */
    private record Run(Scan scan, int query, int first) {}

    private final GpuDevice device;
    private final int stride;
    private final float[] queries;

    /** The runs of each segment, whose pairs follow each other. */
    private final List<List<Run>> segments = new ArrayList<>();

    private int count;

    private GpuPairs(GpuDevice device, List<List<Scan>> searches) {
        this.device = device;
        stride = searches.getFirst().getFirst().stride();
        queries = new float[searches.size() * stride];
        Map<Memory, List<Run>> bySegment = new LinkedHashMap<>();
        for (int query = 0; query < searches.size(); query++) {
            System.arraycopy(searches.get(query).getFirst().queries(), 0, queries, query * stride, stride);
            for (Scan scan : searches.get(query)) {
                bySegment.computeIfAbsent(scan.rows(), _ -> new ArrayList<>()).add(new Run(scan, query, 0));
            }
        }
        for (List<Run> runs : bySegment.values()) {
            segments.add(new ArrayList<>());
            for (Run run : runs) {
                segments.getLast().add(new Run(run.scan(), run.query(), count));
                count += run.scan().count();
            }
        }
    }

    /** Queues some searches of one query each. One with many rows is a search like any other, whose hits the device picks. */
    public static void run(GpuDevice device, List<List<Scan>> searches) {
        var small = new ArrayList<List<Scan>>();
        for (List<Scan> scans : searches) {
            if (scans.stream().mapToLong(Scan::count).sum() <= GpuScan.FEW_RANKS) {
                small.add(scans);
            } else {
                GpuSearch.run(device, scans);
            }
        }
        if (!small.isEmpty()) {
            new GpuPairs(device, small).run();
        }
    }

    private void run() {
        List<Run> runs = segments.stream().flatMap(List::stream).toList();
        try (Memory ofQueries = device.upload(MemorySegment.ofArray(queries));
                Memory pairs = device.upload(MemorySegment.ofArray(pairsOf(runs)));
                Memory ofRanks = device.allocate((long) count * Integer.BYTES);
                Memory unused = device.allocate(1)) {
            var schedule = new PairSchedule(RowScore.of(runs.getFirst().scan()));
            for (List<Run> segment : segments) {
                Scan any = segment.getFirst().scan();
                int length =
                        segment.stream().mapToInt(run -> run.scan().count()).sum();
                device.launch(
                        schedule,
                        () -> schedule.program(device.driver().dialect()),
                        PairSchedule.groups(length),
                        List.of(any.rows(), ofQueries, any.scales() != null ? any.scales() : unused, pairs, ofRanks),
                        stride,
                        segment.getFirst().first(),
                        length);
            }
            var ranks = new int[count];
            device.readLater(ofRanks, MemorySegment.ofArray(ranks), () -> runs.forEach(run -> offer(run, ranks)));
        }
    }

    private int[] pairsOf(List<Run> runs) {
        var pairs = new int[2 * count];
        for (Run run : runs) {
            for (int position = 0; position < run.scan().count(); position++) {
                pairs[2 * (run.first() + position)] = run.scan().row(position);
                pairs[2 * (run.first() + position) + 1] = run.query();
            }
        }
        return pairs;
    }

    private static void offer(Run run, int[] ranks) {
        Scan scan = run.scan();
        for (int position = 0; position < scan.count(); position++) {
            scan.best()
                    .getFirst()
                    .offer(new Selection.Hit(ranks[run.first() + position], scan.firstId() + scan.row(position)));
        }
    }
}
