package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel.Span;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Rewrites values that reduce rows and then use the results, as softmax does, for a {@link dev.halfulp.internal.ir.RowKernel}. Each
 * reduction becomes an operation, and what was one value for each row becomes a broadcast.
 */
final class RowFusion {
    /** A thread has a copy of the code for each of its elements, so only short expressions are worth it. */
    private static final int MAX_VALUES = 64;

    private static final int MAX_FUNCTIONS = 3;
    private static final int MAX_READS = 6;

    /** The matrix whose rows are reduced, once one has been met. */
    Shape matrix;

    final List<Value> results = new ArrayList<>();

    private final IdentityHashMap<Value, Value> rewritten = new IdentityHashMap<>();
    private int values;
    private int functions;
    private int reads;
    private int totals;
    private boolean fits = true;

    private RowFusion() {}

    /** The values rewritten, or null unless that saves a pass over rows that the device can hold. */
    static RowFusion of(List<Value> values, Shape shape) {
        int longest = shape.engine().backend().longestRowOnChip();
        if (longest == 0) {
            return null;
        }
        var fusion = new RowFusion();
        values.forEach(value -> fusion.results.add(fusion.rewrite(value)));
        Shape matrix = fusion.matrix;
        return fusion.fits
                        && fusion.totals > (shape.isVector() ? 1 : 0)
                        && matrix.length() > 0
                        && matrix.columns() <= longest
                        && (shape.isVector() || shape.equals(matrix))
                ? fusion
                : null;
    }

    private Value rewrite(Value value) {
        if (rewritten.containsKey(value)) {
            return rewritten.get(value);
        }
        fits &= ++values <= MAX_VALUES && functions <= MAX_FUNCTIONS && reads <= MAX_READS;
        Value result = !fits
                ? null
                : switch (value) {
                    case Literal _ -> value;
                    case Storage vector ->
                        vector.length() <= Shape.MAX_SIDE ? read(View.broadcast(vector, Span.ROW)) : null;
                    case Reshaped _ -> read(value);
                    case View view when view.access == Access.PER_ROW && !view.shape.isVector() -> rewrite(view.source);
                    case View view
                    when view.access == Access.PER_COLUMN && view.source instanceof Storage -> read(value);
                    case Operation operation -> {
                        functions += operation.operator == Operator.FUNCTION ? 1 : 0;
                        Value[] operands = rewrite(List.of(operation.operands));
                        yield fits ? operation.withOperands(operands) : null;
                    }
                    case LineTotals lines
                    when reducesTheRows(lines) -> {
                        matrix = lines.matrix;
                        totals++;
                        Value[] terms = rewrite(lines.terms);
                        yield fits ? Operation.rowTotal(lines.goal, lines.type, terms) : null;
                    }
                    default -> null;
                };
        fits &= result != null;
        rewritten.put(value, result);
        return result;
    }

    private Value[] rewrite(List<Value> operands) {
        return operands.stream().map(this::rewrite).toArray(Value[]::new);
    }

    private Value read(Value array) {
        reads++;
        return array;
    }

    /** The softmax of a vector reduces it as a row, but its terms have no rows. Numbers alone would lack a type. */
    private boolean reducesTheRows(LineTotals lines) {
        return lines.axis == Span.ROW
                && (matrix == null || matrix.equals(lines.matrix))
                && lines.terms.stream().allMatch(term -> term.shape != null && !term.shape.isVector());
    }
}
