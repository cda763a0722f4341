package dev.halfulp.internal.onnx.tensor;

import dev.halfulp.internal.ir.Halves;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A tensor in a Java array of its type. Neither that array nor the shape is ever changed. */
public final class HostTensor {
    private final DataType type;
    private final long[] shape;
    private final Object array;

    public HostTensor(DataType type, long[] shape, Object array) {
        if (Shapes.length(shape) != Array.getLength(array)) {
            throw new IllegalArgumentException(
                    Array.getLength(array) + " elements do not make a tensor of shape " + Arrays.toString(shape));
        }
        this.type = type;
        this.shape = shape;
        this.array = array;
    }

    /** A tensor whose array the caller is to fill. */
    public static HostTensor blank(DataType type, long... shape) {
        return new HostTensor(type, shape, Array.newInstance(type.element, Shapes.length(shape)));
    }

    public static HostTensor vector(DataType type, Object array) {
        return new HostTensor(type, new long[] {Array.getLength(array)}, array);
    }

    /** Converts integers to any type but strings: wraps them, or rounds them once. */
    public static HostTensor ofLongs(DataType type, long[] shape, long[] values) {
        if (type == DataType.INT64) {
            return new HostTensor(type, shape, values);
        }
        HostTensor result = blank(type, shape);
        for (int k = 0; k < values.length; k++) {
            switch (result.array) {
                case int[] ints -> ints[k] = (int) values[k];
                case float[] floats -> floats[k] = (float) values[k];
                case double[] doubles -> doubles[k] = (double) values[k];
                case boolean[] booleans -> booleans[k] = values[k] != 0;
                case short[] halves -> halves[k] = Halves.fromDouble((double) values[k]);
                default -> throw new IllegalArgumentException("numbers cannot become strings");
            }
        }
        return result;
    }

    /** Converts numbers to any type but strings. Integers are truncated and saturate, and NaN becomes 0. */
    public static HostTensor ofDoubles(DataType type, long[] shape, double... values) {
        HostTensor result = blank(type, shape);
        for (int k = 0; k < values.length; k++) {
            switch (result.array) {
                case long[] longs -> longs[k] = (long) values[k];
                case int[] ints -> ints[k] = (int) values[k];
                case float[] floats -> floats[k] = (float) values[k];
                case double[] doubles -> doubles[k] = values[k];
                case boolean[] booleans -> booleans[k] = values[k] != 0;
                case short[] halves -> halves[k] = Halves.fromDouble(values[k]);
                default -> throw new IllegalArgumentException("numbers cannot become strings");
            }
        }
        return result;
    }

    /** Lays tensors of one type end to end. */
    public static HostTensor join(long[] shape, List<HostTensor> parts) {
        HostTensor result = blank(parts.getFirst().type, shape);
        int filled = 0;
        for (HostTensor part : parts) {
            System.arraycopy(part.array, 0, result.array, filled, part.length());
            filled += part.length();
        }
        return result;
    }

    public DataType type() {
        return type;
    }

    public long[] shape() {
        return shape;
    }

    public Object array() {
        return array;
    }

    public int length() {
        return Array.getLength(array);
    }

    public HostTensor reshape(long... other) {
        return new HostTensor(type, other, array);
    }

    public HostTensor cast(DataType target) {
        if (target == type) {
            return this;
        }
        return type.isFloat() ? ofDoubles(target, shape, doubles()) : ofLongs(target, shape, longs());
    }

    /** The elements at some positions. */
    public HostTensor take(long[] positions, long[] newShape) {
        HostTensor result = blank(type, newShape);
        if (array instanceof long[] from && result.array instanceof long[] to) {
            Arrays.setAll(to, k -> from[(int) positions[k]]);
        } else {
            for (int k = 0; k < positions.length; k++) {
                System.arraycopy(array, (int) positions[k], result.array, k, 1);
            }
        }
        return result;
    }

    /** The array of a tensor of floating-point values, as memory. */
    public MemorySegment segment() {
        return switch (array) {
            case short[] halves -> MemorySegment.ofArray(halves);
            case float[] floats -> MemorySegment.ofArray(floats);
            case double[] doubles -> MemorySegment.ofArray(doubles);
            default -> throw notOf("floating-point values");
        };
    }

    public float[] floats() {
        return array instanceof float[] floats ? floats.clone() : (float[]) cast(DataType.F32).array;
    }

    public double[] doubles() {
        var values = new double[length()];
        switch (array) {
            case double[] doubles -> System.arraycopy(doubles, 0, values, 0, values.length);
            case float[] floats -> Arrays.setAll(values, k -> floats[k]);
            case short[] halves -> Arrays.setAll(values, k -> Float.float16ToFloat(halves[k]));
            case String[] _ -> throw notOf("numbers");
            default -> {
                long[] longs = longs();
                Arrays.setAll(values, k -> (double) longs[k]);
            }
        }
        return values;
    }

    public long[] longs() {
        return switch (array) {
            case long[] longs -> longs.clone();
            case int[] ints -> Arrays.stream(ints).asLongStream().toArray();
            case boolean[] booleans ->
                IntStream.range(0, booleans.length)
                        .mapToLong(k -> booleans[k] ? 1 : 0)
                        .toArray();
            default -> throw notOf("integers");
        };
    }

    public boolean[] booleans() {
        if (array instanceof boolean[] booleans) {
            return booleans.clone();
        }
        throw notOf("booleans");
    }

    public String[] strings() {
        Object values = type == DataType.F16 ? floats() : array;
        var strings = new String[length()];
        Arrays.setAll(strings, k -> String.valueOf(Array.get(values, k)));
        return strings;
    }

    private IllegalArgumentException notOf(String wanted) {
        return new IllegalArgumentException("a tensor of " + type + " does not hold " + wanted);
    }

    @Override
    public String toString() {
        return type + Arrays.toString(shape);
    }
}
