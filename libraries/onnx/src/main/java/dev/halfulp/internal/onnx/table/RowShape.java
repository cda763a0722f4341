package dev.halfulp.internal.onnx.table;

import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * A model's input or output, whose first dimension counts rows.
 *
 * @param shape -1 for a size that is open
 */
public record RowShape(String name, ElementType type, List<Long> shape) implements Serializable {
    /** The most values in a row of an input. */
    public static final int MAX_WIDTH = 1 << 24;

    private static final long OPEN = -1;

    /** An input of no stated rank is taken for a matrix. */
    public static RowShape ofInput(TensorInfo info) {
        var input = of(info, info.shape().orElse(List.of(OPEN, OPEN)));
        input.requireRows();
        if (Collections.frequency(input.row(), OPEN) > 1
                || input.row().contains(0L)
                || input.row().stream().mapToDouble(Math::abs).reduce(1, (a, b) -> a * b) > MAX_WIDTH) {
            throw new IllegalArgumentException("a flat row cannot fill the input " + input);
        }
        return input;
    }

    /**
     * Takes the declared shape, or else that of a trial run.
     *
     * @param trial null if there was none
     * @param openInputs whether the trial's sizes may come from the length that its rows were given
     */
    public static RowShape ofOutput(TensorInfo info, Tensor trial, boolean openInputs) {
        if (info.shape().isPresent() || trial == null) {
            return of(info, info.shape().orElse(List.of(OPEN, OPEN)));
        }
        return of(
                info,
                Arrays.stream(trial.shape())
                        .map(size -> openInputs && size > 1 ? OPEN : size)
                        .boxed()
                        .toList());
    }

    private static RowShape of(TensorInfo info, List<Long> shape) {
        return new RowShape(info.name(), info.type(), List.copyOf(shape));
    }

    public void requireRows() {
        if (shape.isEmpty()) {
            throw new IllegalArgumentException("'" + name + "' is a single value, not one for each row");
        }
    }

    private List<Long> row() {
        return shape.subList(1, shape.size());
    }

    /** The number of rows that an input must have, or 0 if any will do. */
    public int fixedRows() {
        return Math.clamp(shape.getFirst(), 0, Integer.MAX_VALUE);
    }

    /** Whether rows may differ in length. */
    public boolean isOpen() {
        return row().contains(OPEN);
    }

    /** The number of values in a row. If that is open, it must be a multiple of this. */
    public int width() {
        return Math.toIntExact(row().stream().filter(size -> size != OPEN).reduce(1L, Math::multiplyExact));
    }

    public boolean isSingle() {
        return !isOpen() && width() == 1;
    }

    public boolean accepts(long values) {
        return isOpen() ? values % width() == 0 : values == width();
    }

    /** The fault of columns that hold a number of values for which {@link #accepts} is false. */
    public IllegalArgumentException mismatch(List<String> columns, String values) {
        return new IllegalArgumentException("the columns "
                + (columns.isEmpty() ? "" : ColumnNames.listed(columns) + " ") + "hold " + values + ", but the input "
                + this + " takes " + (isOpen() ? "a multiple of " : "") + width() + " for each row");
    }

    public static List<String> names(List<RowShape> ports) {
        return ports.stream().map(RowShape::name).toList();
    }

    public long[] dimensions(int rows, int values) {
        long[] sizes = shape.stream()
                .mapToLong(size -> size == OPEN ? values / width() : size)
                .toArray();
        sizes[0] = rows;
        return sizes;
    }

    @Override
    public String toString() {
        return "'" + name + "' " + type + shape.toString().replace("-1", "any");
    }
}
