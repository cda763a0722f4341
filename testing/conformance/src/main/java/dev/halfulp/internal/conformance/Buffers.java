package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Makes buffers for a case, moves raw bits in and out of them, and closes them all at the end. */
public final class Buffers implements AutoCloseable {
    final Device device;
    private final List<Buffer> open = new ArrayList<>();

    Buffers(Device device) {
        this.device = device;
    }

    Buffer zeros(DType dtype, long length) {
        open.add(device.allocate(dtype, length));
        return open.getLast();
    }

    /** Rounds each value to the type. */
    Buffer of(DType dtype, double... values) {
        return ofBits(
                dtype,
                Arrays.stream(values).mapToLong(Internals.type(dtype)::encode).toArray());
    }

    Buffer ofBits(DType dtype, long... bits) {
        Type type = Internals.type(dtype);
        MemorySegment bytes = MemorySegment.ofArray(new byte[bits.length * dtype.bytes()]);
        for (int i = 0; i < bits.length; i++) {
            type.write(bytes, (long) i * dtype.bytes(), bits[i]);
        }
        open.add(device.upload(dtype, bytes));
        return open.getLast();
    }

    /** A new buffer of an expression that has the type and length of another. */
    Buffer computed(Buffer like, Expr value) {
        Buffer result = zeros(like.dtype(), like.length());
        result.assign(value);
        return result;
    }

    /** The bits of an expression that has the type and length of a buffer. */
    long[] evaluate(Buffer like, Expr value) {
        try (Buffer result = device.allocate(like.dtype(), like.length())) {
            result.assign(value);
            return bitsOf(result);
        }
    }

    static long[] bitsOf(Buffer buffer) {
        Type type = Internals.type(buffer.dtype());
        MemorySegment bytes = MemorySegment.ofArray(new byte[Math.toIntExact(buffer.length() * type.bytes())]);
        buffer.copyTo(bytes);
        return LongStream.range(0, buffer.length())
                .map(i -> type.read(bytes, i * type.bytes()))
                .toArray();
    }

    static double[] valuesOf(Buffer buffer) {
        return Arrays.stream(bitsOf(buffer))
                .mapToDouble(Internals.type(buffer.dtype())::decode)
                .toArray();
    }

    @Override
    public void close() {
        open.forEach(Buffer::close);
    }
}
