package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.ir.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * List scheduling. A processor holds only about a hundred instructions that wait for operands, so it overlaps two chains only if
 * they are mixed in the code.
 */
final class CriticalPath implements Comparator<Node> {
    /** For each node, the cycles from its start to the end of the longest chain that needs it. */
    private final IdentityHashMap<Node, Integer> heights = new IdentityHashMap<>();

    private CriticalPath() {}

    /** Takes nodes with operands first, and gives them so too, each as late as the longest chain allows. */
    static List<Node> order(List<Node> nodes) {
        var path = new CriticalPath();
        for (Node node : nodes.reversed()) {
            int height = path.heights.getOrDefault(node, 0) + latency(node);
            path.heights.put(node, height);
            for (Node operand : node.commonOperands()) {
                path.heights.put(operand, Math.max(height, path.heights.getOrDefault(operand, 0)));
            }
        }
        var ordered = new ArrayList<>(nodes);
        ordered.sort(path);
        return ordered;
    }

    /** The most values other than constants that are alive at once, when nodes are computed in an order. */
    static int pressure(List<Node> order) {
        Set<Node> alive = Collections.newSetFromMap(new IdentityHashMap<>());
        int most = 0;
        for (Node node : order.reversed()) {
            alive.remove(node);
            for (Node operand : node.commonOperands()) {
                if (!(operand instanceof Node.Constant)) {
                    alive.add(operand);
                }
            }
            most = Math.max(most, alive.size());
        }
        return most;
    }

    @Override
    public int compare(Node one, Node other) {
        return heights.get(other) - heights.get(one);
    }

    /** Roughly that of recent processors. */
    private static int latency(Node node) {
        if (node instanceof Node.Apply apply) {
            return switch (apply.op()) {
                case BITCAST -> 0;
                case MUL, FMA, CONVERT -> 4;
                case DIV, SQRT -> 14;
                default -> 2;
            };
        }
        return node instanceof Node.Lookup ? 8 : 0;
    }
}
