package dev.halfulp.internal.reference;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Walker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** A forest, a row and a tree at a time. */
record ReferenceWalk(Forest forest) implements Walker {
    @Override
    public void run(
            List<Memory> tables, Type type, Memory rows, long offset, int count, Memory totals, long totalsOffset) {
        MemorySegment source = ((HostMemory) rows).segment();
        var sums = new double[forest.outputs];
        for (long row = 0; row < count; row++) {
            long start = offset + row * forest.features;
            IntToDoubleFunction values = feature -> type.decode(type.read(source, (start + feature) * type.bytes()));
            Arrays.fill(sums, forest.aggregate.identity);
            for (int tree = 0; tree < forest.treeCount(); tree++) {
                int leaf = leaf(forest.tree(tree, Forest.ROOT), values);
                for (int k = 0; k < forest.tree(tree, Forest.WIDTH); k++) {
                    int output = forest.tree(tree, Forest.FIRST_OUTPUT) + k;
                    double weight = forest.list(leaf) != 0
                            ? forest.linearWeight(leaf, values)
                            : forest.weights[forest.node(leaf, Forest.VALUE) + k];
                    sums[output] = forest.aggregate.apply(sums[output], weight);
                }
            }
            for (int output = 0; output < sums.length; output++) {
                Type.F64.write(
                        ((HostMemory) totals).segment(),
                        (totalsOffset + row * sums.length + output) * Double.BYTES,
                        Double.doubleToLongBits(sums[output]));
            }
        }
    }

    private int leaf(int root, IntToDoubleFunction row) {
        int node = root;
        while (!forest.isLeaf(node)) {
            boolean left = goesLeft(node, row.applyAsDouble(forest.node(node, Forest.FEATURE)));
            node = forest.node(node, Forest.LEFT) + (left ? 0 : 1);
        }
        return node;
    }

    private boolean goesLeft(int split, double value) {
        if (Double.isNaN(value)) {
            return forest.missingGoesLeft(split);
        } else if (forest.list(split) != 0) {
            return (int) value == value && forest.contains(forest.list(split), (int) value);
        }
        return value <= forest.thresholds[split];
    }
}
