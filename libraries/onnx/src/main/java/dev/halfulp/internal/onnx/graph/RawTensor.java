package dev.halfulp.internal.onnx.graph;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.plan.Constants;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** A tensor as the little-endian bytes of a model's file. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record RawTensor(DataType type, long[] shape, MemorySegment bytes) implements Constants.Weights {
    public RawTensor {
        requireBytes(type, shape, bytes.byteSize());
    }

    public static long byteSize(DataType type, long[] shape) {
        if (type.isInteger()) {
            return Math.ceilDiv((long) type.bits() * Shapes.length(shape), Byte.SIZE);
        }
        long size = switch (type) {
            case BOOL -> 1;
            case F16 -> 2;
            case F32 -> 4;
            case F64 -> 8;
            default -> throw new IllegalArgumentException("strings cannot be stored as raw bytes");
        };
        return size * Shapes.length(shape);
    }

    public static void requireBytes(DataType type, long[] shape, long found) {
        if (found != byteSize(type, shape)) {
            throw new IllegalArgumentException(
                    type + Arrays.toString(shape) + " takes " + byteSize(type, shape) + " bytes, not " + found);
        }
    }

    public HostTensor decode() {
        Object array = switch (type) {
            case F16 -> bytes.toArray(ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN));
            case F32 -> bytes.toArray(ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN));
            case F64 -> bytes.toArray(ValueLayout.JAVA_DOUBLE_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN));
            case INT32 -> bytes.toArray(ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN));
            case INT64, UINT64 -> bytes.toArray(ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN));
            case INT16, UINT16 ->
                widened(k -> bytes.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN), k));
            case UINT32 ->
                widened(k -> bytes.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN), k));
            case INT8, UINT8 -> bytes.toArray(ValueLayout.JAVA_BYTE);
            case INT4, UINT4 -> nibbles();
            default -> {
                var booleans = new boolean[Shapes.length(shape)];
                for (int k = 0; k < booleans.length; k++) {
                    booleans[k] = bytes.get(ValueLayout.JAVA_BYTE, k) != 0;
                }
                yield booleans;
            }
        };
        return new HostTensor(type, shape, array);
    }

    private Object widened(LongUnaryOperator element) {
        return HostTensor.ofLongs(
                        type,
                        shape,
                        LongStream.range(0, Shapes.length(shape)).map(element).toArray())
                .array();
    }

    /** Each byte holds two elements, the first in its low bits. */
    private byte[] nibbles() {
        var values = new byte[Shapes.length(shape)];
        for (int k = 0; k < values.length; k++) {
            byte high = (byte) (bytes.get(ValueLayout.JAVA_BYTE, k / 2) << (k % 2 == 0 ? 4 : 0));
            values[k] = (byte) (type == DataType.INT4 ? high >> 4 : (high >> 4) & 15);
        }
        return values;
    }
}
