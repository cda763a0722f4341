package dev.halfulp.internal.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Makes a {@link Forest} from the leaves up, so it can have no cycle. Nodes may be shared. It takes over the arrays it is given. */
@SuppressWarnings("ArrayRecordComponent") // Drafts are never compared.
public final class ForestBuilder {
    private static final int MAX_ENTRIES = 1 << 26;

    /** The most members that a chain of sets is merged up to. It bounds the copying. */
    private static final int MOST_MERGED = 256;

    private sealed interface Draft {}

    private record Leaf(int[] targets, double[] weights) implements Draft {}

    private record LinearLeaf(int[] features, double[] weights) implements Draft {}

    /** The members are null in a test of the threshold. */
    private record Split(int feature, double threshold, int[] members, boolean missingGoesLeft, int left, int right)
            implements Draft {}

    /** A node, with the depth below it and the range of the outputs of its leaves. */
    private record Subtree(Draft top, int depth, int firstOutput, int endOutput) {}

    final int outputs;
    final Forest.Aggregate aggregate;
    final IntStream.Builder nodes = IntStream.builder();
    final IntStream.Builder trees = IntStream.builder();
    final DoubleStream.Builder thresholds = DoubleStream.builder();
    final DoubleStream.Builder weights = DoubleStream.builder();
    final IntStream.Builder lists = IntStream.builder().add(0);
    int features;
    boolean hasSets;
    boolean hasLinearLeaves;

    private final List<Subtree> drafts = new ArrayList<>();

    /**
     * For each split, where its children were laid out in the last tree that used it. A shared split's are laid out
     * once.
     */
    private int[] children = {};

    private int nodeCount;
    private int weightCount;
    private int listCount = 1;
    private int widest;

    /** A row has at least {@code features} features, and more if a node names a later one. */
    public ForestBuilder(int features, int outputs, Forest.Aggregate aggregate) {
        if (features < 1 || outputs < 1) {
            throw new IllegalArgumentException(
                    "a forest needs features and outputs, not " + features + " and " + outputs);
        }
        this.features = features;
        this.outputs = outputs;
        this.aggregate = aggregate;
    }

    /** Adds a leaf, and gives its id. The weights of an output that is named twice are combined first. */
    public int leaf(int[] targets, double[] values) {
        int first = outputs;
        int end = 0;
        for (int target : targets) {
            first = Math.min(first, Objects.checkIndex(target, outputs));
            end = Math.max(end, target + 1);
        }
        return add(new Subtree(new Leaf(targets, values), 0, first, end));
    }

    /**
     * Adds a leaf whose weight is a linear function of some features, and gives its id. In a forest that has one, the leaves of a
     * tree must all be for one output.
     *
     * @param ofMissing the weight for a row that lacks one of those features
     */
    public int linearLeaf(int target, double ofMissing, double constant, int[] terms, double[] coefficients) {
        Objects.checkIndex(target, outputs);
        var all = new double[terms.length + 2];
        all[0] = ofMissing;
        all[1] = constant;
        for (int k = 0; k < terms.length; k++) {
            use(terms[k]);
            all[k + 2] = coefficients[k];
        }
        return add(new Subtree(new LinearLeaf(terms, all), 0, target, target + 1));
    }

    /** Adds a split between two earlier nodes, and gives its id. A value that is at most the threshold goes left. */
    public int split(int feature, double threshold, boolean missingGoesLeft, int left, int right) {
        return add(new Split(feature, threshold, null, missingGoesLeft, left, right));
    }

    /**
     * Adds a split that sends a value left if it equals one of some integers, and gives its id. A chain of such splits, each the
     * right child of the last and all with the same left child, becomes one.
     */
    public int membership(int feature, int[] members, boolean missingGoesLeft, int left, int right) {
        for (int member : members) {
            if (member < 0 || member >= Forest.MAX_CATEGORIES) {
                throw new IllegalArgumentException("a category must be from 0 to 2^23 - 1, not " + member);
            }
        }
        if (drafts.get(right).top() instanceof Split next
                && next.members() != null
                && next.feature() == feature
                && next.left() == left
                && members.length + next.members().length <= MOST_MERGED) {
            int[] both = Arrays.copyOf(members, members.length + next.members().length);
            System.arraycopy(next.members(), 0, both, members.length, next.members().length);
            return add(new Split(feature, 0, both, missingGoesLeft || next.missingGoesLeft(), left, next.right()));
        }
        return add(new Split(feature, 0, members, missingGoesLeft, left, right));
    }

