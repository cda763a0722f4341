package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Executable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.ObjIntConsumer;

/** A kernel on the CPU. Long arrays are shared out in chunks of 2^k tiles, which are whole subtrees of a sum. */
final class CpuExecutable implements Executable {
    /** About how many instructions on elements a chunk should hold to be worth waking a thread for. */
    private static final long CHUNK_WORK = 1 << 19;

    private static final int MAX_CHUNKS = 1 << 12;

    private final Kernel kernel;

    private final WideHalves wide;
    private final Plan plan;
    private final CpuSettings settings;
    private final Workers workers;
    private final Deque<Hand> idleHands = new ArrayDeque<>();

    CpuExecutable(Kernel kernel, CpuSettings settings, Workers workers) {
        this.kernel = kernel;

        this.wide = WideHalves.of(kernel.routine());
        this.plan = Planner.plan(wide.routine(), settings);
        this.settings = settings;
        this.workers = workers;
    }

    @Override
    public long run(Arguments arguments) {
        long length = arguments.length();
        long chunk = workers.hasHelpers()
                ? Long.highestOneBit(Math.max(Math.max(CHUNK_WORK / plan.cost(), length / MAX_CHUNKS), Frame.TILE))
                : length;
        if (kernel.scatters()) {
            share(arguments, 1, (hand, _) -> hand.scatter());
        } else if (kernel.kind() == Kernel.Kind.MAP) {
            share(
                    arguments,
                    Math.ceilDiv(length, chunk),
                    (hand, k) -> hand.map(k * chunk, Math.min((k + 1) * chunk, length)));
        } else if (kernel.span() == Kernel.Span.ROW) {
            long rows = length / arguments.columns();
            long step = Math.ceilDiv(chunk, arguments.columns());
            share(
                    arguments,
                    Math.ceilDiv(rows, step),
                    (hand, k) -> hand.reduceRows(k * step, Math.min((k + 1) * step, rows)));
        } else if (kernel.span() == Kernel.Span.COLUMN) {
            reduceColumns(arguments, chunk);
        } else {
            return reduceAll(arguments, chunk);
        }
        return 0;
    }

    private long reduceAll(Arguments arguments, long chunk) {
        long length = arguments.length();
        var parts = new Total[(int) Math.ceilDiv(length, chunk)];
        share(
                arguments,
                parts.length,
                (hand, k) -> parts[k] = hand.reduce(k * chunk, Math.min((k + 1) * chunk, length)));
        var whole = new Total(kernel.termType(), parts.length);
        for (Total part : parts) {
            whole.add(part.value(), part.start);
        }
        if (kernel.kind() != Kernel.Kind.ARGMAX) {
            return whole.value();
        }
        share(arguments, 1, (hand, _) -> whole.start += hand.find(whole.value(), whole.start, length));
        return whole.start;
    }

    /** A job takes a strip of columns, over all rows or, where there are few strips to share, over 2^k blocks of them. */
    private void reduceColumns(Arguments arguments, long chunk) {
        long columns = arguments.columns();
        long rows = arguments.length() / columns;
        int strips = (int) Math.ceilDiv(columns, ColumnFolder.STRIP);
        long step = strips >= settings.threads()
                ? rows
                : Long.highestOneBit(Math.max(Math.max(chunk / columns, rows / 64), Summation.BLOCK));
        int runs = (int) Math.ceilDiv(rows, step);
        var parts = new long[runs == 1 ? 0 : runs][(int) columns];
        share(arguments, (long) runs * strips, (hand, k) -> {
            int first = k % strips * ColumnFolder.STRIP;
            long from = k / strips * step;
            Total[] totals = hand.reduceColumns(
                    from, Math.min(from + step, rows), first, (int) Math.min(ColumnFolder.STRIP, columns - first));
            for (int column = 0; column < totals.length; column++) {
                if (runs == 1) {
                    hand.store(first + column, totals[column].value());
                } else {
                    parts[k / strips][first + column] = totals[column].value();
                }
            }
        });
        share(arguments, runs == 1 ? 0 : 1, (hand, _) -> {
            for (int column = 0; column < columns; column++) {
                var total = new Total(kernel.termType(), runs);
                for (long[] part : parts) {
                    total.add(part[column], 0);
                }
                hand.store(column, total.value());
            }
        });
    }

    private void share(Arguments arguments, long jobs, ObjIntConsumer<Hand> job) {
        if (jobs == 1) {
            runJob(arguments, job, 0);
        } else if (jobs > 1) {
            workers.run((int) jobs, k -> runJob(arguments, job, k));
        }
    }

    private void runJob(Arguments arguments, ObjIntConsumer<Hand> job, int index) {
        Hand hand;
        synchronized (idleHands) {
            hand = idleHands.poll();
        }
        if (hand == null) {
            hand = new Hand(kernel, wide, plan, settings);
        }
        hand.bind(arguments);
        job.accept(hand, index);
        synchronized (idleHands) {
            idleHands.push(hand);
        }
    }
}
