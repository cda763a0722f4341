package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one thread of a {@link RowSchedule} knows: each node once for each of its elements, or once for the row if it is the same all along it. */
final class RowValues {
    private final KernelOperands operands;
    private final ProgramBuilder code;
    private final List<Access> access;
    private final List<List<Variable>> inputs = new ArrayList<>();
    private final List<Node> totals = new ArrayList<>();
    private final IdentityHashMap<Node, Node> ofRow = new IdentityHashMap<>();
    private final List<IdentityHashMap<Node, Node>> ofElements;

    RowValues(KernelOperands operands, List<Access> access, int elements) {
        this.operands = operands;
        this.code = operands.code;
        this.access = access;
        this.ofElements = Stream.generate(() -> new IdentityHashMap<Node, Node>())
                .limit(elements)
                .toList();
    }

    /** Reads the inputs of this thread's next element, or zeros if the row has no such element. */
    void load(Node present, KernelOperands.Position position) {
        List<Variable> targets = operands.inputTypes().stream()
                .map(type -> code.variable(Node.constant(type, 0)))
                .toList();
        code.when(present, () -> {
            List<Node> loaded = operands.load(position, 1).getFirst();
            IntStream.range(0, targets.size()).forEach(k -> code.set(targets.get(k), loaded.get(k)));
        });
        inputs.add(targets);
    }

    void addTotal(Node total) {
        totals.add(total);
    }

    /** Computes some nodes for an element, as far as they are not known. */
    List<Node> of(int element, List<Node> roots) {
        IdentityHashMap<Node, Node> own = ofElements.get(element);
        UnaryOperator<Node> known = node -> ofRow.getOrDefault(node, own.get(node));
        for (Node node : Graphs.inOrder(roots)) {
            if (known.apply(node) == null) {
                boolean sameAlongRow = node instanceof Node.Input input
                        ? access.get(input.slot()).isPerRow()
                        : node.operands().stream().allMatch(ofRow::containsKey);
                (sameAlongRow ? ofRow : own)
                        .put(
                                node,
                                switch (node) {
                                    case Node.Input input -> inputs.get(element).get(input.slot());
                                    case Node.Scalar scalar -> operands.scalars.get(scalar.slot());
                                    case Variable total -> totals.get(total.id());
                                    default ->
                                        code.compute(Graphs.withOperands(
                                                node,
                                                node.operands().stream()
                                                        .map(known)
                                                        .toList()));
                                });
            }
        }
        return roots.stream().map(known).toList();
    }
}
