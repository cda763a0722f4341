package dev.halfulp.internal.cpu.map;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Total;
import dev.halfulp.internal.cpu.loop.Workers;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Executable;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** A kernel on the CPU. Long arrays are shared out in chunks of 2^k blocks, which are whole subtrees of a sum. */
public final class KernelSchedule implements Executable {
    /** About how many operations on elements a chunk should hold to be worth waking a thread for. */
    private static final long CHUNK_WORK = 1 << 20;

    /** About the operations of a function such as log. */
    private static final int FUNCTION_COST = 32;

    private static final int CHUNKS_OF_A_THREAD = 16;

    private final Kernel kernel;
    private final KernelLoops own;
    private final SharedLoops shared;
    private final Workers workers;
    private final long leastChunk;
    private final ArrayDeque<WorkerState> idle = new ArrayDeque<>();

    public KernelSchedule(Kernel kernel, SharedLoops shared, Workers workers) {
        this.kernel = kernel;
        this.own = new KernelLoops(kernel, shared.emitter);
        this.shared = shared;
        this.workers = workers;
        long cost = 1;
        for (Node node : Graphs.inOrder(kernel.routine().outputs())) {
            cost += node instanceof Node.Call ? FUNCTION_COST : 1;
        }
        leastChunk = Math.max(CHUNK_WORK / cost, Summation.BLOCK);
    }

    @Override
    public long run(Arguments arguments) {
        long length = arguments.length();
        long chunk = workers.threads() == 1 || kernel.scatters()
                ? length
                : Long.highestOneBit(Math.max(leastChunk, length / workers.threads() / CHUNKS_OF_A_THREAD));
        if (kernel.kind() == Kernel.Kind.MAP || kernel.scatters()) {
            long band = kernel.access().contains(Access.STRIDED) ? Operands.BLOCK_ROWS * arguments.columns() : 1;
            long whole = band < length ? Math.ceilDiv(chunk, band) * band : chunk;
            new Mapping(arguments, whole).share(Math.ceilDiv(length, whole));
        } else if (kernel.span() == Kernel.Span.ROW) {
            long step = Math.ceilDiv(chunk, arguments.columns());
            new RowReduction(arguments, step).share(Math.ceilDiv(length / arguments.columns(), step));
        } else if (kernel.span() == Kernel.Span.COLUMN) {
            new ColumnReduction(arguments, chunk).reduce();
        } else {
            return new Reduction(arguments, chunk).reduce();
        }
        return 0;
    }

    @Override
    public void release() {
        own.close();
    }

    /** One run, whose parts each borrow a worker's state. */
    private abstract class Run implements Workers.Job {
        final Arguments arguments;

        Run(Arguments arguments) {
            this.arguments = arguments;
        }

        abstract void run(int index, WorkerState state, Scratch scratch);

        final void share(long parts) {
            workers.run((int) parts, this);
        }

        @Override
        public final void run(int index, Scratch scratch) {
            WorkerState state;
            synchronized (idle) {
                state = idle.poll();
            }
            if (state == null) {
                state = new WorkerState(own, shared);
            }
            state.bind(arguments, scratch);
            run(index, state, scratch);
            synchronized (idle) {
                idle.push(state);
            }
        }
    }

    private final class Mapping extends Run {
        private final long chunk;

        Mapping(Arguments arguments, long chunk) {
            super(arguments);
            this.chunk = chunk;
        }

        @Override
        void run(int index, WorkerState state, Scratch scratch) {
            if (kernel.scatters()) {
                state.scatter();
            } else {
                state.map(index * chunk, Math.min((index + 1) * chunk, arguments.length()));
            }
        }
    }

    private final class RowReduction extends Run {
        private final long step;

        RowReduction(Arguments arguments, long step) {
            super(arguments);
            this.step = step;
        }

        @Override
        void run(int index, WorkerState state, Scratch scratch) {
            state.reduceRows(index * step, Math.min((index + 1) * step, arguments.length() / arguments.columns()));
        }
    }

    /** A last job joins the chunks, if there are several. For an argmax it searches the first block that has the maximum. */
    private final class Reduction extends Run {
        private final long chunk;
        private final Total[] parts;
        private boolean joining;
        private long result;

        Reduction(Arguments arguments, long chunk) {
            super(arguments);
            this.chunk = chunk;
            parts = new Total[(int) Math.ceilDiv(arguments.length(), chunk)];
        }

        long reduce() {
            share(parts.length);
            if (parts.length > 1) {
                joining = true;
                share(1);
            }
            return result;
        }

        @Override
        void run(int index, WorkerState state, Scratch scratch) {
            if (!joining) {
                parts[index] = state.reduce(index * chunk, Math.min((index + 1) * chunk, arguments.length()));
            }
            if (joining || parts.length == 1) {
                var whole = new Total(kernel.termType(), parts.length);
                for (Total part : parts) {
                    whole.add(part.value(), part.start);
                }
                result = kernel.kind() == Kernel.Kind.ARGMAX
                        ? whole.start + state.find(whole.value(), whole.start)
                        : whole.value();
            }
        }
    }

    /** A part takes a strip of columns, over all rows or, where there are few strips to share, over 2^k blocks of them. */
    private final class ColumnReduction extends Run {
        private final Type type = Total.typeOf(kernel.termType());
        private final long columns;
        private final long rows;
        private final int strips;
        private final long step;

        /** Gets a row of totals for each step of rows. */
        private MemorySegment totals;

        private long offset;

        ColumnReduction(Arguments arguments, long chunk) {
            super(arguments);
            columns = arguments.columns();
            rows = arguments.length() / columns;
            strips = (int) Math.ceilDiv(columns, ColumnFolder.STRIP);
            step = strips >= workers.threads()
                    ? rows
                    : Long.highestOneBit(Math.max(Math.max(chunk / columns, rows / 64), Summation.BLOCK));
        }

        void reduce() {
            int target = arguments.arrayCount() - 1;
            long steps = Math.ceilDiv(rows, step);
            if (steps == 1) {
                totals = arguments.segment(target);
                offset = arguments.offset(target) * type.bytes();
                share(strips);
                return;
            }
            Scratch scratch = workers.take();
            try {
                long rowBytes = columns * type.bytes();
                totals = scratch.area(Scratch.Area.LANES, steps * rowBytes);
                share(steps * strips);
                Invocation combine = shared.combine(type);
                for (long apart = 1; apart < steps; apart *= 2) {
                    boolean last = 2 * apart >= steps;
                    long stride = 2 * apart * rowBytes;
                    combine.point(0, totals, 0, stride);
                    combine.point(1, totals, apart * rowBytes, stride);
                    combine.point(
                            2,
                            last ? arguments.segment(target) : totals,
                            last ? arguments.offset(target) * type.bytes() : 0,
                            stride);
                    combine.run(Math.ceilDiv(steps - apart, 2 * apart), columns, scratch);
                }
            } finally {
                workers.give(scratch);
            }
        }

        @Override
        void run(int index, WorkerState state, Scratch scratch) {
            long first = (long) (index % strips) * ColumnFolder.STRIP;
            long from = index / strips * step;
            int width = (int) Math.min(ColumnFolder.STRIP, columns - first);
            new ColumnFolder(kernel, state, shared, scratch, columns, width)
                    .reduce(
                            from,
                            Math.min(from + step, rows),
                            first,
                            totals,
                            offset + (index / strips * columns + first) * type.bytes());
        }
    }
}