    private int add(Split split) {
        use(split.feature());
        Subtree left = drafts.get(split.left());
        Subtree right = drafts.get(split.right());
        return add(new Subtree(
                split,
                1 + Math.max(left.depth(), right.depth()),
                Math.min(left.firstOutput(), right.firstOutput()),
                Math.max(left.endOutput(), right.endOutput())));
    }

    private void use(int feature) {
        features = Math.max(features, Objects.checkIndex(feature, Integer.MAX_VALUE) + 1);
    }

    private int add(Subtree subtree) {
        drafts.add(subtree);
        return drafts.size() - 1;
    }

    /** Lays out the next tree, level after level. */
    public void tree(int root) {
        Subtree whole = drafts.get(root);
        int width = Math.max(whole.endOutput() - whole.firstOutput(), 0);
        widest = Math.max(widest, width);
        trees.add(nodeCount).add(whole.depth()).add(whole.firstOutput()).add(width);
        var order = new ArrayList<>(List.of(root));
        if (children.length < drafts.size()) {
            children = new int[2 * drafts.size()];
        }
        for (int k = 0; k < order.size(); k++) {
            requireRoom(nodeCount + k, 1);
            int id = order.get(k);
            switch (drafts.get(id).top()) {
                case Split split -> {
                    if (children[id] <= nodeCount) {
                        children[id] = nodeCount + order.size();
                        order.add(split.left());
                        order.add(split.right());
                    }
                    addSplit(split, children[id]);
                }
                case Leaf leaf -> {
                    requireRoom(weightCount, width);
                    addLeaf(nodeCount + k, 0, combined(leaf, whole.firstOutput(), width));
                }
                case LinearLeaf leaf -> {
                    requireRoom(weightCount, leaf.weights().length);
                    hasLinearLeaves = true;
                    addLeaf(nodeCount + k, addList(leaf.features()), leaf.weights());
                }
            }
        }
        nodeCount += order.size();
    }

    private static void requireRoom(long used, int more) {
        if (used + more > MAX_ENTRIES) {
            throw new IllegalArgumentException(
                    "a forest may have at most 2^26 nodes, as many weights, and as many words in its sets");
        }
    }

    private void addSplit(Split split, int left) {
        int list = 0;
        if (split.members() != null) {
            var words = new int[Arrays.stream(split.members()).max().orElse(0) / Integer.SIZE + 1];
            for (int member : split.members()) {
                words[member / Integer.SIZE] |= 1 << member;
            }
            hasSets = true;
            list = addList(words);
        }
        float nearest = (float) split.threshold();
        nodes.add(split.feature())
                .add(2 * list + (split.missingGoesLeft() ? 0 : 1))
                .add(left)
                .add(Float.floatToIntBits(nearest > split.threshold() ? Math.nextDown(nearest) : nearest));
        thresholds.add(split.threshold());
    }

    private void addLeaf(int position, int list, double[] own) {
        nodes.add(0).add(2 * list).add(position).add(weightCount);
        thresholds.add(Double.POSITIVE_INFINITY);
        for (double weight : own) {
            weights.add(weight);
        }
        weightCount += own.length;
    }

    private int addList(int[] entries) {
        requireRoom(listCount, 1 + entries.length);
        int start = listCount;
        lists.add(entries.length);
        for (int entry : entries) {
            lists.add(entry);
        }
        listCount += 1 + entries.length;
        return start;
    }

    private double[] combined(Leaf leaf, int firstOutput, int width) {
        var combined = new double[width];
        Arrays.fill(combined, aggregate.identity);
        for (int k = 0; k < leaf.targets().length; k++) {
            int output = leaf.targets()[k] - firstOutput;
            combined[output] = aggregate.apply(combined[output], leaf.weights()[k]);
        }
        return combined;
    }

    public Forest build() {
        if (hasLinearLeaves && widest > 1) {
            throw new IllegalArgumentException("beside linear leaves, a tree must be for one output");
        }
        return new Forest(this);
    }
}
