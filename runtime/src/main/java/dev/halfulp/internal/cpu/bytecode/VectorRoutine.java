package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Rarity;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A routine with no branch in it, for SIMD lanes.
 *
 * @param unfinished the conditions under which a lane's outputs are wrong, and scalar code must redo it
 */
record VectorRoutine(Routine routine, List<Node> unfinished) {
    /**
     * Takes a routine with no calls and no operation on halves.
     *
     * @param specialInputs whether to compute special inputs in the lanes too, which costs every element something. Those that need
     *     a wider type than the rest stay out: a loop with vectors of two sizes soon outgrows what the JIT will inline
     */
    static VectorRoutine of(Routine source, boolean specialInputs) {
        var conditions = new ArrayList<Node>();
        int widest = widestOnCommonPath(source.outputs());
        Routine flat = source.rewrite(node -> {
            if (!(node instanceof Node.Rare rare)) {
                return node;
            }
            return specialInputs
                            && rare.rarity() == Rarity.SPECIAL_INPUT
                            && widestOnCommonPath(List.of(rare.exception())) <= widest
                    ? rare.condition().select(rare.exception(), rare.usual())
                    : rare;
        });
        // Exceptions are dropped whole, so that a rare node inside one leaves no condition behind.
        var replaced = new IdentityHashMap<Node, Node>();
        Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Node node : Graphs.inOrder(flat.outputs(), Node::commonOperands)) {
            if (node instanceof Node.Rare rare) {
                replaced.put(node, replaced.get(rare.usual()));
                if (seen.add(rare.condition())) {
                    conditions.add(replaced.get(rare.condition()));
                }
            } else {
                replaced.put(node, Graphs.withOperands(node, Graphs.valuesOf(node.operands(), replaced)));
            }
        }
        return new VectorRoutine(flat.withOutputs(Graphs.valuesOf(flat.outputs(), replaced)), conditions);
    }

    private static int widestOnCommonPath(List<Node> roots) {
        int widest = Integer.BYTES;
        for (Node node : Graphs.inOrder(roots, Node::commonOperands)) {
            widest = Math.max(widest, node.type().bytes());
        }
        return widest;
    }

    /** The outputs, then those conditions. */
    List<Node> roots() {
        return Stream.concat(routine.outputs().stream(), unfinished.stream()).toList();
    }

    /** Every node, operands first. */
    List<Node> nodes() {
        return Graphs.inOrder(roots());
    }

    /** The lanes in a register of the given width, or 0 if the API has no species for one of the types. */
    int lanes(int vectorBits) {
        int widest = Integer.BYTES;
        int narrowest = Long.BYTES;
        for (Node node : nodes()) {
            if (node.type() != Type.BOOL) {
                widest = Math.max(widest, node.type().bytes());
                narrowest = Math.min(narrowest, node.type().bytes());
            }
        }
        int lanes = vectorBits / Byte.SIZE / widest;
        return lanes * narrowest >= Long.BYTES ? lanes : 0;
    }
}
