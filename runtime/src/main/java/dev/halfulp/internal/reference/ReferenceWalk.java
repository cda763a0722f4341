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
    public void run(List<Memory> tables, Type type, Memory rows, long offset, int count, Memory totals) {
        MemorySegment source = ((HostMemory) rows).segment();
        var sums = new double[forest.outputs];
        for (long row = 0; row < count; row++) {
            long start = offset + row * forest.features;
            Arrays.fill(sums, forest.aggregate.identity);
            for (int tree = 0; tree < forest.trees.length; tree += Forest.FIELDS) {
                int leaf = leaf(
                        forest.trees[tree + Forest.ROOT],
                        feature -> type.decode(type.read(source, (start + feature) * type.bytes())));
                for (int k = 0; k < forest.trees[tree + Forest.WIDTH]; k++) {
                    int output = forest.trees[tree + Forest.FIRST_OUTPUT] + k;
                    sums[output] =
                            forest.aggregate.apply(sums[output], forest.weights[field(leaf, Forest.WEIGHTS) + k]);
                }
            }
            for (int output = 0; output < sums.length; output++) {
                Type.F64.write(
                        ((HostMemory) totals).segment(),
                        (row * sums.length + output) * Double.BYTES,
                        Double.doubleToLongBits(sums[output]));
            }
        }
    }

    private int leaf(int root, IntToDoubleFunction row) {
        int node = root;
        while (field(node, Forest.LEFT) != node) {
            double value = row.applyAsDouble(field(node, Forest.FEATURE));
            int right = Double.isNaN(value) ? field(node, Forest.MISSING) : value <= forest.thresholds[node] ? 0 : 1;
            node = field(node, Forest.LEFT) + right;
        }
        return node;
    }

    private int field(int node, int field) {
        return forest.nodes[node * Forest.FIELDS + field];
    }
}
