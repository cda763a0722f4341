package dev.halfulp.internal.cpu.trees;

import static dev.halfulp.internal.cpu.trees.Circuit.ONES;
import static dev.halfulp.internal.cpu.trees.Circuit.ZEROS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Forest;
import java.lang.foreign.Arena;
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
    /** The boundaries between leaves in a piece. Its code counts those that a row is to the right of. */
    static final int MOST_BOUNDARIES = 255;

    private final Forest forest;
    private final Map<Integer, Cuts> cuts = new TreeMap<>();
    private final IntStream.Builder gates = IntStream.builder();
    private final IntStream.Builder terms = IntStream.builder();
    private final DoubleStream.Builder weights = DoubleStream.builder();
    private final List<Circuit.Round> rounds = new ArrayList<>();
    private int endOfMarks = Circuit.FIRST_MARK;
    private int gateCount;
    private int termCount;
    private int weightCount;

    /** Of the current round: the terms of each output, the first gate, and the pieces so far. */
    private final Map<Integer, IntStream.Builder> pending = new TreeMap<>();

    private int firstGate;
    private int pieces;

    private CircuitBuilder(Forest forest) {
        this.forest = forest;
    }

    static Circuit compile(Forest forest, int firstTree, int endTree) {
        List<UnfoldedTree> trees = IntStream.range(firstTree, endTree)
                .mapToObj(tree -> UnfoldedTree.of(forest, tree))
                .toList();
        var builder = new CircuitBuilder(forest);
        builder.findCuts(trees);
        builder.accumulateMarks();
        trees.forEach(builder::add);
        builder.endRound();
        int mostLeaves =
                trees.stream().mapToInt(tree -> tree.leaves().size()).max().orElse(0);
        Arena arena = Arena.ofAuto();
        return new Circuit(
                List.copyOf(builder.cuts.values()),
                builder.endOfMarks,
                builder.endOfMarks + mostLeaves,
                List.copyOf(builder.rounds),
                arena.allocateFrom(JAVA_INT, builder.gates.build().toArray()),
                arena.allocateFrom(JAVA_INT, builder.terms.build().toArray()),
                arena.allocateFrom(JAVA_DOUBLE, builder.weights.build().toArray()));
    }

    /** A member of a set is what lies between two cuts. */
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
            cuts.put(feature, new Cuts(feature, own.build().toArray(), endOfMarks));
            endOfMarks = cuts.get(feature).endLine();
        });
    }

    private static double below(int member) {
        return Math.nextDown((double) member);
    }

    /** The features take turns, since each gate of a running OR waits for the last. */
    private void accumulateMarks() {
        var unfinished = new ArrayList<>(cuts.values());
        for (int rank = 1; !unfinished.isEmpty(); rank++) {
            int done = rank;
            unfinished.removeIf(feature -> feature.count() <= done);
            for (Cuts feature : unfinished) {
                int line = feature.firstLine() + rank;
                gate(line, line, line - 1, ZEROS);
            }
        }
    }

    private void add(UnfoldedTree tree) {
        int leaves = tree.leaves().size();
        IntUnaryOperator rightOf = leaf -> leaf == 0 ? ONES : leaf == leaves ? ZEROS : endOfMarks + leaf;
        for (UnfoldedTree.Split split : tree.splits()) {
            int middle = rightOf.applyAsInt(split.middle());
            int left = test(split.node(), middle);
            gate(middle, rightOf.applyAsInt(split.end()), rightOf.applyAsInt(split.first()), left);
        }
        // Neighbouring pieces share a boundary, since a leaf is told by the two on its sides.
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
                left = gate(spare, left, feature.line(member), feature.line(below(member)));
            }
        } else if (!Double.isNaN(forest.thresholds[node])) {
            int line = feature.line(forest.thresholds[node]);
            left = left == ZEROS ? line : gate(spare, left, line, ZEROS);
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
                rows = gate(plane, rows, rightOf.applyAsInt(from), to <= last ? rightOf.applyAsInt(to) : ZEROS);
            }
            if (rows == ZEROS) {
                gate(plane, ZEROS, ZEROS, ZEROS);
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
                    .add(weightCount * Double.BYTES);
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
        rounds.add(new Circuit.Round(firstGate, gateCount - firstGate, pieces, sums));
        pending.clear();
        firstGate = gateCount;
        pieces = 0;
    }

    /** Adds {@code target = a | (b & ~c)}, and gives the target. */
    private int gate(int target, int a, int b, int c) {
        gates.add(target * TreeLoop.LINE)
                .add(a * TreeLoop.LINE)
                .add(b * TreeLoop.LINE)
                .add(c * TreeLoop.LINE);
        gateCount++;
        return target;
    }
}
