package dev.halfulp.internal.tensor.graph;

import dev.halfulp.DeviceMemoryException;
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
        try {
            return new HostTensor(type, shape, Array.newInstance(type.element, Shapes.length(shape)));
        } catch (OutOfMemoryError _) {
            throw new DeviceMemoryException(
                    "the Java heap, of at most " + Runtime.getRuntime().maxMemory()
                            + " bytes, has no room for a tensor of " + type + Arrays.toString(shape));
        }
    }

    /** Takes the bits that a device stores for each element. */
    static HostTensor ofBits(DataType type, long[] shape, long[] bits) {
        if (!type.isFloat()) {
            return ofLongs(type, shape, bits);
        }
        HostTensor result = blank(type, shape);
        for (int k = 0; k < bits.length; k++) {
            type.storage().write(result.segment(), (long) k * type.storage().bytes(), bits[k]);
        }
        return result;
    }

    /** The bits that a device stores for an element. */
    public long bits(int index) {
        return array instanceof boolean[] booleans
                ? (booleans[index] ? 1 : 0)
                : type.storage().read(segment(), (long) index * type.storage().bytes());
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
                case byte[] bytes -> bytes[k] = (byte) type.wrap(values[k]);
                case long[] longs -> longs[k] = type.wrap(values[k]);
                case int[] ints -> ints[k] = (int) type.wrap(values[k]);
                case float[] floats -> floats[k] = (float) values[k];
                case double[] doubles -> doubles[k] = (double) values[k];
                case boolean[] booleans -> booleans[k] = values[k] != 0;
                case short[] halves -> halves[k] = Halves.fromDouble((double) values[k]);
                default -> throw new IllegalArgumentException("numbers cannot become strings");
            }
        }
        return result;
    }

    /** Converts numbers to any type but strings. Integers are truncated and saturate, and NaN becomes the least. */
    public static HostTensor ofDoubles(DataType type, long[] shape, double... values) {
        HostTensor result = blank(type, shape);
        for (int k = 0; k < values.length; k++) {
            switch (result.array) {
                case byte[] bytes -> bytes[k] = (byte) type.encode(values[k]);
                case long[] longs -> longs[k] = type.encode(values[k]);
                case int[] ints -> ints[k] = (int) type.encode(values[k]);
                case float[] floats -> floats[k] = (float) values[k];
                case double[] doubles -> doubles[k] = values[k];
                case boolean[] booleans -> booleans[k] = values[k] != 0;
                case short[] halves -> halves[k] = Halves.fromDouble(values[k]);
                default -> throw new IllegalArgumentException("numbers cannot become strings");
            }
        }
        return result;
    }

    /** Lays tensors of one type side by side along an axis of the result. */
    public static HostTensor join(long[] shape, int axis, List<HostTensor> parts) {
        HostTensor result = blank(parts.getFirst().type, shape);
        int groups = Shapes.length(shape, 0, axis);
        for (int group = 0, filled = 0; group < groups; group++) {
            for (HostTensor part : parts) {
                int run = part.length() / groups;
                System.arraycopy(part.array, group * run, result.array, filled, run);
                filled += run;
            }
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
        return type.isFloat() || (type == DataType.UINT64 && target.isFloat())
                ? ofDoubles(target, shape, doubles())
                : ofLongs(target, shape, longs());
    }

    /** The elements at some positions, with zero or an empty string for a position of -1. */
    public HostTensor take(long[] positions, long[] newShape) {
        HostTensor result = blank(type, newShape);
        if (array instanceof String[] from && result.array instanceof String[] to) {
            for (int k = 0; k < positions.length; k++) {
                to[k] = positions[k] < 0 ? "" : from[(int) positions[k]];
            }
            return result;
        }
        for (int k = 0; k < positions.length; k++) {
            if (positions[k] >= 0) {
                System.arraycopy(array, (int) positions[k], result.array, k, 1);
            }
        }
        return result;
    }

    /** The array of a tensor of numbers, as memory. */
    public MemorySegment segment() {
        return switch (type) {
            case F16 -> MemorySegment.ofArray((short[]) array);
            case F32 -> MemorySegment.ofArray((float[]) array);
            case F64 -> MemorySegment.ofArray((double[]) array);
            case INT8, UINT8, INT4, UINT4 -> MemorySegment.ofArray((byte[]) array);
            case INT16, UINT16, INT32 -> MemorySegment.ofArray((int[]) array);
            case UINT32, INT64, UINT64 -> MemorySegment.ofArray((long[]) array);
            case BOOL, STRING -> throw notOf("numbers");
        };
    }

    /** Its elements as a device stores them. */
    public HostTensor stored() {
        return type == DataType.BOOL ? cast(DataType.INT32) : this;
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
                Arrays.setAll(
                        values,
                        k -> type == DataType.UINT64 && longs[k] < 0
                                ? 2.0 * ((longs[k] >>> 1) | (longs[k] & 1))
                                : (double) longs[k]);
            }
        }
        return values;
    }

    public long[] longs() {
        return switch (array) {
            case long[] longs -> longs.clone();
            case byte[] bytes ->
                IntStream.range(0, bytes.length)
                        .mapToLong(k -> type.wrap(bytes[k]))
                        .toArray();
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
        Object values = type == DataType.F16 ? floats() : type.isByte() ? longs() : array;
        var strings = new String[length()];
        Arrays.setAll(
                strings,
                k -> type == DataType.UINT64
                        ? Long.toUnsignedString(Array.getLong(values, k))
                        : String.valueOf(Array.get(values, k)));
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
