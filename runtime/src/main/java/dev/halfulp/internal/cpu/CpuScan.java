package dev.halfulp.internal.cpu;

import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A scan on the CPU. Each thread takes stretches of rows as they come, and keeps its own best until the end. */
final class CpuScan {
    /** About the products in a stretch. */
    private static final long STRETCH_WORK = 1 << 22;

    private CpuScan() {}

    static void run(Scan scan, CpuSettings settings, Workers workers, Workspace workspace) {
        int unit = Frame.BLOCKS * PanelLoop.ROWS;
        long stretch = Math.ceilDiv(STRETCH_WORK, (long) scan.stride() * scan.queryCount() * unit) * unit;
        int threads = (int) Math.min(settings.threads(), Math.ceilDiv(scan.count(), stretch));
        var next = new AtomicLong();
        var queries = new QueryLayouts(scan, settings, workspace);
        workers.run(threads, _ -> {
            List<Selection> best = threads == 1
                    ? scan.best()
                    : scan.best().stream()
                            .map(shared -> new Selection(shared.k()))
                            .toList();
            var oneByOne = new RowScorer(scan, queries, settings, best);
            PanelScorer together = PanelScorer.suits(scan, settings)
                    ? new PanelScorer(scan, queries, settings, best, workspace)
                    : null;
            for (long from = next.getAndAdd(stretch); from < scan.count(); from = next.getAndAdd(stretch)) {
                int to = (int) Math.min(from + stretch, scan.count());
                if (together == null || !together.score((int) from, to)) {
                    oneByOne.score((int) from, to);
                }
            }
            for (int query = 0; threads > 1 && query < best.size(); query++) {
                synchronized (next) {
                    best.get(query).bestFirst().forEach(scan.best().get(query)::offer);
                }
            }
        });
    }
}
