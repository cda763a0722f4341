package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A recurrent layer. All its steps are laid out in the graph, and one product takes in the inputs of them all. */
final class Recurrence implements Lowering {
    static final int MAX_STEPS = 1 << 14;

    private static final int INPUT_WEIGHTS = 1;
    private static final int STATE_WEIGHTS = 2;
    private static final int BIASES = 3;
    private static final int LENGTHS = 4;
    private static final int FIRST_STATE = 5;

    /** The functions that may be named, with how many of alpha and beta each takes. */
    private static final Map<String, Integer> FUNCTIONS = Map.of(
            "Sigmoid",
            0,
            "Tanh",
            0,
            "Relu",
            0,
            "Softsign",
            0,
            "Softplus",
            0,
            "LeakyRelu",
            1,
            "Elu",
            1,
            "HardSigmoid",
            2);

    /** Computes the state after a step from the state before it. The first part of a state is the step's output. */
    interface Cell {
        List<Term> next(int step, List<Term> state);
    }

    private final List<Integer> groups;
    private final int gateCount;
    private final int stateCount;
    private final Function<Layer, Cell> cells;
    private final String direction;
    private final int directions;
    private final boolean isBatchFirst;
    private final long hiddenSize;
    private final Optional<Double> clip;

    /** The activations of the first direction, and then those of the second. */
    private final List<Lowering> functions = new ArrayList<>();

    /**
     * @param groups the gates that each of a step's products is for
     * @param usual the names of the functions that a node has unless it names its own
     */
    Recurrence(Node node, List<Integer> groups, int stateCount, List<String> usual, Function<Layer, Cell> cells) {
        this.groups = groups;
        gateCount = groups.stream().mapToInt(Integer::intValue).sum();
        this.stateCount = stateCount;
        this.cells = cells;
        direction = node.choice("direction", "forward", "reverse", "bidirectional");
        directions = direction.equals("bidirectional") ? 2 : 1;
        isBatchFirst = node.flag("layout", false);
        hiddenSize = node.integer("hidden_size", -1);
        clip = node.find("clip").map(_ -> node.number("clip", 0));
        List<String> names = node.find("activations")
                .map(given -> List.of(given.strings()))
                .orElse(Collections.nCopies(directions, usual).stream()
                        .flatMap(List::stream)
                        .toList());
        if (names.size() != directions * usual.size()) {
            throw new IllegalArgumentException("it needs " + directions * usual.size() + " activations, not " + names);
        }
        PrimitiveIterator.OfDouble alphas = numbers(node, "activation_alpha");
        PrimitiveIterator.OfDouble betas = numbers(node, "activation_beta");
        for (String name : names) {
            FUNCTIONS.keySet().stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .flatMap(known -> function(known, alphas, betas))
                    .ifPresentOrElse(functions::add, () -> node.refuse("the activation " + name));
        }
    }

    private static PrimitiveIterator.OfDouble numbers(Node node, String attribute) {
        return DoubleStream.of(node.find(attribute).map(HostTensor::doubles).orElse(new double[0]))
                .iterator();
    }

    private static Optional<Lowering> function(
            String name, PrimitiveIterator.OfDouble alphas, PrimitiveIterator.OfDouble betas) {
        var attributes = new HashMap<String, HostTensor>();
        if (FUNCTIONS.get(name) > 0 && alphas.hasNext()) {
            attributes.put("alpha", HostTensor.ofDoubles(DataType.F32, new long[0], alphas.nextDouble()));
        }
        if (FUNCTIONS.get(name) > 1 && betas.hasNext()) {
            attributes.put("beta", HostTensor.ofDoubles(DataType.F32, new long[0], betas.nextDouble()));
        }
        return Operators.read(Node.of("", name, attributes, List.of("x"), "y"));
    }

    /** The right factors of a step's products: those of the first direction, and then those of the second. */
    private record StateWeights(long hidden, List<Term> factors) {}

    private StateWeights stateWeights(Term all, UnaryOperator<Term> store) {
        long hidden = hiddenSize < 0 ? all.columns() : hiddenSize;
        requireShape(STATE_WEIGHTS, all, directions, gateCount * hidden, hidden);
        var factors = new ArrayList<Term>();
        for (int side = 0; side < directions; side++) {
            long first = 0;
            for (int count : groups) {
                Term own = Moves.slice(Moves.at(all, 0, side), 0, first * hidden, count * hidden, 1);
                factors.add(store.apply(cast(Moves.moveAxis(own, 0, 1), all.type.arithmetic())));
                first += count;
            }
        }
        return new StateWeights(hidden, factors);
    }

    private static void requireShape(int position, Term given, long... shape) {
        if (!Arrays.equals(given.shape, shape)) {
            throw new IllegalArgumentException(
                    "input " + position + " must have the shape " + Arrays.toString(shape) + ", but is " + given);
        }
    }

    /** Every step reads the state's weights, so they are transposed once, and under fixed16 coded once. */
    @Override
    public Lowering withWeights(Weights weights) {
        UnaryOperator<Term> store = factor ->
                weights.order() == Contraction.Order.FIXED16 && factor.length > 1 && Products.suitsFixed16(factor)
                        ? weights.code(factor, factor.type, weights.order())
                        : factor.length > 1 ? weights.keep(factor) : factor;
        return weights.replace(
                        STATE_WEIGHTS,
                        List.of(groups, directions, hiddenSize),
                        StateWeights.class,
                        all -> stateWeights(all, store))
                .<Lowering>map(kept -> in -> apply(in, kept))
                .orElse(this);
    }

    @Override
    public List<Term> apply(Inputs in) {
        return apply(in, stateWeights(in.get(STATE_WEIGHTS), factor -> factor));
    }

