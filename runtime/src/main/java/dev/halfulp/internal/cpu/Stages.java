package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts a vector loop into several over the same tile. A processor overlaps only as many iterations as its window holds, so
 * a long chain of dependent operations leaves it idle; and a short loop keeps its constants in registers.
 */
final class Stages {
    /** About the cycles of the chain in one loop. */
    private static final int CHAIN = 40;

    private static final int MAX_LIVE = 3;

    /** For each node, the cycles from its start to the end of the whole. */
    private final IdentityHashMap<Node, Integer> heights = new IdentityHashMap<>();

    private final List<Node> nodes;
    private final List<Node> roots;

    private Stages(VectorRoutine source) {
        nodes = source.nodes();
        roots = Stream.concat(source.routine().outputs().stream(), source.unfinished().stream())
                .toList();
        for (Node node : nodes.reversed()) {
            int height = heights.merge(node, latency(node), Integer::sum);
            node.operands().forEach(operand -> heights.merge(operand, height, Math::max));
        }
    }

    /** The values that each loop but the last leaves in memory for those after it. */
    static List<List<Node>> of(VectorRoutine source) {
        return new Stages(source).cuts();
    }

    private List<List<Node>> cuts() {
        int whole = Collections.max(heights.values());
        int loops = (whole + CHAIN / 2) / CHAIN;
        var cuts = new ArrayList<List<Node>>();
        Set<Node> stored = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int k = loops - 1; k > 0; k--) {
            int ideal = whole * k / loops;
            IntStream.rangeClosed(ideal - CHAIN / 3, ideal + CHAIN / 3)
                    .boxed()
                    .filter(height -> live(height).stream().noneMatch(node -> node.type() == Type.BOOL))
                    .min(Comparator.comparingInt(height -> 6 * live(height).size() + Math.abs(height - ideal)))
                    .map(height -> live(height).stream()
                            .filter(node -> !stored.contains(node))
                            .toList())
                    .filter(fresh -> !fresh.isEmpty()
                            && fresh.size() <= MAX_LIVE
                            && stored.size() + fresh.size() <= Frame.SPILLS)
                    .ifPresent(fresh -> {
                        stored.addAll(fresh);
                        cuts.add(fresh);
                    });
        }
        return cuts;
    }

    /** What is computed above a height and needed below it. */
    private List<Node> live(int height) {
        Predicate<Node> above = node -> heights.get(node) > height;
        return Graphs.inOrder(roots, node -> above.test(node) ? List.of() : node.operands()).stream()
                .filter(node -> above.test(node) && !node.operands().isEmpty())
                .toList();
    }

    private static int latency(Node node) {
        if (!(node instanceof Node.Apply apply)) {
            return node instanceof Node.Lookup ? 8 : 0;
        }
        return switch (apply.op()) {
            case BITCAST -> 0;
            case DIV, SQRT -> 13;
            case CONVERT -> 6;
            case ADD, SUB, MUL, FMA -> node.type().isFloat() ? 4 : 1;
            default -> 1;
        };
    }
}
