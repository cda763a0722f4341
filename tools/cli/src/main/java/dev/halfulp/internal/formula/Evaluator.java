package dev.halfulp.internal.formula;

import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.Precision;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.formats.ArraySource;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.SizeException;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Builds a formula's tensor graph, and runs it on a device.
 *
 * <p>A reduction of all elements is a double, and so is arithmetic on such reductions and numbers alone. The result rounds
 * once where it meets an array.
 */
public final class Evaluator {
    /** A part that is deeper is computed at once, so that the whole stays within the limit of an expression. */
    private static final int DEEPEST_PART = 256;

    private final DataType type;
    private final Form form;
    private Contraction.Order order = Contraction.Order.CHAINS;
    private final HostArrays arrays;
    private final Map<String, Term> leaves = new HashMap<>();
    private final Map<String, String> numbers;
    private final RangeWatch range;

    /** Takes the arrays, which all have the given type, and the text of the numbers that names stand for. */
    public Evaluator(
            Device device,
            DType dtype,
            Accuracy accuracy,
            Map<String, ? extends ArraySource> named,
            Map<String, String> numbers,
            Consumer<String> notes) {
        this.type = HostArrays.typeOf(dtype);
        this.form = Internals.form(accuracy);

        this.numbers = numbers;
        arrays = new HostArrays(device);
        named.forEach((name, array) -> leaves.put(name, arrays.add(array)));
        range = new RangeWatch("the expression", notes);
    }

    /** Sets the precision of products of matrices, and gives this evaluator. */
    public Evaluator in(Precision precision) {
        order = PublicFunctions.order(precision);
        return this;
    }

    /** A large result is computed as it is written, and so needs the device and the arrays' files until then. */
    public ArrayWriter evaluate(Formula formula) {
        Operand result = resolve(formula);
        boolean integers =
                formula instanceof Formula.Reduce reduce && reduce.reduction().givesIndex();
        if (result instanceof Operand.Array array) {
            var slabs = new Slabs(arrays, array.term());
            if (slabs.suit()) {
                return new ArrayWriter(
                        HostArrays.shapeOf(array.term()), HostArrays.dtypeOf(array.type()), integers, slabs.each());
            }
        }
        return new ArrayWriter(compute(result), integers);
    }

    /** Computes the whole result at once. */
    public NdArray compute(Formula formula) {
        return compute(resolve(formula));
    }

    private NdArray compute(Operand result) {
        return result instanceof Operand.Total total
                ? NdArray.scalar(DType.F64, total.value())
                : arrays.compute(alone(result));
    }

    /** Hands a formula of two dimensions to some work, as an expression that is still to be computed. */
    public <T> T withMatrix(Formula formula, Function<Expr, T> work) {
        return arrays.withExpressions(List.of(resolve(formula).in(type)), matrix -> work.apply(matrix.getFirst()));
    }

    /** The term of an operand that meets nothing else. */
    private Term alone(Operand operand) {
        return operand.in(operand instanceof Operand.Total ? DataType.F64 : type);
    }

    /** Looks up the names, and runs the reductions of all elements. */
    private Operand resolve(Formula formula) {
        var arguments = new ArrayList<Operand>();
        for (Formula argument : formula.arguments()) {
            arguments.add(resolve(argument));
        }
        return switch (formula) {
            case Formula.Numeral(String text) -> numeral(text);
            case Formula.Name(String name) ->
                leaves.containsKey(name) ? new Operand.Array(leaves.get(name)) : numeral(numbers.get(name));
            case Formula.Reduce reduce ->
                reduce.isProduct()
                        ? product(reduce, alone(arguments.getFirst()), alone(arguments.getLast()))
                        : reduce(reduce, typed(arguments), reduce.axis());
            case Formula.Transpose _ ->
                arguments.getFirst() instanceof Operand.Array(Term x) ? transpose(x) : arguments.getFirst();
            case Formula.Softmax softmax -> softmax(alone(arguments.getFirst()), softmax.axis());
            case Formula.Call call -> call(call.function(), arguments);
        };
    }

    private Operand numeral(String text) {
        return new Operand.Numerals(
                context -> Term.argument(context, range.parse(text, HostArrays.dtypeOf(context), 0)));
    }

