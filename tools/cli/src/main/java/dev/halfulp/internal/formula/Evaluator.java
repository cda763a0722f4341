package dev.halfulp.internal.formula;

import dev.halfulp.Accuracy;
import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.Matrix;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.files.ArrayWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs a formula on a device. Everything between two reductions is one kernel.
 *
 * <p>A reduction of all elements is a double, and so is arithmetic on such reductions and numbers alone. The result rounds
 * once where it meets an array.
 */
public final class Evaluator {
    private final Device device;
    private final DType dtype;
    private final Accuracy accuracy;
    private final Map<String, NdArray> arrays;
    private final Map<String, String> numbers;
    private final RangeWatch range;

    /** Takes the arrays, which all have the given type, and the text of the numbers that names stand for. */
    public Evaluator(
            Device device,
            DType dtype,
            Accuracy accuracy,
            Map<String, NdArray> arrays,
            Map<String, String> numbers,
            Consumer<String> notes) {
        this.device = device;
        this.dtype = dtype;
        this.accuracy = accuracy;
        this.arrays = arrays;
        this.numbers = numbers;
        this.range = new RangeWatch("the expression", notes);
    }

    /** A large result is computed as it is written, and so needs the device until then. */
    public ArrayWriter evaluate(Formula formula) {
        Term term = resolve(formula);
        boolean integers =
                formula instanceof Formula.Reduce reduce && reduce.reduction().givesIndex();
        return Slabs.suit(term)
                ? new ArrayWriter(term.shape(), term.dtype(), integers, Slabs.of(term, term.dtype(), this::computeInto))
                : new ArrayWriter(compute(term), integers);
    }

    /** Computes the whole result at once. */
    public NdArray compute(Formula formula) {
        return compute(resolve(formula));
    }

    /** Hands a formula of two dimensions to some work, as an expression that is still to be computed. */
    public <T> T withMatrix(Formula formula, Function<Expr, T> work) {
        Term term = resolve(formula);
        try (var kernel = new FusedKernel(device, accuracy, term.shape(), 1)) {
            return work.apply(kernel.build(term, dtype));
        }
    }

    /** Looks up the names, and runs the reductions. */
    private Term resolve(Formula formula) {
        var arguments = new ArrayList<Term>();
        for (Formula argument : formula.arguments()) {
            arguments.add(resolve(argument));
        }
        return switch (formula) {
            case Formula.Numeral(String text) -> new Term.Numeral(text, range);
            case Formula.Name(String name) ->
                arrays.containsKey(name)
                        ? new Term.Array(arrays.get(name))
                        : new Term.Numeral(numbers.get(name), range);
            case Formula.Reduce reduce ->
                reduce.isProduct()
                        ? product(reduce, arguments.getFirst(), arguments.getLast())
                        : reduce(reduce, arguments, reduce.axis());
            case Formula.Transpose _ -> transpose(arguments.getFirst());
            case Formula.Softmax softmax -> new Term.Array(softmax(compute(arguments.getFirst()), softmax.axis()));
            case Formula.Call call -> {
                Term term = Term.Call.of(call.function(), arguments);
                boolean ofReductions =
                        term.dtype() == null && arguments.stream().anyMatch(Term.Reduced.class::isInstance);
                yield ofReductions ? new Term.Reduced(compute(term, DType.F64).get(0)) : term;
            }
        };
    }

    private NdArray compute(Term term) {
        return term instanceof Term.Reduced(double value)
                ? NdArray.scalar(DType.F64, value)
                : compute(term, Objects.requireNonNullElse(term.dtype(), dtype));
    }

    private NdArray compute(Term term, DType type) {
        NdArray result = NdArray.allocate(term.shape(), type);
        computeInto(term, result);
        return result;
    }

    private void computeInto(Term term, NdArray result) {
        try (var kernel = new FusedKernel(device, accuracy, term.shape())) {
            kernel.assign(result, term);
        }
    }

    private static NdArray download(Buffer buffer, List<Long> shape) {
        NdArray array = NdArray.allocate(shape, buffer.dtype());
        buffer.copyTo(array.data());
        return array;
    }