    private List<Term> apply(Inputs in, StateWeights weights) {
        Term given = in.get(0);
        if (given.rank() != 3 || !given.type.isFloat()) {
            throw new IllegalArgumentException("it needs floating-point values with three axes, not " + given);
        }
        Term x = isBatchFirst ? Moves.moveAxis(given, 0, 1) : given;
        if (x.shape[0] > MAX_STEPS) {
            throw new IllegalArgumentException("it may take at most " + MAX_STEPS + " steps, not " + x.shape[0]);
        }
        var ofDirections = new ArrayList<List<Term>>();
        for (int side = 0; side < directions; side++) {
            ofDirections.add(new Layer(in, x, side, weights).run());
        }
        var results = new ArrayList<Term>();
        for (int k = 0; k <= stateCount; k++) {
            int output = k;
            Term result = Moves.stack(
                    ofDirections.stream().map(all -> all.get(output)).toList(), k == 0 ? 1 : 0);
            results.add(cast(isBatchFirst ? Moves.moveAxis(result, result.rank() - 2, 0) : result, given.type));
        }
        return results;
    }

    /** One direction of the layer, in the type that it computes in. */
    final class Layer {
        private final Inputs in;
        private final Term x;
        private final int side;
        private final DataType type;
        private final int steps;
        private final long batch;
        private final long hidden;
        private final StateWeights stateWeights;

        private Layer(Inputs in, Term x, int side, StateWeights stateWeights) {
            this.in = in;
            this.x = x;
            this.side = side;
            type = x.type.arithmetic();
            steps = (int) x.shape[0];
            batch = x.shape[1];
            hidden = stateWeights.hidden;
            this.stateWeights = stateWeights;
        }

        /**
         * This direction's slice of an input, which must have {@code shape} with the directions inserted at
         * {@code axis}.
         */
        private Term own(int position, int axis, long... shape) {
            Term all = in.get(position);
            x.requireTypeOf(all);
            requireShape(position, all, Shapes.splice(shape, axis, axis, directions));
            return Moves.at(all, axis, side);
        }

        /** This direction's slice of an optional input that has {@code count} values for each hidden unit. */
        Optional<Term> vectors(int position, int count) {
            return in.has(position) ? Optional.of(cast(own(position, 0, count * hidden), type)) : Optional.empty();
        }

        /** Part 0 is the bias of the inputs, and part 1 that of the state. */
        Term bias(int part) {
            return vectors(BIASES, 2 * gateCount)
                    .map(both -> gates(both, part * gateCount, gateCount))
                    .orElseGet(() -> Moves.expand(Term.scalar(type, 0), gateCount * hidden));
        }

        Term bothBiases() {
            return add(bias(0), bias(1));
        }

        /** For each step, its inputs times their weights, plus a bias. */
        IntFunction<Term> projections(Term bias) {
            Term weights = Moves.moveAxis(own(INPUT_WEIGHTS, 0, gateCount * hidden, x.columns()), 0, 1);
            Term all = add(Products.multiply(Moves.reshape(x, steps * batch, x.columns()), weights), bias);
            return step -> Moves.slice(all, 0, step * batch, batch, 1);
        }

        /** A state times the weights of one of the groups of gates. */
        Term recur(Term state, int group) {
            return Products.multiply(state, stateWeights.factors.get(side * groups.size() + group));
        }

        /** The columns of some gates. */
        Term gates(Term all, int first, int count) {
            return Moves.slice(all, all.rank() - 1, first * hidden, count * hidden, 1);
        }

        UnaryOperator<Term> function(int index) {
            Lowering function = functions.get(side * functions.size() / directions + index);
            return value -> function.apply(in.with(List.of(value))).getFirst();
        }

        /** Clips a gate's sum, and applies one of the functions. */
        Term activate(int index, Term sum) {
            return function(index)
                    .apply(clip.map(most -> Arithmetic.min(Arithmetic.max(sum, like(sum, -most)), like(sum, most)))
                            .orElse(sum));
        }

        /**
         * The outputs of all steps, and then each part of the last state. A row keeps its state at the steps beyond its
         * length.
         */
        private List<Term> run() {
            Cell cell = cells.apply(this);
            Term zero = Term.scalar(type, 0);
            List<Term> state = IntStream.range(FIRST_STATE, FIRST_STATE + stateCount)
                    .mapToObj(position -> in.has(position)
                            ? cast(own(position, isBatchFirst ? 1 : 0, batch, hidden), type)
                            : Moves.expand(zero, batch, hidden))
                    .toList();
            Term lengths = in.has(LENGTHS)
                    ? Moves.reshape(Arithmetic.checked(in.get(LENGTHS), this::requireLengths), batch, 1)
                    : null;
            var outputs = new Term[steps];
            for (int k = 0; k < steps; k++) {
                int step = side == 1 || direction.equals("reverse") ? steps - 1 - k : k;
                var next = new ArrayList<>(cell.next(step, state));
                outputs[step] = next.getFirst();
                if (lengths != null) {
                    Term goesOn = Arithmetic.less(like(lengths, step), lengths);
                    outputs[step] = Arithmetic.where(goesOn, outputs[step], zero);
                    for (int part = 0; part < stateCount; part++) {
                        next.set(part, Arithmetic.where(goesOn, next.get(part), state.get(part)));
                    }
                }
                state = next;
            }
            var results = new ArrayList<>(state);
            results.addFirst(steps == 0 ? Moves.expand(zero, 0, batch, hidden) : Moves.stack(List.of(outputs), 0));
            return results;
        }

        private void requireLengths(HostTensor lengths) {
            for (long length : lengths.longs()) {
                if (length < 0 || length > steps) {
                    throw new IllegalArgumentException(
                            "a sequence of " + steps + " steps cannot have the length " + length);
                }
            }
        }
    }
}
