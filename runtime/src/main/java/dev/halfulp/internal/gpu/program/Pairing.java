package dev.halfulp.internal.gpu.program;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Computes a routine for several elements, two to an instruction where the target can. */
public final class Pairing {
    private Pairing() {}

    /** The outputs for each element's inputs. */
    public static List<List<Node>> compute(
            ProgramBuilder code, Routine routine, List<List<Node>> elements, List<Node> scalars) {
        List<Node> nodes = Graphs.inOrder(routine.outputs());
        if (elements.size() % 2 != 0 || nodes.stream().noneMatch(code.dialect::pairs)) {
            return elements.stream()
                    .map(inputs -> code.compute(routine.bind(inputs, scalars)))
                    .toList();
        }
        var results = new ArrayList<List<Node>>();
        for (int first = 0; first < elements.size(); first += 2) {
            List<List<Node>> pair = elements.subList(first, first + 2);
            var values = new IdentityHashMap<Node, List<Node>>();
            for (Node node : nodes) {
                values.put(node, compute(code, node, Graphs.valuesOf(node.operands(), values), pair, scalars));
            }
            List<List<Node>> outputs = Graphs.valuesOf(routine.outputs(), values);
            results.add(side(outputs, 0));
            results.add(side(outputs, 1));
        }
        return results;
    }

    private static List<Node> compute(
            ProgramBuilder code, Node node, List<List<Node>> operands, List<List<Node>> inputs, List<Node> scalars) {
        if (node instanceof Node.Input input) {
            return side(inputs, input.slot());
        } else if (node instanceof Node.Scalar scalar) {
            return Collections.nCopies(2, scalars.get(scalar.slot()));
        } else if (code.dialect.pairs(node)) {
            return code.paired(((Node.Apply) node).op(), operands);
        }
        return Stream.of(0, 1)
                .map(k -> code.compute(Graphs.withOperands(node, side(operands, k))))
                .toList();
    }

    private static List<Node> side(List<List<Node>> lists, int index) {
        return lists.stream().map(list -> list.get(index)).toList();
    }
}
