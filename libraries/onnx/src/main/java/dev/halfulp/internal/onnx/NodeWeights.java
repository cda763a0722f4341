package dev.halfulp.internal.onnx;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.onnx.operators.Weights;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.plan.Constants;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Gives each node of a model in turn its {@link Weights}, while the model loads. */
final class NodeWeights implements Weights {
    private final Contraction.Order order;
    private final Function<String, Term> constants;
    private final Function<Term, HostTensor> evaluator;
    private final Constants device;
    private final Map<List<Object>, Object> made = new HashMap<>();

    /** The names of the current node's inputs. */
    private List<String> inputs;

    /** {@code constants} gives the constant of a name, or null if the name is not a constant. */
    NodeWeights(
            Contraction.Order order,
            Function<String, Term> constants,
            Function<Term, HostTensor> evaluator,
            Constants device) {
        this.order = order;
        this.constants = constants;
        this.evaluator = evaluator;
        this.device = device;
    }

    /**
     * Moves on to a node, and returns a live list of its input names. An input that is later dropped gets an empty name
     * there.
     */
    List<String> begin(List<String> names) {
        inputs = new ArrayList<>(names);
        return inputs;
    }

    @Override
    public Contraction.Order order() {
        return order;
    }

    @Override
    public Optional<Term> find(int position) {
        return Optional.ofNullable(position < inputs.size() ? constants.apply(inputs.get(position)) : null);
    }

    @Override
    public <T> Optional<T> replace(int position, Object form, Class<T> type, Function<Term, T> maker) {
        if (position >= inputs.size()) {
            return Optional.empty();
        }
        Object result = made.computeIfAbsent(
                List.of(inputs.get(position), form, type),
                _ -> find(position).map(maker).orElse(null));
        if (result != null) {
            drop(position);
        }
        return Optional.ofNullable(type.cast(result));
    }

    @Override
    public void drop(int position) {
        if (position < inputs.size()) {
            inputs.set(position, "");
        }
    }

    @Override
    public Term keep(Term constant) {
        return device.keep(evaluator.apply(constant));
    }

    @Override
    public Term code(Term matrix, DataType left, Contraction.Order order) {
        return device.code(evaluator.apply(matrix), left, order);
    }
}
