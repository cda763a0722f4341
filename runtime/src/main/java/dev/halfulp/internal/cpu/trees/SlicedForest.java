package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * Says for how many rows a forest is faster as {@link Circuit}s than by {@link Descent}, and compiles those when they are first
 * needed. A circuit evaluates every split of a tree, but for a block of rows at once.
 */
final class SlicedForest {
    /** The leaves and the members of sets in one circuit. Its lines then fit in the scratch memory that a thread keeps. */
    private static final int MOST_SIZE = 28_000;

    private static final int MOST_DEPTH = 256;

    /** How many times its own nodes and the bits of its sets a tree may grow to when shared nodes are unfolded. */
    private static final int MOST_GROWTH = 8;

    /** A block's totals take 4 KB for each output. */
    private static final int MOST_OUTPUTS = 1 << 10;

    /** The cost model, in steps of a descent: a leaf's cost for a block of rows, and a term's cost for one row. */
    private static final double STEPS_FOR_LEAF = 2.5;

    private static final double STEPS_FOR_TERM = 0.125;

    private final Forest forest;

    /** For each circuit, the index of the first tree after it. */
    private final List<Integer> ends = new ArrayList<>();

    private final double fewestRows;
    private List<Circuit> circuits;

    SlicedForest(Forest forest) {
        this.forest = forest;
        boolean suits = forest.aggregate.op == Op.ADD && !forest.hasLinearLeaves && forest.outputs <= MOST_OUTPUTS;
        double ofBlock = 0;
        double savedByRow = 0;
        long room = MOST_GROWTH * (forest.thresholds.length + (long) forest.lists.length * Integer.SIZE);
        for (int tree = 0, filled = 0; suits && tree < forest.treeCount(); tree++) {
            int size = forest.tree(tree, Forest.DEPTH) > MOST_DEPTH
                    ? Integer.MAX_VALUE
                    : UnfoldedTree.size(forest, forest.tree(tree, Forest.ROOT), MOST_SIZE);
            room -= size;
            suits = size <= MOST_SIZE && room >= 0;
            if (size > MOST_SIZE - filled) {
                ends.add(tree);
                filled = 0;
            }
            filled += size;
            int width = forest.tree(tree, Forest.WIDTH);
            int steps = Integer.SIZE - Integer.numberOfLeadingZeros(size);
            ofBlock += size * STEPS_FOR_LEAF;
            savedByRow += steps + width * (1 - Math.ceilDiv(size, CircuitBuilder.MOST_BOUNDARIES) * STEPS_FOR_TERM);
        }
        ends.add(forest.treeCount());
        // Several circuits each mark the rows anew, and their lines lie beyond the second-level cache.
        ofBlock *= Math.min(ends.size(), 2);
        fewestRows = suits && savedByRow > 0 ? ofBlock / savedByRow : Double.POSITIVE_INFINITY;
    }

    boolean paysFor(int rows) {
        return (double) rows / Math.ceilDiv(rows, Circuit.ROWS) >= fewestRows;
    }

    synchronized List<Circuit> circuits() {
        if (circuits == null) {
            var compiled = new ArrayList<Circuit>();
            for (int k = 0; k < ends.size(); k++) {
                compiled.add(CircuitBuilder.compile(forest, k == 0 ? 0 : ends.get(k - 1), ends.get(k)));
            }
            circuits = compiled;
        }
        return circuits;
    }
}
