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

    /** Emits everything that the roots need, and gives their values. */
    public final List<V> linearize(List<Node> roots) {
        return linearize(roots, new IdentityHashMap<>());
    }

    private List<V> linearize(List<Node> roots, IdentityHashMap<Node, V> known) {
        for (Node node : Graphs.inOrder(roots, next -> known.containsKey(next) ? List.of() : next.commonOperands())) {
            if (known.containsKey(node)) {
                continue;
            }
            if (node instanceof Node.Rare rare) {
                // What the branch computes is not there after it, hence the copy.
                Supplier<V> exception = () -> linearize(List.of(rare.exception()), new IdentityHashMap<>(known))
                        .getFirst();
                known.put(node, branch(node.type(), known.get(rare.condition()), known.get(rare.usual()), exception));
            } else {
                known.put(node, emit(node, Graphs.valuesOf(node.operands(), known)));
            }
        }
        return Graphs.valuesOf(roots, known);
    }
}
