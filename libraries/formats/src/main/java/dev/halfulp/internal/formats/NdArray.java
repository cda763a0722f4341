package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** An array of any shape, in C order and native byte order. */
public record NdArray(List<Long> shape, DType dtype, MemorySegment data) implements ArraySource {
    /** An array of zeros. */
    public static NdArray allocate(List<Long> shape, DType dtype) {
        long bytes = Math.multiplyExact(count(shape), dtype.bytes());
        return new NdArray(shape, dtype, Arena.ofAuto().allocate(bytes, Long.BYTES));
    }

    /** An array of no dimensions. */
    public static NdArray scalar(DType dtype, double value) {
        NdArray array = allocate(List.of(), dtype);
        array.set(0, value);
        return array;
    }

    /** The elements of a shape, or {@link Long#MAX_VALUE} if there are more. */
    public static long count(List<Long> shape) {
        return shape.stream().reduce(1L, (a, b) -> Math.multiplyHigh(a, b) != 0 || a * b < 0 ? Long.MAX_VALUE : a * b);
    }

    /** A shape as Python prints it. */
    public static String describe(List<Long> shape) {
        return shape.stream()
                .map(String::valueOf)
                .collect(Collectors.joining(", ", "(", shape.size() == 1 ? ",)" : ")"));
    }

    public long length() {
        return data.byteSize() / dtype.bytes();
    }

    public double get(long index) {
        Type type = Internals.type(dtype);
        return type.decode(type.read(data, index * type.bytes()));
    }

    /** Rounds the value to the array's type. */
    public void set(long index, double value) {
        Type type = Internals.type(dtype);
        type.write(data, index * type.bytes(), type.encode(value));
    }

    @Override
    public NdArray whole() {
        return this;
    }

    /** A view of some positions along the first axis. */
    @Override
    public NdArray rows(long first, long count) {
        long rowBytes = data.byteSize() / shape.getFirst();
        var part = new ArrayList<>(shape);
        part.set(0, count);
        return new NdArray(part, dtype, data.asSlice(first * rowBytes, count * rowBytes));
    }

    /** The array with its axes in reverse order. */
    public NdArray transposed() {
        var strides = new long[shape.size()];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = count(shape.subList(shape.size() - axis, shape.size()));
        }
        return gather(List.copyOf(shape.reversed()), strides);
    }

    private NdArray gather(List<Long> target, long[] strides) {
        NdArray result = allocate(target, dtype);
        Type type = Internals.type(dtype);
        long[] sizes = target.stream().mapToLong(Long::longValue).toArray();
        var position = new long[sizes.length];
        long source = 0;
        for (long offset = 0; offset < result.data.byteSize(); offset += type.bytes()) {
            type.write(result.data, offset, type.read(data, source * type.bytes()));
            for (int axis = sizes.length - 1; axis >= 0; axis--) {
                source += strides[axis];
                if (++position[axis] < sizes[axis]) {
                    break;
                }
                source -= strides[axis] * sizes[axis];
                position[axis] = 0;
            }
        }
        return result;
    }
}
