package dev.halfulp.internal.cpu.map;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Total;
import dev.halfulp.internal.cpu.map.KernelLoops.Use;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** What one thread needs to do any part of a kernel, and the loops over such a part. */
final class WorkerState {
    /** The most blocks of a reduction in one call. Even a short pause between calls lets the stream from memory run dry. */
    private static final int BLOCKS = 256;

    final Operands operands;
    private final KernelLoops own;
    private final SharedLoops shared;
    private final Kernel kernel;
    private final Type termType;
    private final Type totalType;
    private final int inputs;
    private final int outputs;
    private final Invocation[] invocations = new Invocation[KernelLoops.VARIANTS];
    private Invocation foldOfTerms;
    private long[] longs = new long[0];
    private int[] ints = new int[0];
    private Arguments arguments;
    private Scratch scratch;

    WorkerState(KernelLoops own, SharedLoops shared) {
        this.own = own;
        this.shared = shared;
        kernel = own.kernel;
        operands = new Operands(kernel, shared);
        termType = kernel.termType();
        totalType = Total.typeOf(termType);
        inputs = kernel.access().size();
        outputs = kernel.routine().outputs().size();
    }

    void bind(Arguments next, Scratch memory) {
        arguments = next;
        scratch = memory;
        operands.bind(next, memory);
    }

    Invocation loop(Use use) {
        int variant = own.variant(use, operands.isStaged());
        if (invocations[variant] == null) {
            invocations[variant] = own.get(use, operands.isStaged()).newInvocation();
        }
        return invocations[variant];
    }

    void map(long from, long to) {
        for (long start = from; start < to; ) {
            if (operands.isFlat()) {
                long width = operands.isStaged() ? Math.min(to - start, Operands.TILE) : to - start;
                map(start, 1, width, width);
                start += width;
                continue;
            }
            long width = operands.width(start, to);
            long rows = operands.rows(start, to, width);
            long across = operands.blockWidth(rows, width);
            long down = operands.isStaged() ? Operands.TILE / across : rows;
            for (long row = 0; row < rows; row += down) {
                for (long column = 0; column < width; column += across) {
                    map(
                            start + row * width + column,
                            Math.min(down, rows - row),
                            Math.min(across, width - column),
                            width);
                }
            }
            start += rows * width;
        }
    }

    private void map(long start, long rows, long width, long pitch) {
        Invocation loop = loop(Use.STORE);
        for (int array = inputs; array < inputs + outputs; array++) {
            operands.pointInPlace(loop, array, array, start, pitch);
        }
        operands.map(loop, start, rows, width, pitch);
    }

    Total reduce(long from, long to) {
        var total = new Total(termType, Math.ceilDiv(to - from, Summation.BLOCK));
        MemorySegment results = scratch.area(Scratch.Area.SUMS, BLOCKS * Long.BYTES);
        for (long start = from; start < to; ) {
            int width = (int) Math.min(to - start, Summation.BLOCK);
            int blocks = (int) Math.min((to - start) / width, BLOCKS);
            fold(start, blocks, width, results, 0);
            long[] values = read(results, totalType, blocks);
            for (int block = 0; block < blocks; block++, start += width) {
                total.add(values[block], start);
            }
        }
        return total;
    }

    void reduceRows(long from, long to) {
        long columns = arguments.columns();
        MemorySegment target = arguments.segment(inputs);
        long first = arguments.offset(inputs);
        if (columns <= Summation.BLOCK) {
            fold(from * columns, to - from, (int) columns, target, (first + from) * totalType.bytes());
            return;
        }
        for (long row = from; row < to; row++) {
            long total = reduce(row * columns, (row + 1) * columns).value();
            totalType.write(target, (first + row) * totalType.bytes(), total);
        }
    }

    /** The first position in a block whose integer term is the given one, or the last position. */
    int find(long term, long start) {
        int count = (int) Math.min(arguments.length() - start, Summation.BLOCK);
        long[] terms = read(storeTerms(start, 1, count), termType, count);
        int i = 0;
        while (i < count - 1 && terms[i] != term) {
            i++;
        }
        return i;
    }

    void scatter() {
        Move move = kernel.kind() == Kernel.Kind.SCATTER ? Move.SCATTER : Move.SCATTER_ADD;
        Invocation mover = shared.move(move, termType, kernel.routine().inputs().getLast());
        operands.point(mover, Move.TARGET, inputs, 0, 0);
        for (long start = 0; start < arguments.length(); start += Operands.TILE) {
            long count = Math.min(arguments.length() - start, Operands.TILE);
            mover.point(Move.SOURCE, storeTerms(start, 1, count), 0, 0);
            operands.point(mover, Move.INDICES, inputs - 1, start, 0);
            mover.run(1, count, scratch);
        }
    }

    /** Stores the totals of some blocks that follow each other. A light routine is computed inside the fold's own loop. */
    private void fold(long start, long blocks, int width, MemorySegment results, long offset) {
        boolean fused = own.fuses;
        if (!fused && foldOfTerms == null) {
            foldOfTerms = shared.foldOfArrays(termType, outputs);
        }
        Invocation loop = fused ? loop(Use.FOLD) : foldOfTerms;
        long most = fused && !operands.isStaged() ? blocks : Operands.TILE / width;
        for (long done = 0, count; done < blocks; done += count) {
            count = operands.evenRuns(start + done * width, Math.min(most, blocks - done), width);
            if (fused) {
                operands.point(loop, start + done * width, count, width, width);
            } else {
                MemorySegment terms = storeTerms(start + done * width, count, width);
                for (int k = 0; k < outputs; k++) {
                    loop.point(k, terms, k * Operands.TILE_BYTES, (long) width * termType.bytes());
                }
            }
            loop.point(fused ? inputs : outputs, results, offset + done * totalType.bytes(), totalType.bytes());
            loop.run(count, width, scratch);
        }
    }

    /** Computes each output of some runs that follow each other into a tile. */
    private MemorySegment storeTerms(long start, long runs, long width) {
        MemorySegment terms = scratch.area(Scratch.Area.TERMS, outputs * Operands.TILE_BYTES);
        Invocation loop = loop(Use.STORE);
        for (int k = 0; k < outputs; k++) {
            loop.point(inputs + k, terms, k * Operands.TILE_BYTES, width * termType.bytes());
        }
        operands.map(loop, start, runs, width, width);
        return terms;
    }

    /** The first elements of a segment, with the sign of an i32 extended. The array is reused. */
    private long[] read(MemorySegment source, Type type, int count) {
        if (longs.length < count) {
            longs = new long[count];
            ints = new int[count];
        }
        if (type.bytes() == Long.BYTES) {
            MemorySegment.copy(source, ValueLayout.JAVA_LONG, 0, longs, 0, count);
            return longs;
        }
        MemorySegment.copy(source, ValueLayout.JAVA_INT, 0, ints, 0, count);
        for (int i = 0; i < count; i++) {
            longs[i] = ints[i];
        }
        return longs;
    }
}
