package dev.halfulp.internal.cpu.trees;

import static dev.halfulp.internal.cpu.trees.Circuit.ONES;
import static dev.halfulp.internal.cpu.trees.Circuit.ZEROS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Compiles trees to a {@link Circuit}. */
final class CircuitBuilder {
    /** The most boundaries between leaves in a piece. A row's byte counts the boundaries that it is to the right of. */
    static final int MOST_BOUNDARIES = 255;

    /** Trees share a batch of gates until their boundaries take this many lines. */
    private static final int LINES_OF_A_BATCH = 128;

    private final Forest forest;
    private final Map<Integer, Cuts> cuts = new TreeMap<>();
    private final Arena arena = Arena.ofAuto();
    private final Gates gates;
    private final int lines;
    private final IntStream.Builder terms = IntStream.builder();
    private final DoubleStream.Builder weights = DoubleStream.builder();
    private final List<Circuit.Round> rounds = new ArrayList<>();
    private int endOfMarks = Circuit.FIRST_MARK;
    private int termCount;
    private int weightCount;

    /** The current round's terms, for each output. */
    private final Map<Integer, IntStream.Builder> pending = new TreeMap<>();

    private int firstGate;
    private int pieces;

    /** The boundaries in the current batch of gates. */
    private int boundaries;

    private CircuitBuilder(Forest forest, List<UnfoldedTree> trees) {
        this.forest = forest;
        findCuts(trees);
        lines = endOfMarks
                + trees.stream().mapToInt(tree -> tree.leaves().size()).reduce(LINES_OF_A_BATCH, Math::max);
        gates = new Gates(lines);
    }

    static Circuit compile(Forest forest, int firstTree, int endTree) {
        List<UnfoldedTree> trees = IntStream.range(firstTree, endTree)
                .mapToObj(tree -> UnfoldedTree.of(forest, tree))
                .toList();
        var builder = new CircuitBuilder(forest, trees);
        builder.accumulateMarks();
        trees.forEach(builder::add);
        builder.endRound();
        Arena arena = builder.arena;
        return new Circuit(
                List.copyOf(builder.cuts.values()),
                builder.endOfMarks,
                builder.lines,
                List.copyOf(builder.rounds),
                arena.allocateFrom(JAVA_INT, builder.gates.build()),
                arena.allocateFrom(JAVA_INT, builder.terms.build().toArray()),
                builder.allocateWeights());
    }

    private MemorySegment allocateWeights() {
        double[] all = weights.build().toArray();
        if (forest.aggregate.type == Type.F64) {
            return arena.allocateFrom(JAVA_DOUBLE, all);
        }
        var singles = new float[all.length];
        for (int k = 0; k < all.length; k++) {
            singles[k] = (float) all[k];
        }
        return arena.allocateFrom(JAVA_FLOAT, singles);
    }

    /** Collects each feature's thresholds. A member of a set of categories adds two: one just below it, and itself. */
    private void findCuts(List<UnfoldedTree> trees) {
        var thresholds = new TreeMap<Integer, DoubleStream.Builder>();
        for (UnfoldedTree tree : trees) {
            for (UnfoldedTree.Split split : tree.splits()) {
                DoubleStream.Builder own = thresholds.computeIfAbsent(
                        forest.node(split.node(), Forest.FEATURE), _ -> DoubleStream.builder());
                if (forest.list(split.node()) == 0) {
                    own.add(forest.thresholds[split.node()]);
                } else {
                    forest.members(split.node())
                            .forEach(member -> own.add(below(member)).add(member));
                }
            }
        }
        thresholds.forEach((feature, own) -> {
            cuts.put(feature, new Cuts(feature, own.build().toArray(), endOfMarks, arena));
            endOfMarks = cuts.get(feature).endLine();
        });
    }

    private static double below(int member) {
        return Math.nextDown((double) member);
    }

    private void accumulateMarks() {
        for (Cuts feature : cuts.values()) {
            for (int line = feature.firstLine() + 1; line < feature.firstLine() + feature.count(); line++) {
                gates.add(line, line, line - 1, ZEROS);
            }
        }
        gates.endBatch();
    }

