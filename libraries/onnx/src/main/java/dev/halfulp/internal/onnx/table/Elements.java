package dev.halfulp.internal.onnx.table;

import dev.halfulp.internal.ir.Halves;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;

/** The array of a tensor while it is being filled from a table. Numbers are rounded once to its type. */
public final class Elements {
    private final ElementType type;
    private final Object array;

    /** The categories of each column in turn, or a single entry for all columns. */
    private final List<Categories> categories;

    /** Zeros, or empty strings. */
    public Elements(ElementType type, int length, List<Categories> categories) {
        this(
                type,
                switch (type) {
                    case F16 -> new short[length];
                    case F32 -> new float[length];
                    case F64 -> new double[length];
                    case INT8, UINT8, INT4, UINT4 -> new byte[length];
                    case INT32 -> new int[length];
                    case INT64, INT16, UINT16, UINT32, UINT64 -> new long[length];
                    case BOOL -> new boolean[length];
                    case STRING -> Collections.nCopies(length, "").toArray(new String[0]);
                },
                categories);
    }

    private Elements(ElementType type, Object array, List<Categories> categories) {
        this.type = type;
        this.array = array;
        this.categories = categories;
    }

    public static Elements of(float[] array) {
        return new Elements(ElementType.F32, array, List.of());
    }

    public static boolean isFloat(ElementType type) {
        return type == ElementType.F16 || type == ElementType.F32 || type == ElementType.F64;
    }

    public static boolean hasMissingValue(ElementType type) {
        return isFloat(type) || type == ElementType.STRING;
    }

    public ElementType type() {
        return type;
    }

    public int length() {
        return Array.getLength(array);
    }

    /** The array itself, if its type is f32. */
    public float[] floats() {
        return (float[]) array;
    }

    public Categories categoriesAt(int at) {
        return categories.get(at % categories.size());
    }

    public void putMissing(int at) {
        if (type == ElementType.STRING) {
            put(at, categoriesAt(at).ofNull());
        } else {
            put(at, Double.NaN);
        }
    }

    /** Stores a number. It is an {@link ArithmeticException} if the type is one of integers that lacks it. */
    public void put(int at, double value) {
        if (array instanceof float[] floats) {
            floats[at] = (float) value;
        } else if (array instanceof double[] doubles) {
            doubles[at] = value;
        } else if (array instanceof short[] halves) {
            halves[at] = Halves.fromDouble(value);
        } else if (Double.isFinite(value)) {
            put(at, new BigDecimal(value));
        } else {
            throw new ArithmeticException();
        }
    }

    /** Stores an integer. It is an {@link ArithmeticException} if the type is one of integers that lacks it. */
    public void putInteger(int at, long value) {
        switch (type) {
            case INT64 -> ((long[]) array)[at] = value;
            case INT8, UINT8, INT4, UINT4 -> ((byte[]) array)[at] = (byte) within(value);
            case INT16, UINT16, UINT32, UINT64 -> ((long[]) array)[at] = within(value);
            case INT32 -> ((int[]) array)[at] = Math.toIntExact(value);
            case BOOL -> {
                if (value != 0 && value != 1) {
                    throw new ArithmeticException();
                }
                ((boolean[]) array)[at] = value == 1;
            }
            // By way of a double it would be rounded twice.
            case F32 -> ((float[]) array)[at] = (float) value;
            case F16, F64, STRING -> put(at, (double) value);
        }
    }

    private long within(long value) {
        DataType integers = DataType.valueOf(type.name());
        if (value < integers.least() || (value > integers.most() && integers != DataType.UINT64)) {
            throw new ArithmeticException();
        }
        return value;
    }

    public void put(int at, BigDecimal value) {
        if (isFloat(type)) {
            put(at, type == ElementType.F32 ? value.floatValue() : value.doubleValue());
        } else {
            putInteger(at, value.longValueExact());
        }
    }

    public void put(int at, boolean value) {
        if (type == ElementType.STRING) {
            put(at, categoriesAt(at).of(value));
        } else {
            putInteger(at, value ? 1 : 0);
        }
    }

    public void put(int at, String value) {
        ((String[]) array)[at] = value;
    }

    /** A copy of another length. */
    public Elements resized(int length) {
        var other = new Elements(type, length, categories);
        System.arraycopy(array, 0, other.array, 0, Math.min(length, length()));
        return other;
    }

    public Tensor tensor(long... shape) {
        return switch (type) {
            case F16 -> Tensor.ofHalves((short[]) array, shape);
            case F32 -> Tensor.of((float[]) array, shape);
            case F64 -> Tensor.of((double[]) array, shape);
            case INT8 -> Tensor.of((byte[]) array, shape);
            case UINT8 -> Tensor.ofUnsigned((byte[]) array, shape);
            case INT4, UINT4 ->
                Tensor.of(type, Tensor.of((byte[]) array, length()).toLongArray(), shape);
            case INT32 -> Tensor.of((int[]) array, shape);
            case INT64 -> Tensor.of((long[]) array, shape);
            case INT16, UINT16, UINT32, UINT64 -> Tensor.of(type, (long[]) array, shape);
            case BOOL -> Tensor.of((boolean[]) array, shape);
            case STRING -> Tensor.of((String[]) array, shape);
        };
    }
}
