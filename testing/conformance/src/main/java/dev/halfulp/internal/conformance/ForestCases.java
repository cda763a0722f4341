package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.RandomForest.Leaves;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.plan.Constants;
import dev.halfulp.internal.tensor.plan.Executor;
import dev.halfulp.internal.tensor.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Decision trees, against a plain walk of the same random trees. */
final class ForestCases {
    private static final int FEATURES = 6;

    /** A row of this many features does not fit in a GPU's shared memory. */
    private static final int MANY_FEATURES = 4100;

    private ForestCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        int rows = scale == Scale.NORMAL ? 3000 : 70;
        for (DType dtype : List.of(DType.F32, DType.F64)) {
            for (Forest.Aggregate aggregate : Forest.Aggregate.values()) {
                cases.add(new Case(
                        aggregate + " of trees in " + dtype,
                        buffers -> {
                            // The CPU descends with few rows, and slices bits for many. It cuts the deepest trees into
                            // pieces.
                            check(buffers, dtype, 5, new RandomForest(FEATURES, aggregate, Leaves.VECTOR, 28, 13));
                            check(buffers, dtype, rows, new RandomForest(FEATURES, aggregate, Leaves.VECTOR, 28, 13));
                        },
                        aggregate == Forest.Aggregate.SUM && dtype == DType.F32));
            }
            cases.add(new Case(
                    "boosted trees in " + dtype,
                    buffers -> {
                        check(buffers, dtype, rows, sums(FEATURES, Leaves.SCALAR, 70, 6));
                        check(buffers, dtype, 2, sums(FEATURES, Leaves.SCALAR, 1100, 3));
                        check(buffers, dtype, 2, sums(FEATURES, Leaves.SCALAR, 0, 0));
                    },
                    dtype == DType.F64));
            cases.add(new Case(
                    "linear leaves in " + dtype,
                    buffers -> {
                        check(buffers, dtype, rows, sums(FEATURES, Leaves.LINEAR, 6, 5));
                        check(buffers, dtype, 3, sums(MANY_FEATURES, Leaves.LINEAR, 6, 5));
                    },
                    dtype == DType.F32));
        }
        return cases;
    }

    private static RandomForest sums(int features, Leaves leaves, int trees, int deepest) {
        return new RandomForest(features, Forest.Aggregate.SUM, leaves, trees, deepest);
    }

    private static void check(Buffers buffers, DType dtype, int rows, RandomForest trees) {
        Forest forest = trees.build();
        long length = (long) rows * forest.features;
        Buffer table = buffers.of(
                        dtype,
                        new SplittableRandom(1)
                                .ints(1 + length, 0, RandomForest.VALUES.length)
                                .mapToDouble(k -> RandomForest.VALUES[k])
                                .toArray())
                .slice(1, length);
        double[] expected = trees.totals(Buffers.valuesOf(table));
        Executor executor = Internals.executor(buffers.device);
        try (var constants = new Constants(executor.engine)) {
            Buffer totals = buffers.zeros(DType.F64, expected.length);
            Term walk = Products.walk(forest, Internals.term(table.asMatrix(rows, forest.features)));
            Plan.onDevice(executor, constants, List.of(), List.of(walk))
                    .run(List.of(), List.of(Internals.storage(totals)));
            Expect.same(expected, totals, "the totals");
        }
    }
}