    private Term reduce(Formula.Reduce reduce, List<Term> arguments, OptionalInt axis) {
        List<Term> terms = new ArrayList<>(arguments);
        if (terms.stream().allMatch(term -> term.dtype() == null)) {
            terms.replaceAll(term -> new Term.Array(compute(term)));
        }
        List<Long> shape = terms.stream().map(Term::shape).reduce(List.of(), Shapes::broadcast);
        DType type = terms.stream()
                .map(Term::dtype)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        int position = axis.isPresent() ? Shapes.axis(axis.getAsInt(), shape) : 0;
        if (axis.isPresent() && shape.size() > 1) {
            return new Term.Array(reduceAlong(reduce, terms, shape, position, type));
        }
        try (var kernel = new FusedKernel(device, accuracy, shape)) {
            return new Term.Reduced(reduce.reduction()
                    .ofAll(terms.stream().map(term -> kernel.build(term, type)).toList()));
        }
    }

    private NdArray softmax(NdArray array, OptionalInt axis) {
        List<Long> shape = array.shape();
        int position = axis.isPresent() ? Shapes.axis(axis.getAsInt(), shape) : 0;
        long length = axis.isPresent() ? shape.get(position) : array.length();
        long after = axis.isPresent() ? NdArray.count(shape.subList(position + 1, shape.size())) : 1;
        try (Buffer values = device.upload(array.dtype(), array.data())) {
            long slab = after == 1 ? values.length() : length * after;
            for (long start = 0; start < values.length(); start += slab) {
                Matrix matrix = after == 1
                        ? values.asMatrix(slab / length, length)
                        : values.slice(start, slab).asMatrix(length, after);
                matrix.assign(matrix.softmax(after == 1 ? Axis.PER_ROW : Axis.PER_COLUMN));
            }
            return download(values, shape);
        }
    }

    /** As NumPy's {@code @}. A product with a vector is a dot product along the side that the two share. */
    private Term product(Formula.Reduce dot, Term left, Term right) {
        if (left.shape().isEmpty()
                || right.shape().isEmpty()
                || right.shape().size() > 2
                || !left.shape().getLast().equals(right.shape().getFirst())) {
            throw new IllegalArgumentException("cannot multiply shapes " + NdArray.describe(left.shape()) + " and "
                    + NdArray.describe(right.shape())
                    + ": @ and dot take vectors or matrices, the first with as many columns as the second has rows");
        } else if (right.shape().size() == 1) {
            return reduce(dot, List.of(left, right), OptionalInt.of(-1));
        } else if (left.shape().size() > 1) {
            return new Term.Product(left, right);
        }
        NdArray vector = compute(left);
        var column = new Term.Array(new NdArray(List.of(vector.length(), 1L), vector.dtype(), vector.data()));
        return reduce(dot, List.of(column, right), OptionalInt.of(0));
    }

    private Term transpose(Term term) {
        if (term.shape().size() < 2) {
            return term;
        }
        NdArray array = term instanceof Term.Array(NdArray stored) ? stored : compute(term);
        return array.shape().size() == 2 ? new Term.Transposed(array) : new Term.Array(array.transposed());
    }

    private NdArray reduceAlong(Formula.Reduce reduce, List<Term> terms, List<Long> shape, int axis, DType type) {
        var remaining = new ArrayList<>(shape);
        remaining.set(axis, 1L);
        if (!reduce.keepsAxis()) {
            remaining.remove(axis);
        }
        boolean last = axis == shape.size() - 1;
        try (var kernel = new FusedKernel(device, accuracy, shape, last ? axis : axis + 1)) {
            Buffer result =
                    kernel.allocate(reduce.reduction().givesIndex() ? DType.F64 : type, NdArray.count(remaining));
            List<Expr> built =
                    terms.stream().map(term -> kernel.build(term, type)).toList();
            if (last || axis == 0) {
                reduce.reduction().along(last ? Axis.PER_ROW : Axis.PER_COLUMN, built, result);
                return download(result, remaining);
            }
            // An axis in the middle makes a stack of matrices.
            List<Buffer> stacks =
                    built.stream().map(value -> kernel.stored(value, type)).toList();
            long rows = shape.get(axis);
            long columns = NdArray.count(shape.subList(axis + 1, shape.size()));
            for (long done = 0; done < result.length(); done += columns) {
                long start = done * rows;
                List<Expr> slabs = stacks.stream()
                        .<Expr>map(stack -> stack.slice(start, rows * columns).asMatrix(rows, columns))
                        .toList();
                reduce.reduction().along(Axis.PER_COLUMN, slabs, result.slice(done, columns));
            }
            return download(result, remaining);
        }
    }
}
