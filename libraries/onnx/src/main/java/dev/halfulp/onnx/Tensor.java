package dev.halfulp.onnx;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.Arrays;

/**
 * An array of any rank on the Java heap, in row-major order.
 *
 * <p>The {@code of} methods do not copy their array, so leave it unchanged while a model reads it. Its length must be the
 * product of the shape; no dimensions make a scalar. The {@code to} methods return new arrays.
 */
public final class Tensor {
    final HostTensor data;

    Tensor(HostTensor data) {
        this.data = data;
    }

    private Tensor(DataType type, Object values, long[] shape) {
        this(new HostTensor(type, shape.clone(), values));
    }

    /** Wraps f32 values. */
    public static Tensor of(float[] values, long... shape) {
        return new Tensor(DataType.F32, values, shape);
    }

    /** Wraps f64 values. */
    public static Tensor of(double[] values, long... shape) {
        return new Tensor(DataType.F64, values, shape);
    }

    /** Wraps 32-bit integers. */
    public static Tensor of(int[] values, long... shape) {
        return new Tensor(DataType.INT32, values, shape);
    }

    /** Wraps 64-bit integers. */
    public static Tensor of(long[] values, long... shape) {
        return new Tensor(DataType.INT64, values, shape);
    }

    /** Wraps signed 8-bit integers. */
    public static Tensor of(byte[] values, long... shape) {
        return new Tensor(DataType.INT8, values, shape);
    }

    /** Wraps the bits of unsigned 8-bit integers, such as an image's. */
    public static Tensor ofUnsigned(byte[] bits, long... shape) {
        return new Tensor(DataType.UINT8, bits, shape);
    }

    /**
     * Converts longs to any integer type. For {@link ElementType#UINT64}, each long holds the bits of an unsigned
     * value.
     *
     * @throws IllegalArgumentException if the type is not an integer type, or cannot hold one of the values
     */
    public static Tensor of(ElementType type, long[] values, long... shape) {
        DataType target = DataType.valueOf(type.name());
        if (!target.isInteger()) {
            throw new IllegalArgumentException(type + " is not a type of integers");
        }
        for (long value : values) {
            if (target != DataType.UINT64 && (value < target.least() || value > target.most())) {
                throw new IllegalArgumentException(type + " cannot hold " + value);
            }
        }
        return new Tensor(new HostTensor(DataType.INT64, shape.clone(), values).cast(target));
    }

    /** Wraps booleans. */
    public static Tensor of(boolean[] values, long... shape) {
        return new Tensor(DataType.BOOL, values, shape);
    }

    /** Wraps strings, none of which may be null. */
    public static Tensor of(String[] values, long... shape) {
        if (Arrays.asList(values).contains(null)) {
            throw new IllegalArgumentException("a tensor cannot hold a null string");
        }
        return new Tensor(DataType.STRING, values, shape);
    }

    /** Wraps the bits of f16 values, as {@link Float#floatToFloat16} gives them. */
    public static Tensor ofHalves(short[] bits, long... shape) {
        return new Tensor(DataType.F16, bits, shape);
    }

    /** The type of its elements. */
    public ElementType type() {
        return ElementType.valueOf(data.type().name());
    }

    /** The size of each dimension. */
    public long[] shape() {
        return data.shape().clone();
    }

    /** The number of elements. */
    public int length() {
        return data.length();
    }

    /** The elements of any type but strings, each rounded to a float. True is 1. */
    public float[] toFloatArray() {
        return data.floats();
    }

    /** The elements of any type but strings, each rounded to a double. True is 1. */
    public double[] toDoubleArray() {
        return data.doubles();
    }

    /** The elements of an integer or boolean tensor. True is 1. */
    public long[] toLongArray() {
        return data.longs();
    }

    /** The elements of a boolean tensor. */
    public boolean[] toBooleanArray() {
        return data.booleans();
    }

    /** The elements of any type, as {@link String#valueOf} prints them. */
    public String[] toStringArray() {
        return data.strings();
    }

    @Override
    public String toString() {
        return type() + Arrays.toString(data.shape());
    }
}
