package dev.halfulp.internal.cpu.trees;

import static dev.halfulp.internal.cpu.loop.TreeLoop.LINE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** One thread's run of a forest's {@link Circuit}s, a block of rows at a time. */
final class SlicedWalk {
    private static final long PLANE_BYTES = (long) Circuit.PLANE_STRIDE * LINE;
    private static final Routine TRANSPOSITION = transposition();

    private final List<Circuit> circuits;
    private final int outputs;

    /** The type of the totals. */
    private final Type type;

    private final HostMatrix rows;
    private final Scratch scratch;
    private final MemorySegment lines;

    /** A block's totals, output after output. */
    private final MemorySegment totals;

    private final Invocation gates;
    private final Invocation transposition;
    private final Invocation sums;
    private final Invocation marks;

    SlicedWalk(List<Circuit> circuits, Forest forest, HostMatrix rows, SharedLoops loops, Scratch scratch) {
        this.circuits = circuits;
        outputs = forest.outputs;
        type = forest.aggregate.type;
        this.rows = rows;
        this.scratch = scratch;
        long mostLines = circuits.stream().mapToInt(Circuit::lines).max().orElseThrow();
        lines = scratch.area(Scratch.Area.MARKS, mostLines * LINE);
        long totalBytes = (long) outputs * Circuit.ROWS * type.bytes();
        totals = scratch.area(Scratch.Area.SUMS, totalBytes).asSlice(0, totalBytes);
        lines.asSlice((long) Circuit.ONES * LINE, LINE).fill((byte) -1);
        marks = invocation(loops, rows.type() == Type.F32 ? TreeLoop.MARKS_F32 : TreeLoop.MARKS_F64);
        marks.point(TreeLoop.LINES, lines, 0, 0);
        gates = invocation(loops, TreeLoop.GATES);
        gates.point(TreeLoop.LINES, lines, 0, 0);
        sums = invocation(loops, type == Type.F32 ? TreeLoop.SUMS_F32 : TreeLoop.SUMS_F64);
        sums.point(TreeLoop.LINES, lines, 0, PLANE_BYTES);
        transposition = loops.map("transposition of bits", TRANSPOSITION, new BitSet());
        for (int array = 0; array < 2 * Byte.SIZE; array++) {
            transposition.point(array, lines, array % Byte.SIZE * PLANE_BYTES, 0);
        }
    }

    private static Invocation invocation(SharedLoops loops, TreeLoop loop) {
        return loops.trees(loop).orElseGet(() -> new JavaTreeLoop(loop));
    }

    /** Bit j of a byte of input b becomes bit b of that byte of output j, in three rounds that swap blocks of 4, 2 and 1 bits. */
    private static Routine transposition() {
        var words = new ArrayList<Node>();
        for (int plane = 0; plane < Byte.SIZE; plane++) {
            words.add(new Node.Input(Type.I32, plane));
        }
        for (int apart = 4, mask = 0x0f0f0f0f; apart > 0; apart /= 2, mask ^= mask << apart) {
            for (int low = 0; low < Byte.SIZE; low++) {
                if ((low & apart) == 0) {
                    Node high = words.get(low + apart);
                    Node differing =
                            words.get(low).shiftRightUnsigned(apart).xor(high).and(mask);
                    words.set(low, words.get(low).xor(differing.shiftLeft(apart)));
                    words.set(low + apart, high.xor(differing));
                }
            }
        }
        return new Routine(Collections.nCopies(Byte.SIZE, Type.I32), List.of(), words);
    }

    /** Stores the totals of a range of rows. */
    void run(long from, long to, MemorySegment target) {
        for (long first = from; first < to; first += Circuit.ROWS) {
            int size = (int) Math.min(Circuit.ROWS, to - first);
            totals.fill((byte) 0);
            for (Circuit circuit : circuits) {
                run(circuit, first, size);
            }
            for (int output = 0; output < outputs; output++) {
                store(output, first, size, target);
            }
        }
    }

    private void run(Circuit circuit, long first, int size) {
        lines.asSlice((long) Circuit.ZEROS * LINE, (long) (circuit.endOfMarks() - Circuit.ZEROS) * LINE)
                .fill((byte) 0);
        for (Cuts feature : circuit.cuts()) {
            mark(feature, first, size);
        }
        sums.point(TreeLoop.WEIGHTS, circuit.weights(), 0, 0);
        for (Circuit.Round round : circuit.rounds()) {
            gates.point(TreeLoop.PROGRAM, circuit.gates(), (long) round.firstGate() * TreeLoop.GATES.recordBytes, 0);
            gates.run(1, round.gates(), scratch);
            transposition.run(1, (long) round.pieces() * LINE / Integer.BYTES, scratch);
            for (Circuit.Sum sum : round.sums()) {
                sums.point(
                        TreeLoop.PROGRAM, circuit.terms(), (long) sum.firstTerm() * TreeLoop.SUMS_F64.recordBytes, 0);
                sums.point(
                        TreeLoop.TOTALS,
                        totals,
                        (long) sum.output() * Circuit.ROWS * type.bytes(),
                        (long) LINE * type.bytes());
                sums.run(Math.ceilDiv(size, LINE), sum.terms(), scratch);
            }
        }
    }

    private void mark(Cuts cuts, long first, int size) {
        int whole = size - size % TreeLoop.MARKED_AT_ONCE;
        if (whole > 0) {
            long bytes = rows.type().bytes();
            marks.point(TreeLoop.PROGRAM, cuts.search, 0, 0);
            marks.point(
                    TreeLoop.VALUES, rows.segment(), rows.index(first, cuts.feature) * bytes, rows.features() * bytes);
            marks.run(whole, cuts.leaves, scratch);
        }
        for (int row = whole; row < size; row++) {
            JavaTreeLoop.mark(lines, (long) cuts.line(rows.value(first + row, cuts.feature)) * LINE, row);
        }
    }

    private void store(int output, long first, int size, MemorySegment target) {
        var ofOutputs = new HostMatrix(type, totals, 0, Circuit.ROWS);
        for (int row = 0; row < size; row++) {
            double total = ofOutputs.value(output, row);
            target.setAtIndex(JAVA_DOUBLE, (first + row) * outputs + output, Double.isNaN(total) ? Double.NaN : total);
        }
    }
}