    private Operand call(Elementwise function, List<Operand> arguments) {
        Function<DataType, Term> maker = context -> function.body().apply(in(context, arguments), form);
        DataType own = function.castsTo().map(HostArrays::typeOf).orElse(firstType(function.values(arguments)));
        own = own != null ? own : firstType(arguments);
        if (own != null) {
            return new Operand.Array(maker.apply(own));
        }
        for (Operand argument : arguments) {
            if (argument instanceof Operand.Total) {
                return new Operand.Total(
                        arrays.compute(maker.apply(DataType.F64)).get(0));
            }
        }
        return new Operand.Numerals(maker);
    }

    private static DataType firstType(List<Operand> operands) {
        for (Operand operand : operands) {
            if (operand.type() != null) {
                return operand.type();
            }
        }
        return null;
    }

    /** The terms of some operands where they meet a type, once it is known that they broadcast. */
    private static Term[] in(DataType context, List<Operand> operands) {
        var terms = new Term[operands.size()];
        for (int k = 0; k < terms.length; k++) {
            terms[k] = operands.get(k).in(context);
            for (int earlier = 0; earlier < k; earlier++) {
                requireBroadcast(terms[earlier], terms[k]);
            }
        }
        return terms;
    }

    private static void requireBroadcast(Term a, Term b) {
        try {
            Shapes.broadcast(a, b);
        } catch (SizeException e) {
            throw new IllegalArgumentException(
                    "lengths differ: shapes " + describe(a) + " and " + describe(b) + " do not broadcast", e);
        }
    }

    private static String describe(Term term) {
        return NdArray.describe(HostArrays.shapeOf(term));
    }

    private Term[] typed(List<Operand> arguments) {
        DataType own = firstType(arguments);
        return own != null
                ? in(own, arguments)
                : arguments.stream().map(this::alone).toArray(Term[]::new);
    }

    private Operand reduce(Formula.Reduce reduce, Term[] given, OptionalInt axis) {
        long[] shape = Shapes.broadcast(given);
        var terms = new ArrayList<Term>();
        for (Term term : given) {
            terms.add(Moves.expand(term, shape));
        }
        int position = axis.isPresent() ? position(axis.getAsInt(), terms.getFirst()) : 0;
        if (axis.isEmpty() || shape.length < 2) {
            return new Operand.Total(arrays.withExpressions(terms, reduce.reduction()::ofAll));
        }
        Term totals = reduce.reduction().along(position, terms);
        return part(reduce.keepsAxis() ? totals : Moves.reshape(totals, Shapes.splice(shape, position, position + 1)));
    }

    private Operand part(Term term) {
        return new Operand.Array(term.depth > DEEPEST_PART ? arrays.add(arrays.compute(term)) : term);
    }

    /** The position of an axis that may be counted from the end. */
    private static int position(int axis, Term x) {
        if (axis < -x.rank() || axis >= x.rank()) {
            throw new IllegalArgumentException("shape " + describe(x) + " has no axis " + axis);
        }
        return Math.floorMod(axis, x.rank());
    }

    private Operand softmax(Term x, OptionalInt axis) {
        return part(
                axis.isPresent()
                        ? Activations.softmax(x, position(axis.getAsInt(), x))
                        : Moves.reshape(Activations.softmax(Moves.reshape(x, x.length), 0), x.shape));
    }

    /** As NumPy's {@code @}. A product with a vector is a dot product along the side that the two share. */
    private Operand product(Formula.Reduce dot, Term left, Term right) {
        if (left.rank() == 0
                || right.rank() == 0
                || right.rank() > 2
                || left.shape[left.rank() - 1] != right.shape[0]) {
            throw new IllegalArgumentException("cannot multiply shapes " + describe(left) + " and " + describe(right)
                    + ": @ and dot take vectors or matrices, the first with as many columns as the second has rows");
        } else if (right.rank() == 1) {
            return reduce(dot, new Term[] {left, right}, OptionalInt.of(-1));
        } else if (left.rank() == 1) {
            return reduce(dot, new Term[] {Moves.reshape(left, left.length, 1), right}, OptionalInt.of(0));
        }
        return part(Arithmetic.cast(Products.multiply(left, right, order), left.type));
    }

    private static Operand transpose(Term x) {
        var order = new int[x.rank()];
        Arrays.setAll(order, axis -> order.length - 1 - axis);
        return new Operand.Array(Moves.transpose(x, order));
    }
}
