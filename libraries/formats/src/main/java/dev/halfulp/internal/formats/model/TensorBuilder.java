package dev.halfulp.internal.formats.model;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.table.Cells;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.onnx.table.Categories;
import dev.halfulp.internal.onnx.table.Elements;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.util.List;

/** Gathers cells into a tensor of the type that a model's input has. */
final class TensorBuilder {
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private final String input;
    private final ElementType type;
    private Elements values;
    private int capacity;
    private int length;

    /** Starts with an array that grows as needed. */
    TensorBuilder(String input, Elements empty) {
        this.input = input;
        type = empty.type();
        values = empty;
        capacity = empty.length();
    }

    /** For an input whose strings are taken as they are. */
    TensorBuilder(TensorInfo input) {
        this(input.name(), new Elements(input.type(), 0, List.of(Categories.NONE)));
    }

    /** What a file that holds only numbers is read as, so that none is rounded twice. */
    static DType floatTypeFor(ElementType type) {
        return type == ElementType.F16 ? DType.F16 : type == ElementType.F32 ? DType.F32 : DType.F64;
    }

    int length() {
        return length;
    }

    private void reserve(Cells row, int count) {
        if (count > MAX_LENGTH - length) {
            throw new FormatException(row.place().get(), "a tensor has fewer than 2^31 elements");
        } else if (count > capacity - length) {
            capacity = Math.clamp(2L * capacity, length + count, MAX_LENGTH);
            values = values.resized(capacity);
        }
    }

    /** Adds some neighbouring cells of each of some rows that a cursor has at hand, to a tensor of f32. */
    void addFloats(Cursor row, int rows, int first, int count) {
        reserve(row, rows * count);
        row.floatsOfRows(rows, first, count, values.floats(), length);
        length += rows * count;
    }

    /** Adds some neighbouring cells of a row. */
    void add(Cells row, int first, int count) {
        reserve(row, count);
        if (type == ElementType.F32) {
            row.floats(first, count, values.floats(), length);
            length += count;
            return;
        }
        for (int column = first; column < first + count; column++, length++) {
            switch (type) {
                case F16, F32, F64 -> values.put(length, row.number(column, floatTypeFor(type)));
                case INT8, UINT8, INT4, UINT4, INT16, UINT16, UINT32, UINT64, INT32, INT64, BOOL ->
                    putInteger(row, column);
                case STRING -> values.put(length, row.category(column, values.categoriesAt(length)));
            }
        }
    }

    private void putInteger(Cells row, int column) {
        try {
            values.putInteger(length, row.integer(column));
        } catch (NumberFormatException | ArithmeticException _) {
            String cell = row.text(column).strip();
            throw new FormatException(
                    row.place().get(),
                    "the input " + FormatException.quote(input) + " takes " + TensorFile.nameOf(type) + " values, and "
                            + (cell.isEmpty() ? "none may be missing" : FormatException.quote(cell) + " is not one"));
        }
    }

    /** The first values. */
    Elements head(int count) {
        return count == capacity ? values : values.resized(count);
    }

    Tensor build(long... shape) {
        return head(length).tensor(shape);
    }
}
