package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.ForestBuilder;
import dev.halfulp.internal.tensor.graph.Shapes;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Builds a forest from ONNX's branch modes. Each branch becomes a test of a set of categories, or tests of {@code x <=
 * threshold}.
 */
final class Branches {
    /** ONNX's branch modes, in the order of their numbers in {@code TreeEnsemble}. */
    enum Mode {
        BRANCH_LEQ,
        BRANCH_LT,
        BRANCH_GTE,
        BRANCH_GT,
        BRANCH_EQ,
        BRANCH_NEQ,
        BRANCH_MEMBER
    }

    /** Equality with integers below this is a test of a bit. A larger one would make a long set for each node that names it. */
    private static final int SMALL_INTEGERS = 1 << 12;

    private static final int UNSEEN = -1;
    private static final int OPEN = -2;

    final ForestBuilder builder;

    /** The forest's id for each of the file's nodes. */
    private final int[] ids;

    Branches(long features, long outputs, Forest.Aggregate aggregate, int nodes) {
        if (Math.max(features, outputs) > Shapes.MAX_ELEMENTS || Math.min(features, outputs) < 1) {
            throw new IllegalArgumentException(
                    "its trees cannot have " + features + " features and " + outputs + " outputs");
        }
        builder = new ForestBuilder((int) features, (int) outputs, aggregate);
        ids = new int[nodes];
        Arrays.fill(ids, UNSEEN);
    }

    /** Checks that some attributes have one value each for the same things. */
    static void requireLengths(String what, int... lengths) {
        if (Arrays.stream(lengths).distinct().count() > 1) {
            throw new IllegalArgumentException(
                    "the attributes of its " + what + " differ in length: " + Arrays.toString(lengths));
        }
    }

    static int index(String what, long index, long count) {
        if (index < 0 || index >= count) {
            throw new IllegalArgumentException("it names " + what + " " + index + ", which is out of range");
        }
        return (int) index;
    }

    /**
     * Adds a tree, children first. It keeps its own stack, since a tree may be as deep as it is large.
     *
     * @param maker adds a node whose children have their {@link #id}, and gives its own
     */
    void tree(int root, IntFunction<int[]> children, IntUnaryOperator maker) {
        var pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            int node = pending.peek();
            if (ids[node] != UNSEEN) {
                pending.pop();
                ids[node] = ids[node] == OPEN ? maker.applyAsInt(node) : ids[node];
                continue;
            }
            ids[node] = OPEN;
            for (int child : children.apply(node)) {
                if (ids[child] == OPEN) {
                    throw new IllegalArgumentException("one of its trees has a cycle");
                }
                pending.push(child);
            }
        }
        builder.tree(ids[root]);
    }

    int id(int node) {
        return ids[node];
    }

    /** Adds a branch. It has one value, or for a test of membership any number. */
    int branch(Mode mode, long featureId, double[] values, boolean missingIsTrue, int yes, int no) {
        int feature = index("the feature", featureId, Shapes.MAX_ELEMENTS);
        double[] sorted = values.length == 1 && !Double.isNaN(values[0])
                ? values
                : Arrays.stream(values)
                        .filter(value -> !Double.isNaN(value))
                        .map(value -> value + 0.0)
                        .sorted()
                        .distinct()
                        .toArray();
        if (sorted.length == 0 && mode != Mode.BRANCH_NEQ) {
            return never(feature, missingIsTrue, yes, no);
        }
        return switch (mode) {
            case BRANCH_LEQ -> builder.split(feature, sorted[0], missingIsTrue, yes, no);
            case BRANCH_GT -> builder.split(feature, sorted[0], !missingIsTrue, no, yes);
            case BRANCH_LT -> less(feature, sorted[0], missingIsTrue, yes, no);
            case BRANCH_GTE -> less(feature, sorted[0], !missingIsTrue, no, yes);
            case BRANCH_EQ, BRANCH_MEMBER -> member(feature, sorted, missingIsTrue, yes, no);
            case BRANCH_NEQ -> member(feature, sorted, !missingIsTrue, no, yes);
        };
    }

    private int never(int feature, boolean missingIsTrue, int yes, int no) {
        return builder.split(feature, Double.POSITIVE_INFINITY, !missingIsTrue, no, yes);
    }

    private int less(int feature, double value, boolean missingIsTrue, int yes, int no) {
        return value == Double.NEGATIVE_INFINITY
                ? never(feature, missingIsTrue, yes, no)
                : builder.split(feature, Math.nextDown(value), missingIsTrue, yes, no);
    }

    /** A set of small integers, or else a binary search of the sorted values. */
    private int member(int feature, double[] values, boolean missingIsTrue, int yes, int no) {
        if (values.length == 0) {
            return never(feature, missingIsTrue, yes, no);
        } else if (Arrays.stream(values).allMatch(value -> value >= 0 && value < SMALL_INTEGERS && value % 1 == 0)) {
            int[] members = Arrays.stream(values).mapToInt(value -> (int) value).toArray();
            return builder.membership(feature, members, missingIsTrue, yes, no);
        } else if (values.length == 1) {
            return builder.split(feature, values[0], true, less(feature, values[0], !missingIsTrue, no, yes), no);
        }
        int half = values.length / 2;
        int lower = member(feature, Arrays.copyOf(values, half), missingIsTrue, yes, no);
        int upper = member(feature, Arrays.copyOfRange(values, half, values.length), missingIsTrue, yes, no);
        return builder.split(feature, values[half - 1], true, lower, upper);
    }
}
