package dev.halfulp.internal.spark;

import dev.halfulp.internal.onnx.table.Elements;
import dev.halfulp.internal.onnx.table.Table;
import java.io.Serializable;
import java.util.Locale;
import java.util.OptionalInt;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A column whose values go into a tensor: one value, an array or an ML vector in each row. */
final class InputColumn implements Serializable {
    private static final long serialVersionUID = 1;

    // The fields of the struct that Spark stores an ML vector as. A dense one has only the last.
    private static final int SIZE = 1;
    private static final int INDICES = 2;
    private static final int VALUES = 3;
    private static final int FIELDS = 4;

    private enum Form {
        PLAIN,
        ARRAY,
        VECTOR
    }

    private final StructField field;
    private final int ordinal;
    private final Form form;
    private final CellType cell;

    InputColumn(StructType schema, int ordinal) {
        this.field = schema.apply(ordinal);
        this.ordinal = ordinal;
        if (field.dataType().equals(SQLDataTypes.VectorType())) {
            form = Form.VECTOR;
            cell = new CellType(CellType.Kind.DOUBLE, 0, 0);
        } else if (field.dataType() instanceof ArrayType array) {
            form = Form.ARRAY;
            cell = CellType.of(array.elementType());
        } else {
            form = Form.PLAIN;
            cell = CellType.of(field.dataType());
        }
    }

    Table.Kind kind() {
        return cell.kindOfCells();
    }

    String name() {
        return field.name();
    }

    boolean isPlain() {
        return form == Form.PLAIN;
    }

    /** The number of values in every row, if the schema tells. */
    OptionalInt declaredLength() {
        int length = switch (form) {
            case PLAIN -> 1;
            case ARRAY -> -1;
            case VECTOR -> AttributeGroup.fromStructField(field).size();
        };
        return length < 0 ? OptionalInt.empty() : OptionalInt.of(length);
    }

    boolean isNull(InternalRow row) {
        return row.isNullAt(ordinal);
    }

    /** The number of values in a row, where the array or vector is not null. */
    int length(InternalRow row) {
        return switch (form) {
            case PLAIN -> 1;
            case ARRAY -> row.getArray(ordinal).numElements();
            case VECTOR -> {
                InternalRow vector = row.getStruct(ordinal, FIELDS);
                yield vector.isNullAt(INDICES) ? vector.getArray(VALUES).numElements() : vector.getInt(SIZE);
            }
        };
    }

    /** Whether the column or one of its elements is null in a row. */
    boolean hasNull(InternalRow row) {
        if (isNull(row) || form != Form.ARRAY) {
            return isNull(row);
        }
        ArrayData array = row.getArray(ordinal);
        for (int k = 0; k < array.numElements(); k++) {
            if (array.isNullAt(k)) {
                return true;
            }
        }
        return false;
    }

    /** Copies a row's values, where the array or vector is not null, over zeros. Gives the position after them. */
    int copy(InternalRow row, Elements to, int at) {
        return switch (form) {
            case PLAIN -> {
                put(row, ordinal, to, at);
                yield at + 1;
            }
            case ARRAY -> copyAll(row.getArray(ordinal), to, at);
            case VECTOR -> copyVector(row.getStruct(ordinal, FIELDS), to, at);
        };
    }

    private int copyVector(InternalRow vector, Elements to, int at) {
        ArrayData values = vector.getArray(VALUES);
        if (vector.isNullAt(INDICES)) {
            return copyAll(values, to, at);
        }
        ArrayData indices = vector.getArray(INDICES);
        for (int k = 0; k < indices.numElements(); k++) {
            put(values, k, to, at + indices.getInt(k));
        }
        return at + vector.getInt(SIZE);
    }

    private int copyAll(ArrayData values, Elements to, int at) {
        int length = values.numElements();
        for (int k = 0; k < length; k++) {
            put(values, k, to, at + k);
        }
        return at + length;
    }

    private void put(SpecializedGetters from, int index, Elements to, int at) {
        if (from.isNullAt(index)) {
            to.putMissing(at);
            return;
        }
        try {
            putValue(from, index, to, at);
        } catch (ArithmeticException _) {
            throw new IllegalArgumentException("the column '" + name() + "' holds a number that is no "
                    + to.type().name().toLowerCase(Locale.ROOT) + " value");
        }
    }

    private void putValue(SpecializedGetters from, int index, Elements to, int at) {
        switch (cell.kind()) {
            case FLOAT -> to.put(at, from.getFloat(index));
            case DOUBLE -> to.put(at, from.getDouble(index));
            case BOOLEAN -> to.put(at, from.getBoolean(index));
            case BYTE -> to.putInteger(at, from.getByte(index));
            case SHORT -> to.putInteger(at, from.getShort(index));
            case INT -> to.putInteger(at, from.getInt(index));
            case LONG -> to.putInteger(at, from.getLong(index));
            case DECIMAL ->
                to.put(
                        at,
                        from.getDecimal(index, cell.precision(), cell.scale()).toJavaBigDecimal());
            case STRING -> to.put(at, from.getUTF8String(index).toString());
            case NULL, OTHER -> throw new AssertionError(cell);
        }
    }
}
