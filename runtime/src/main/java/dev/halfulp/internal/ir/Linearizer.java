package dev.halfulp.internal.ir;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

/**
 * Orders a graph as straight-line code, with the work that only a {@link Node.Rare} exception needs inside a branch.
 *
 * @param <V> where the target keeps a value, such as a register
 */
public abstract class Linearizer<V> {
    /** Emits one node, which is never a {@link Node.Rare}. */
    protected abstract V emit(Node node, List<V> operands);

    /** Emits a branch. The code of the exception is emitted by the call to its supplier. */
    protected abstract V branch(Type type, V condition, V usual, Supplier<V> exception);

    /** Emits a branch with code on both sides. */
    protected V fork(Type type, V condition, Supplier<V> usual, Supplier<V> exception) {
        return branch(type, condition, usual.get(), exception);
    }

    private static List<Node> neededFirst(Node node) {
        return node instanceof Node.Rare rare && rare.rarity() == Node.Rarity.OWN_PATH
                ? List.of(rare.condition())
                : node.commonOperands();
    }

    /**
     * Emits one side of a branch. It gets a copy of the known values, since what it computes is not available
     * afterwards.
     */
    private Supplier<V> side(Node value, IdentityHashMap<Node, V> known) {
        return () -> linearize(List.of(value), new IdentityHashMap<>(known)).getFirst();
    }

    /** Emits everything that the roots need, and gives their values. */
    public final List<V> linearize(List<Node> roots) {
        return linearize(roots, new IdentityHashMap<>());
    }

    private List<V> linearize(List<Node> roots, IdentityHashMap<Node, V> known) {
        for (Node node : Graphs.inOrder(roots, next -> known.containsKey(next) ? List.of() : neededFirst(next))) {
            if (known.containsKey(node)) {
                continue;
            }
            if (node instanceof Node.Rare rare) {
                V condition = known.get(rare.condition());
                known.put(
                        node,
                        rare.rarity() == Node.Rarity.OWN_PATH
                                ? fork(node.type(), condition, side(rare.usual(), known), side(rare.exception(), known))
                                : branch(
                                        node.type(),
                                        condition,
                                        known.get(rare.usual()),
                                        side(rare.exception(), known)));
            } else {
                known.put(node, emit(node, Graphs.valuesOf(node.operands(), known)));
            }
        }
        return Graphs.valuesOf(roots, known);
    }
}
