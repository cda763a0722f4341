package dev.halfulp.internal.cpu.search;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Offers one thread's scores to its selections. Few can enter one, so a loop first marks the rows that have a score at or above
 * a selection's floor, and only those are looked at.
 */
final class Sieve {
    private final Scan scan;
    private final List<Selection> best;
    private final Scratch scratch;

    /** Null if the emitter cannot do it in one loop, and then every row is looked at. */
    private final Invocation mark;

    private final double[] factors;
    private final float[] floors;
    private final int[] marks;
    private final double[] sums;

    /** Native copies of the factors, the floors and the marks, in that order. */
    private final MemorySegment memory;

    private final long floorsAt;
    private final long marksAt;

    Sieve(Scan scan, List<Selection> best, int batch, Queries queries, SharedLoops loops, Scratch scratch) {
        this.scan = scan;
        this.best = best;
        this.scratch = scratch;
        Node score =
                new Node.Input(Type.F64, 0).mul(new Node.Input(Type.F64, 1)).convert(Type.F32);
        Node marked = score.isLess(new Node.Input(Type.F32, 2))
                .select(Node.constant(Type.I32, 0), Node.constant(Type.I32, 1));
        var routine = new Routine(List.of(Type.F64, Type.F64, Type.F32), List.of(), List.of(marked));
        var perRow = new BitSet();
        perRow.set(1);
        mark = loops.emitter.fuses(routine, perRow) ? loops.fold("mark rows", routine, perRow) : null;
        factors = new double[batch];
        Arrays.fill(factors, scan.distances() ? -1 : 1);
        floors = new float[queries.padded];
        Arrays.fill(floors, Float.POSITIVE_INFINITY);
        for (int query = 0; query < best.size(); query++) {
            floors[query] = best.get(query).floor();
        }
        marks = new int[batch];
        Arrays.fill(marks, 1);
        sums = new double[queries.padded];
        floorsAt = (long) batch * Double.BYTES;
        marksAt = floorsAt + (long) floors.length * Float.BYTES;
        memory = scratch.area(Scratch.Area.LANES, marksAt + (long) batch * Integer.BYTES);
    }

    /** Takes a row of sums for each of some positions, with some queries from a first one on. */
    void offer(MemorySegment table, int position, int count, int first, int width) {
        if (scan.scales() != null) {
            readFactors(position, count);
        }
        long rowBytes = (long) width * Double.BYTES;
        if (mark != null) {
            MemorySegment.copy(factors, 0, memory, JAVA_DOUBLE, 0, count);
            MemorySegment.copy(floors, first, memory, JAVA_FLOAT, floorsAt, width);
            mark.point(0, table, 0, rowBytes);
            mark.point(1, memory, 0, Double.BYTES);
            mark.point(2, memory, floorsAt, 0);
            mark.point(3, memory, marksAt, Integer.BYTES);
            mark.run(count, width, scratch);
            MemorySegment.copy(memory, JAVA_INT, marksAt, marks, 0, count);
        }
        for (int k = 0; k < count; k++) {
            if (marks[k] != 0) {
                MemorySegment.copy(table, JAVA_DOUBLE, k * rowBytes, sums, 0, width);
                offerRow(
                        factors[k],
                        scan.firstId() + scan.row(position + k),
                        first,
                        Math.min(width, best.size() - first));
            }
        }
    }

    private void offerRow(double factor, long id, int first, int count) {
        for (int k = 0; k < count; k++) {
            float score = (float) (sums[k] * factor);
            if (score < floors[first + k]) {
                continue;
            }
            Selection selection = best.get(first + k);
            selection.offer(score, id);
            floors[first + k] = selection.floor();
        }
    }

    private void readFactors(int position, int count) {
        MemorySegment scales = ((HostMemory) scan.scales()).segment();
        int run = scan.chosen() == null ? count : 1;
        for (int k = 0; k < count; k += run) {
            MemorySegment.copy(scales, JAVA_DOUBLE, (long) scan.row(position + k) * Double.BYTES, factors, k, run);
        }
        for (int k = 0; scan.distances() && k < count; k++) {
            factors[k] = -factors[k];
        }
    }
}
