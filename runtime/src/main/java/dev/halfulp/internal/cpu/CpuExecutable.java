package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Executable;
import java.util.ArrayDeque;
import java.util.Deque;

/** A kernel on the CPU. Long arrays are shared out in chunks of 2^k tiles, which are whole subtrees of a sum. */
final class CpuExecutable implements Executable {
    /** About how many instructions on elements a chunk should hold to be worth waking a thread for. */
    private static final long CHUNK_WORK = 1 << 19;

    private static final int MAX_CHUNKS = 1 << 12;

    private final Kernel kernel;
    private final Plan plan;
    private final Fold fold;
    private final Workers workers;
    private final Deque<TileRunner> idleRunners = new ArrayDeque<>();

    /** The bits of a range's sum as a double, or its maximum and the start of the first tile that holds it. */
    private record Partial(long value, long start) {}

    CpuExecutable(Kernel kernel, CpuSettings settings, Workers workers) {
        this.kernel = kernel;
        this.plan = Planner.plan(kernel.routine(), settings);
        this.fold = kernel.kind() == Kernel.Kind.MAP ? null : Fold.of(kernel.termType(), settings);
        this.workers = workers;
    }

    @Override
    public long run(Arguments arguments) {
        long length = arguments.length();
        long chunk = Long.highestOneBit(Math.max(Math.max(CHUNK_WORK / plan.cost(), length / MAX_CHUNKS), Frame.TILE));
        Partial whole =
                length <= chunk || !workers.hasHelpers() ? runRange(arguments, 0, length) : runChunks(arguments, chunk);
        if (kernel.kind() != Kernel.Kind.ARGMAX) {
            return whole.value();
        }
        TileRunner runner = borrow(arguments);
        long index = whole.start() + runner.find(whole.value(), whole.start(), tileLength(whole.start(), length));
        giveBack(runner);
        return index;
    }

    private Partial runChunks(Arguments arguments, long chunk) {
        long length = arguments.length();
        var partials = new Partial[(int) Math.ceilDiv(length, chunk)];
        workers.run(
                partials.length, k -> partials[k] = runRange(arguments, k * chunk, Math.min((k + 1) * chunk, length)));
        if (kernel.kind() == Kernel.Kind.SUM) {
            var sum = new Summation(partials.length);
            for (Partial partial : partials) {
                sum.add(Double.longBitsToDouble(partial.value()));
            }
            return new Partial(Double.doubleToRawLongBits(sum.total()), 0);
        }
        Partial best = partials[0];
        for (Partial partial : partials) {
            best = partial.value() > best.value() ? partial : best;
        }
        return best;
    }

    private Partial runRange(Arguments arguments, long from, long to) {
        TileRunner runner = borrow(arguments);
        Partial partial = switch (kernel.kind()) {
            case MAP -> map(runner, from, to);
            case SUM -> sum(runner, from, to);
            case MAX, ARGMAX -> max(runner, from, to);
        };
        giveBack(runner);
        return partial;
    }

    private static Partial map(TileRunner runner, long from, long to) {
        for (long start = from; start < to; start += Frame.TILE) {
            runner.map(start, tileLength(start, to));
        }
        return new Partial(0, from);
    }

    private Partial sum(TileRunner runner, long from, long to) {
        var sum = new Summation(Math.ceilDiv(to - from, Frame.TILE));
        for (long start = from; start < to; ) {
            int blocks = runner.fold(fold, start, to);
            for (int block = 0; block < blocks; block++, start += Frame.TILE) {
                sum.add(Double.longBitsToDouble(runner.folded(block)));
            }
        }
        return new Partial(Double.doubleToRawLongBits(sum.total()), from);
    }

    private Partial max(TileRunner runner, long from, long to) {
        long best = Long.MIN_VALUE;
        long bestStart = from;
        for (long start = from; start < to; ) {
            int blocks = runner.fold(fold, start, to);
            for (int block = 0; block < blocks; block++, start += Frame.TILE) {
                if (runner.folded(block) > best) {
                    best = runner.folded(block);
                    bestStart = start;
                }
            }
        }
        return new Partial(best, bestStart);
    }

    private static int tileLength(long start, long end) {
        return (int) Math.min(Frame.TILE, end - start);
    }

    private TileRunner borrow(Arguments arguments) {
        TileRunner runner;
        synchronized (idleRunners) {
            runner = idleRunners.poll();
        }
        if (runner == null) {
            runner = new TileRunner(kernel, plan);
        }
        runner.bind(arguments);
        return runner;
    }

    private void giveBack(TileRunner runner) {
        synchronized (idleRunners) {
            idleRunners.push(runner);
        }
    }
}