    private void add(UnfoldedTree tree) {
        int leaves = tree.leaves().size();
        if (boundaries + leaves > LINES_OF_A_BATCH) {
            gates.endBatch();
            boundaries = 0;
        }
        int start = endOfMarks + boundaries;
        boundaries += leaves;
        IntUnaryOperator rightOf = leaf -> leaf == 0 ? ONES : leaf == leaves ? ZEROS : start + leaf;
        for (UnfoldedTree.Split split : tree.splits()) {
            int middle = rightOf.applyAsInt(split.middle());
            int left = test(split.node(), middle);
            gates.add(middle, rightOf.applyAsInt(split.end()), rightOf.applyAsInt(split.first()), left);
        }
        // Neighbouring pieces share a boundary, since a leaf is identified by the boundaries on both of its sides.
        for (int first = 0, last = -1; last < leaves - 1; first = last - 1) {
            last = Math.min(first + MOST_BOUNDARIES, leaves - 1);
            addPlanes(rightOf, first, last);
            addWeights(tree, first, last);
            if (++pieces == Circuit.PIECES) {
                endRound();
            }
        }
    }

    /** Gives the line of the rows that go left at a split. If that has to be computed, it is put in a spare line. */
    private int test(int node, int spare) {
        Cuts feature = cuts.get(forest.node(node, Forest.FEATURE));
        int left = forest.missingGoesLeft(node) ? feature.missingLine() : ZEROS;
        if (forest.list(node) != 0) {
            for (int member : forest.members(node).toArray()) {
                left = gates.add(spare, left, feature.line(member), feature.line(below(member)));
            }
        } else if (!Double.isNaN(forest.thresholds[node])) {
            int line = feature.line(forest.thresholds[node]);
            left = left == ZEROS ? line : gates.add(spare, left, line, ZEROS);
        }
        return left;
    }

    /** Bit b of the Gray code of n is set from n = 2^b on for 2^(b + 1) numbers, then clear for as many, and so on. */
    private void addPlanes(IntUnaryOperator rightOf, int first, int last) {
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            int plane = bit * Circuit.PLANE_STRIDE + pieces;
            int rows = ZEROS;
            for (int from = first + (1 << bit); from <= last; from += 4 << bit) {
                int to = from + (2 << bit);
                rows = gates.add(plane, rows, rightOf.applyAsInt(from), to <= last ? rightOf.applyAsInt(to) : ZEROS);
            }
            if (rows == ZEROS) {
                gates.add(plane, ZEROS, ZEROS, ZEROS);
            }
        }
    }

    /** The codes at the two ends of a piece stand for all leaves beyond it, unless the tree ends there too. */
    private void addWeights(UnfoldedTree tree, int first, int last) {
        int from = first == 0 ? 0 : first + 1;
        int to = last == tree.leaves().size() - 1 ? last : last - 1;
        var table = new double[Integer.highestOneBit(2 * (last - first) + 1)];
        for (int k = 0; k < forest.tree(tree.tree(), Forest.WIDTH); k++) {
            Arrays.fill(table, -0.0);
            for (int leaf = from; leaf <= to; leaf++) {
                int number = leaf - first;
                table[number ^ (number >> 1)] =
                        forest.weights[forest.node(tree.leaves().get(leaf), Forest.VALUE) + k];
            }
            pending.computeIfAbsent(forest.tree(tree.tree(), Forest.FIRST_OUTPUT) + k, _ -> IntStream.builder())
                    .add(pieces * TreeLoop.LINE)
                    .add(weightCount * forest.aggregate.type.bytes());
            for (double weight : table) {
                weights.add(weight);
            }
            weightCount += table.length;
        }
    }

    private void endRound() {
        if (pieces == 0) {
            return;
        }
        var sums = new ArrayList<Circuit.Sum>();
        pending.forEach((output, own) -> {
            int[] fields = own.build().toArray();
            Arrays.stream(fields).forEach(terms);
            sums.add(new Circuit.Sum(output, termCount, fields.length / 2));
            termCount += fields.length / 2;
        });
        int gateCount = gates.endBatch();
        rounds.add(new Circuit.Round(firstGate, gateCount - firstGate, pieces, sums));
        pending.clear();
        firstGate = gateCount;
        pieces = 0;
    }
}
