package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.ir.Interpreter;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Layout;
import java.util.ArrayList;
import java.util.List;

/** Computes terms on the host: strings, and the small constants that shapes are made of. */
public final class HostEvaluation {
    private HostEvaluation() {}

    /** The elements of a term that is {@link Term#isOnHost} or elementwise, from those of its operands. */
    public static HostTensor compute(Term term, List<HostTensor> operands) {
        Definition definition = term.definition;
        if (definition instanceof Definition.Known known) {
            return known.tensor();
        } else if (term.length == 0) {
            return HostTensor.blank(term.type, term.shape);
        } else if (definition instanceof Definition.Scalar scalar) {
            return HostTensor.ofBits(term.type, term.shape, new long[] {scalar.bits()});
        } else if (definition instanceof Definition.Range) {
            var positions = new int[(int) term.length];
            for (int k = 0; k < positions.length; k++) {
                positions[k] = k;
            }
            return HostTensor.vector(DataType.INT32, positions);
        } else if (definition instanceof Definition.OnHost onHost) {
            return onHost.function().apply(operands).reshape(term.shape);
        } else if (definition instanceof Definition.View view) {
            return term.isWhole() ? operands.getFirst().reshape(term.shape) : view(operands.getFirst(), view.layout());
        } else if (definition instanceof Definition.Gathered gathered) {
            long[] positions = gathered.layout().positions();
            long[] offsets = broadcast(operands.getLast(), term.shape).longs();
            for (int k = 0; k < positions.length; k++) {
                positions[k] += offsets[k];
            }
            return operands.getFirst().take(positions, term.shape);
        } else if (definition instanceof Definition.Joined joined) {
            return HostTensor.join(term.shape, joined.axis(), operands);
        }
        return elementwise(term, (Definition.Elementwise) definition, operands);
    }

    private static HostTensor view(HostTensor source, Layout layout) {
        long[] positions = layout.positions();
        for (int k = 0; layout.isMasked() && k < positions.length; k++) {
            positions[k] = layout.holds(k) ? positions[k] : -1;
        }
        return source.take(positions, layout.shape);
    }

    private static HostTensor broadcast(HostTensor tensor, long[] shape) {
        return view(tensor, Layout.dense(0, tensor.shape()).expand(shape));
    }

    private static HostTensor elementwise(Term term, Definition.Elementwise operation, List<HostTensor> operands) {
        if (operation.operator() == Operator.COPY) {
            if (operation.check() != null) {
                operation.check().accept(operands.getFirst());
            }
            return operands.getFirst();
        }
        var types = new ArrayList<Type>();
        var inputs = new ArrayList<Node>();
        var values = new ArrayList<HostTensor>();
        for (HostTensor operand : operands) {
            inputs.add(new Node.Input(operand.type().storage(), types.size()));
            types.add(operand.type().storage());
            values.add(broadcast(operand, term.shape));
        }
        Node result = Operator.stored(Operator.lower(operation, term.type, inputs));
        var interpreter = new Interpreter(new Routine(types, List.of(), List.of(result)));
        var bits = new long[(int) term.length];
        for (int k = 0; k < bits.length; k++) {
            int element = k;
            interpreter.evaluate(slot -> values.get(slot).bits(element), null);
            bits[k] = interpreter.output(0);
        }
        return HostTensor.ofBits(term.type, term.shape, bits);
    }
}
