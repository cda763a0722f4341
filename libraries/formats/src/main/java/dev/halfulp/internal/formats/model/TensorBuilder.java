package dev.halfulp.internal.formats.model;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.table.Cells;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.lang.reflect.Array;

/** Gathers cells into a tensor of the type that a model's input has. */
final class TensorBuilder {
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private final TensorInfo input;
    private Object values;
    private int capacity;
    private int length;

    TensorBuilder(TensorInfo input, int capacity) {
        this.input = input;
        this.capacity = capacity;
        values = switch (input.type()) {
            case F16 -> new short[capacity];
            case F32 -> new float[capacity];
            case F64 -> new double[capacity];
            case INT32 -> new int[capacity];
            case INT64 -> new long[capacity];
            case BOOL -> new boolean[capacity];
            case STRING -> new String[capacity];
        };
    }

    /** What a file that holds only numbers is read as, so that none is rounded twice. */
    static DType floatTypeFor(ElementType type) {
        return type == ElementType.F16 ? DType.F16 : type == ElementType.F32 ? DType.F32 : DType.F64;
    }

    int length() {
        return length;
    }

    /** Adds some neighbouring cells of a row. */
    void add(Cells row, int first, int count) {
        if (count > MAX_LENGTH - length) {
            throw new FormatException(row.place().get(), "a tensor has fewer than 2^31 elements");
        } else if (count > capacity - length) {
            resize(Math.clamp(2L * capacity, length + count, MAX_LENGTH));
        }
        if (values instanceof float[] floats) {
            row.floats(first, count, floats, length);
            length += count;
            return;
        }
        for (int column = first; column < first + count; column++, length++) {
            switch (input.type()) {
                case F16 -> ((short[]) values)[length] = Float.floatToFloat16((float) row.number(column, DType.F16));
                case F64 -> ((double[]) values)[length] = row.number(column, DType.F64);
                case INT32 ->
                    ((int[]) values)[length] = (int) within(Integer.MIN_VALUE, Integer.MAX_VALUE, row, column);
                case INT64 -> ((long[]) values)[length] = within(Long.MIN_VALUE, Long.MAX_VALUE, row, column);
                case BOOL -> ((boolean[]) values)[length] = within(0, 1, row, column) == 1;
                default -> ((String[]) values)[length] = row.text(column);
            }
        }
    }

    private long within(long least, long most, Cells row, int column) {
        try {
            long value = row.integer(column);
            if (value >= least && value <= most) {
                return value;
            }
            throw misfit(row, column);
        } catch (NumberFormatException | ArithmeticException _) {
            throw misfit(row, column);
        }
    }

    private FormatException misfit(Cells row, int column) {
        String cell = row.text(column);
        return new FormatException(
                row.place().get(),
                "the input " + FormatException.quote(input.name()) + " takes " + TensorFile.nameOf(input.type())
                        + " values, and "
                        + (cell.isEmpty() ? "none may be missing" : FormatException.quote(cell) + " is not one"));
    }

    /** A builder that holds the first rows of this one, and then copies of the last of them. */
    TensorBuilder head(int rows, int width, int rowsInAll) {
        var head = new TensorBuilder(input, rowsInAll * width);
        System.arraycopy(values, 0, head.values, 0, rows * width);
        for (head.length = rows * width; head.length < head.capacity; head.length += width) {
            System.arraycopy(values, (rows - 1) * width, head.values, head.length, width);
        }
        return head;
    }

    private void resize(int size) {
        Object other = Array.newInstance(values.getClass().getComponentType(), size);
        System.arraycopy(values, 0, other, 0, length);
        values = other;
        capacity = size;
    }

    Tensor build(long... shape) {
        if (length < capacity) {
            resize(length);
        }
        return switch (input.type()) {
            case F16 -> Tensor.ofHalves((short[]) values, shape);
            case F32 -> Tensor.of((float[]) values, shape);
            case F64 -> Tensor.of((double[]) values, shape);
            case INT32 -> Tensor.of((int[]) values, shape);
            case INT64 -> Tensor.of((long[]) values, shape);
            case BOOL -> Tensor.of((boolean[]) values, shape);
            case STRING -> Tensor.of((String[]) values, shape);
        };
    }
}
