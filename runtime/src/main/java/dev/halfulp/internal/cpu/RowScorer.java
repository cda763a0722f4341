package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One thread's scoring of a query at a time, by a {@link Fold} over runs of rows. */
final class RowScorer {
    private final Scan scan;
    private final QueryLayouts queries;
    private final List<Selection> best;
    private final boolean halves;
    private final ScalarFold scalarFold = new ScalarFold();
    private final Fold fold;
    private final Frame frame = new Frame(3);
    private final double[][] sums;
    private final float[] row = new float[Summation.BLOCK];
    private final int[][] factors = new int[2][Summation.BLOCK];

    RowScorer(Scan scan, QueryLayouts queries, CpuSettings settings, List<Selection> best) {
        this.scan = scan;
        this.queries = queries;
        this.best = best;
        halves = scan.storage() == Type.F16;
        fold = Fold.of(terms(), settings);
        sums = new double[Frame.BLOCKS][scan.blocks()];
        frame.strides[0] = (long) scan.stride() * scan.storage().bytes();
    }

    private FoldTerms terms() {
        List<Type> inputs = halves ? List.of(Type.I32, Type.F32, Type.F32) : List.of(Type.F32, Type.F32);
        Node stored = new Node.Input(inputs.getFirst(), 0);
        var outputs = new ArrayList<Node>();
        for (int slot = 1; slot < inputs.size(); slot++) {
            Node element = halves ? FoldTerms.unscaled(stored, slot == 2) : stored;
            element = halves && !queries.scaled ? element.mul(FoldTerms.HALF_SCALE) : element;
            Node ofQuery = new Node.Input(Type.F32, slot);
            outputs.addAll(Scan.factors(scan.distances(), element, ofQuery));
        }
        return new FoldTerms(new Routine(inputs, List.of(), outputs), inputs.size(), halves, Optional.empty());
    }

    /** Scores the rows at some positions. */
    void score(int from, int to) {
        for (int position = from; position < to; ) {
            int first = scan.row(position);
            int run = 1;
            while (run < Frame.BLOCKS && position + run < to && scan.row(position + run) == first + run) {
                run++;
            }
            for (int query = 0; query < best.size(); query++) {
                for (int block = 0; block < scan.blocks(); block++) {
                    foldBlock(first, run, query, block);
                }
                for (int k = 0; k < run; k++) {
                    best.get(query).offer(scan.score(Summation.of(sums[k]), first + k), scan.firstId() + first + k);
                }
            }
            position += run;
        }
    }

    private void foldBlock(int first, int run, int query, int block) {
        int start = block * Summation.BLOCK;
        int terms = Math.min(scan.stride() - start, Summation.BLOCK);
        frame.point(
                0,
                ((HostMemory) scan.rows()).segment(),
                first * frame.strides[0] + (long) start * scan.storage().bytes());
        Loop loop = fold.forBlocks(terms, run);
        if (loop != null) {
            long ofQuery = ((long) query * scan.stride() + (halves ? start / 2 : start)) * Float.BYTES;
            frame.point(1, queries.inRows(), ofQuery);
            frame.point(2, frame.segments[1], ofQuery + (long) scan.stride() / 2 * Float.BYTES);
            loop.run(frame, run);
        }
        for (int k = 0; k < run; k++) {
            long bits = loop != null
                    ? frame.folded[k]
                    : foldInScalarCode(frame.offsets[0] + k * frame.strides[0], query * scan.stride() + start, terms);
            sums[k][block] = Float.intBitsToFloat((int) bits);
        }
    }

    private long foldInScalarCode(long offset, int ofQuery, int terms) {
        HalfTiles.read(scan.storage(), frame.segments[0], offset, row, terms);
        for (int i = 0; i < terms; i++) {
            float other = scan.queries()[ofQuery + i];
            factors[0][i] = Float.floatToRawIntBits(scan.distances() ? row[i] - other : row[i]);
            factors[1][i] = scan.distances() ? factors[0][i] : Float.floatToRawIntBits(other);
        }
        return scalarFold.of(factors[0], factors[1], terms, true);
    }
}
