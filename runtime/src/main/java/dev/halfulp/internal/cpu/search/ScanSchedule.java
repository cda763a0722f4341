package dev.halfulp.internal.cpu.search;

import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Workers;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A scan on the CPU. Each thread takes stretches of rows as they come, and keeps its own best until the end. */
public final class ScanSchedule implements Workers.Job {
    /** About the products in a stretch that is worth waking a thread for. */
    private static final long STRETCH_WORK = 1 << 21;

    private static final int STRETCHES_OF_A_THREAD = 32;

    private final Scan scan;
    private final SharedLoops loops;
    private final Queries queries;

    /** Null if the scan has no codes, or the emitter no use for them. */
    private final QueryGroups groups;

    private final long stretch;
    private final int threads;
    private final AtomicLong next = new AtomicLong();

    private ScanSchedule(Scan scan, SharedLoops loops, int mostThreads, Scratch scratch) {
        this.scan = scan;
        this.loops = loops;
        queries = new Queries(scan, loops.emitter, scratch);
        groups = loops.emitter
                .boundLoops()
                .filter(_ -> scan.codes() != null)
                .map(bounds -> new QueryGroups(scan, bounds, loops, scratch))
                .orElse(null);
        long rows = Math.max(
                STRETCH_WORK / ((long) scan.stride() * scan.queryCount()),
                scan.count() / mostThreads / STRETCHES_OF_A_THREAD);
        int batch = groups == null ? Scorer.batch(scan) : Prefilter.blockRows(scan);
        stretch = Math.max(rows / batch, 1) * batch;
        threads = (int) Math.min(mostThreads, Math.ceilDiv(scan.count(), stretch));
    }

    public static void run(Scan scan, SharedLoops loops, Workers workers) {
        Scratch scratch = workers.take();
        try {
            var schedule = new ScanSchedule(scan, loops, workers.threads(), scratch);
            workers.run(schedule.threads, schedule);
        } finally {
            workers.give(scratch);
        }
    }

    @Override
    public void run(int index, Scratch scratch) {
        List<Selection> best = threads == 1 ? scan.best() : new ArrayList<>();
        synchronized (this) {
            for (int query = 0; threads > 1 && query < scan.queryCount(); query++) {
                best.add(scan.best().get(query).fork());
            }
        }
        var scorer = new Scorer(scan, queries, loops, best, scratch);
        var prefilter = groups == null ? null : new Prefilter(scan, groups, loops, best, scorer, scratch);
        for (long from = next.getAndAdd(stretch); from < scan.count(); from = next.getAndAdd(stretch)) {
            int to = (int) Math.min(from + stretch, scan.count());
            if (prefilter != null) {
                prefilter.score((int) from, to);
            } else {
                scorer.score((int) from, to);
            }
        }
        for (int query = 0; threads > 1 && query < best.size(); query++) {
            List<Selection.Hit> hits = best.get(query).bestFirst();
            Selection shared = scan.best().get(query);
            synchronized (shared) {
                hits.forEach(shared::offer);
            }
        }
    }
}
