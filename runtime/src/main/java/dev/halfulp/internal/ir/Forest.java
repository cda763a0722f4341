package dev.halfulp.internal.ir;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Decision trees, laid out for walking. A row's total for an output combines the weight of its leaf in each tree, in
 * the order of the trees.
 *
 * <p>A split sends a value left if it is at most a threshold, or if it is one of a set of integers. The two children of a split
 * are neighbours, left first. A leaf is its own left child, and sends every value there, so a walk may go on past it. The arrays
 * must not be changed.
 */
public final class Forest {
    /** The number of ints for each node, and for each tree. */
    public static final int FIELDS = 4;

    /** In a node: the feature that it tests. */
    public static final int FEATURE = 0;

    /** In a node: twice the start of its entry in {@link #lists}, plus 1 if a missing value goes right. */
    public static final int RULE = 1;

    public static final int LEFT = 2;

    /** In a leaf, where its weights start. In a split, the bits of the greatest f32 that is at most its threshold. */
    public static final int VALUE = 3;

    /** In a tree: its root, its depth, and the first and the number of the outputs that each of its leaves has a weight for. */
    public static final int ROOT = 0;

    public static final int DEPTH = 1;
    public static final int FIRST_OUTPUT = 2;
    public static final int WIDTH = 3;

    /** The members of a set are below this, so that adding it to one in f32 leaves the member in the low bits. */
    public static final int MAX_CATEGORIES = 1 << 23;

    /** How weights are combined. */
    public enum Aggregate {
        SUM(Op.ADD, Type.F64, 0),

        /** A sum in f32, as XGBoost computes it. Each weight is rounded to f32 first. */
        SUM_IN_F32(Op.ADD, Type.F32, 0),
        MIN(Op.MIN, Type.F64, Double.POSITIVE_INFINITY),
        MAX(Op.MAX, Type.F64, Double.NEGATIVE_INFINITY);

        public final Op op;
        public final Type type;
        public final double identity;

        Aggregate(Op op, Type type, double identity) {
            this.op = op;
            this.type = type;
            this.identity = identity;
        }

        public double apply(double total, double weight) {
            if (op == Op.ADD) {
                return type == Type.F64 ? total + weight : (float) total + (float) weight;
            }
            return op == Op.MIN ? Math.min(total, weight) : Math.max(total, weight);
        }
    }

    /** One of the arrays that a device needs. */
    public record Array(Type type, MemorySegment segment) {}

    public final int features;
    public final int outputs;
    public final Aggregate aggregate;
    public final int[] nodes;
    public final int[] trees;

    /** For each node: a value that is at most this goes left. */
    public final double[] thresholds;

    /** A linear leaf has the weight for rows that lack one of its features, then its constant, and then its coefficients. */
    public final double[] weights;

    /**
     * Each entry is a count and that many ints: the bits of a split's set, lowest first, or the features of a linear leaf. Other
     * nodes name position 0.
     */
    public final int[] lists;

    public final boolean hasSets;
    public final boolean hasLinearLeaves;

    Forest(ForestBuilder builder) {
        features = builder.features;
        outputs = builder.outputs;
        aggregate = builder.aggregate;
        nodes = builder.nodes.build().toArray();
        trees = builder.trees.build().toArray();
        thresholds = builder.thresholds.build().toArray();
        weights = builder.weights.build().toArray();
        lists = builder.lists.build().toArray();
        hasSets = builder.hasSets;
        hasLinearLeaves = builder.hasLinearLeaves;
    }

    /** The nodes, the trees, the thresholds, the weights and the lists. */
    public List<Array> tables() {
        return List.of(
                new Array(Type.I32, MemorySegment.ofArray(nodes)),
                new Array(Type.I32, MemorySegment.ofArray(trees)),
                new Array(Type.F64, MemorySegment.ofArray(thresholds)),
                new Array(Type.F64, MemorySegment.ofArray(weights)),
                new Array(Type.I32, MemorySegment.ofArray(lists)));
    }

    public int treeCount() {
        return trees.length / FIELDS;
    }

    public int tree(int tree, int field) {
        return trees[tree * FIELDS + field];
    }

    public int node(int node, int field) {
        return nodes[node * FIELDS + field];
    }

    public boolean isLeaf(int node) {
        return node(node, LEFT) == node;
    }

    public boolean missingGoesLeft(int node) {
        return (node(node, RULE) & 1) == 0;
    }

    /** Where a node's entry starts in {@link #lists}, or 0 if it has none. */
    public int list(int node) {
        return node(node, RULE) >> 1;
    }

    /** Whether the set that starts at a position of {@link #lists} holds an integer. */
    public boolean contains(int list, int category) {
        int word = category >>> 5;
        return word < lists[list] && (lists[list + 1 + word] >>> category & 1) != 0;
    }

    /** The members of a split's set, ascending. */
    public IntStream members(int node) {
        int list = list(node);
        return IntStream.range(0, lists[list] * Integer.SIZE).filter(category -> contains(list, category));
    }

    /** The weight of a linear leaf for a row. From the constant on, each product rounds and is then added. */
    public double linearWeight(int leaf, IntToDoubleFunction row) {
        int list = list(leaf);
        int first = node(leaf, VALUE);
        double weight = weights[first + 1];
        for (int term = 1; term <= lists[list]; term++) {
            double value = row.applyAsDouble(lists[list + term]);
            if (Double.isNaN(value)) {
                return weights[first];
            }
            weight += weights[first + 1 + term] * value;
        }
        return weight;
    }
}
