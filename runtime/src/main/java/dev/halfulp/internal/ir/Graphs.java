package dev.halfulp.internal.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Walks over node graphs. None of them recurses, so a deep graph cannot overflow the stack. */
public final class Graphs {
    private Graphs() {}

    /** Every node that the roots need, each once, operands first. */
    public static List<Node> inOrder(List<Node> roots) {
        return inOrder(roots, Node::operands);
    }

    /** Every node that the roots reach through the given edges, each once, and each after those that it leads to. */
    public static List<Node> inOrder(List<Node> roots, Function<Node, List<Node>> edges) {
        record Visit(Node node, Iterator<Node> pending) {}
        var order = new ArrayList<Node>();
        Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        var stack = new ArrayDeque<Visit>();
        for (Node root : roots) {
            if (seen.add(root)) {
                stack.push(new Visit(root, edges.apply(root).iterator()));
            }
            while (!stack.isEmpty()) {
                Iterator<Node> pending = stack.element().pending();
                if (!pending.hasNext()) {
                    order.add(stack.pop().node());
                    continue;
                }
                Node next = pending.next();
                if (seen.add(next)) {
                    stack.push(new Visit(next, edges.apply(next).iterator()));
                }
            }
        }
        return order;
    }

    /** Rebuilds a graph from the leaves up. The rule sees each node once, with its operands already rewritten. */
    public static List<Node> rewrite(List<Node> roots, UnaryOperator<Node> rule) {
        return rewrite(roots, new IdentityHashMap<>(), rule);
    }

    /**
     * Rebuilds a graph from the leaves up. A node that is a key of {@code done} is replaced by its value, and is not
     * entered.
     */
    public static List<Node> rewrite(List<Node> roots, IdentityHashMap<Node, Node> done, UnaryOperator<Node> rule) {
        for (Node node : inOrder(roots, next -> done.containsKey(next) ? List.of() : next.operands())) {
            if (!done.containsKey(node)) {
                done.put(node, rule.apply(withOperands(node, valuesOf(node.operands(), done))));
            }
        }
        return valuesOf(roots, done);
    }

    /** A copy of a node with other operands. */
    public static Node withOperands(Node node, List<Node> operands) {
        return switch (node) {
            case Node.Constant _, Node.Input _, Node.Scalar _, Node.Variable _ -> node;
            case Node.Apply apply -> new Node.Apply(apply.op(), apply.type(), operands);
            case Node.Lookup lookup -> new Node.Lookup(lookup.table(), lookup.column(), operands.getFirst());
            case Node.Rare rare -> new Node.Rare(rare.rarity(), operands.get(0), operands.get(1), operands.get(2));
            case Node.Foreign foreign -> new Node.Foreign(foreign.function(), operands);
            case Node.Call call -> new Node.Call(call.function(), operands);
        };
    }

    /** What each node maps to. */
    public static <V> List<V> valuesOf(List<Node> nodes, IdentityHashMap<Node, V> values) {
        var result = new ArrayList<V>(nodes.size());
        for (Node node : nodes) {
            result.add(values.get(node));
        }
        return Collections.unmodifiableList(result);
    }

    /** Whether two references are to the same node. Nodes are compared by identity. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean same(Node a, Node b) {
        return a == b;
    }
}
