package dev.halfulp.internal.gpu.program;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Gives special inputs their own copy of a function. A function that adjusts its argument first and its result last has
 * two short branches, which a GPU's compiler would predicate, so that every input paid for them.
 */
final class SpecialPaths {
    private SpecialPaths() {}

    /** An equivalent function, with one branch in place of all those that share a condition. */
    static Routine separate(Routine function) {
        Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Node node : Graphs.inOrder(function.outputs(), Node::commonOperands)) {
            if (node instanceof Node.Rare rare
                    && rare.rarity() == Node.Rarity.SPECIAL_INPUT
                    && !seen.add(rare.condition())) {
                Node condition = rare.condition();
                Node either = condition.rare(
                        Node.Rarity.OWN_PATH,
                        assuming(function, condition, true),
                        assuming(function, condition, false));
                return function.withOutputs(List.of(either));
            }
        }
        return function;
    }

    private static Node assuming(Routine function, Node condition, boolean holds) {
        var kept = new IdentityHashMap<Node, Node>();
        Graphs.inOrder(List.of(condition)).forEach(node -> kept.put(node, node));
        return Graphs.rewrite(
                        function.outputs(),
                        kept,
                        node -> node instanceof Node.Rare rare && Graphs.same(rare.condition(), condition)
                                ? holds ? rare.exception() : rare.usual()
                                : node)
                .getFirst();
    }
}
