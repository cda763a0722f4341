package dev.halfulp.internal.spark;

import dev.halfulp.internal.ir.Halves;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import java.math.BigDecimal;
import java.util.Arrays;

/** The array of a tensor while it is being filled. Numbers are rounded to its type. */
final class Elements {
    private final ElementType type;
    private final Object array;

    private Elements(ElementType type, Object array) {
        this.type = type;
        this.array = array;
    }

    static Elements of(float[] array) {
        return new Elements(ElementType.F32, array);
    }

    /** Zeros, or empty strings. */
    static Elements zeros(ElementType type, int length) {
        Object array = switch (type) {
            case F16 -> new short[length];
            case F32 -> new float[length];
            case F64 -> new double[length];
            case INT32 -> new int[length];
            case INT64 -> new long[length];
            case BOOL -> new boolean[length];
            case STRING -> new String[length];
        };
        if (array instanceof String[] strings) {
            Arrays.fill(strings, "");
        }
        return new Elements(type, array);
    }

    static boolean isFloat(ElementType type) {
        return type == ElementType.F16 || type == ElementType.F32 || type == ElementType.F64;
    }

    static boolean hasMissingValue(ElementType type) {
        return isFloat(type) || type == ElementType.STRING;
    }

    ElementType type() {
        return type;
    }

    void putMissing(int at) {
        if (type == ElementType.STRING) {
            put(at, "");
        } else {
            put(at, Double.NaN);
        }
    }

    void put(int at, double value) {
        if (array instanceof float[] floats) {
            floats[at] = (float) value;
        } else if (array instanceof double[] doubles) {
            doubles[at] = value;
        } else {
            ((short[]) array)[at] = Halves.fromDouble(value);
        }
    }

    void putInteger(int at, long value) {
        switch (type) {
            case INT64 -> ((long[]) array)[at] = value;
            case INT32 -> ((int[]) array)[at] = (int) value;
            case BOOL -> ((boolean[]) array)[at] = value != 0;
            // By way of a double it would be rounded twice.
            case F32 -> ((float[]) array)[at] = (float) value;
            case F16, F64, STRING -> put(at, (double) value);
        }
    }

    void put(int at, BigDecimal value) {
        put(at, type == ElementType.F32 ? value.floatValue() : value.doubleValue());
    }

    void put(int at, String value) {
        ((String[]) array)[at] = value;
    }

    Tensor tensor(long... shape) {
        return switch (type) {
            case F16 -> Tensor.ofHalves((short[]) array, shape);
            case F32 -> Tensor.of((float[]) array, shape);
            case F64 -> Tensor.of((double[]) array, shape);
            case INT32 -> Tensor.of((int[]) array, shape);
            case INT64 -> Tensor.of((long[]) array, shape);
            case BOOL -> Tensor.of((boolean[]) array, shape);
            case STRING -> Tensor.of((String[]) array, shape);
        };
    }
}
