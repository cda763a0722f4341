package dev.halfulp;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * An array of floats on a {@link Device}, or a view of part of one. As an {@link Expr} it stands for its elements.
 *
 * <p>Threads may share a buffer, but what they read while another thread writes the same elements is unspecified.
 */
public final class Buffer extends Expr implements AutoCloseable {
    /** The longest array that JVMs can be relied on to make. */
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    /** The position of the first element in the allocation. */
    final long offset;

    private final Device device;

    private final long length;
    private final Allocation allocation;

    /** The buffer that this is a view of, or null. */
    private final Buffer parent;

    private volatile boolean closed;

    private Buffer(Device device, DType dtype, Allocation allocation, Buffer parent, long offset, long length) {
        super(dtype, Extent.vector(device, length));
        this.device = device;
        this.allocation = allocation;
        this.parent = parent;
        this.offset = offset;
        this.length = length;
    }

    static Buffer create(Device device, DType dtype, long length, Consumer<Memory> contents) {
        if (length < 0 || length > Long.MAX_VALUE / dtype.bytes()) {
            throw new IllegalArgumentException("a buffer cannot have " + length + " elements");
        }
        var buffer = new Buffer(device, dtype, device.allocator.allocate(length * dtype.bytes()), null, 0, length);
        try {
            buffer.transfer(contents);
        } catch (RuntimeException e) {
            buffer.close();
            throw e;
        }
        return buffer;
    }

    /** {@return the device that holds the elements} */
    public Device device() {
        return device;
    }

    /** {@return the format of the elements} */
    public DType dtype() {
        return dtype;
    }

    /** {@return the number of elements} */
    public long length() {
        return length;
    }

    /**
     * Computes an expression into this buffer, as one kernel and as if all reads came before all writes. An expression
     * of numbers alone fills the buffer.
     */
    public void assign(Expr value) {
        Evaluation.assign(List.of(this), List.of(value), extentFilledBy(value));
    }

    /**
     * Computes several expressions of one shape into their buffers, as one kernel and as if all reads came before all writes.
     *
     * @throws IllegalArgumentException if two of the buffers overlap
     */
    public static void assignAll(Map<Buffer, ? extends Expr> values) {
        var targets = new ArrayList<Buffer>();
        var results = new ArrayList<Expr>();
        Extent extent = null;
        for (Map.Entry<Buffer, ? extends Expr> entry : values.entrySet()) {
            Buffer target = entry.getKey();
            if (targets.stream().anyMatch(target::overlaps)) {
                throw new IllegalArgumentException("two of the buffers to assign overlap");
            }
            targets.add(target);
            results.add(entry.getValue());
            extent = Extent.join(extent, target.extentFilledBy(entry.getValue()));
        }
        if (extent != null) {
            Evaluation.assign(targets, results, extent);
        }
    }

    /** A matrix fills a buffer row after row. */
    private Extent extentFilledBy(Expr value) {
        if (value.extent == null || value.extent.isVector()) {
            return Extent.join(extent, value.extent);
        }
        Extent.join(extent, Extent.vector(value.extent.device(), value.extent.length()));
        return value.extent;
    }

    /**
     * {@return the elements at some indices}
     *
     * @throws IndexOutOfBoundsException if one is not inside this buffer
     */
    public Expr gather(Indices indices) {
        indices.requireWithin(device, length);
        return new View(this, Access.GATHERED, indices, 0, indices.storage.extent);
    }

    /**
     * Stores each value at its index. Of those at one index, the last stays. All values are read before any is stored.
     *
     * @throws IndexOutOfBoundsException before anything is written, if an index is not inside this buffer
     */
    public void scatter(Indices indices, Expr values) {
        Evaluation.scatter(Goal.SCATTER, this, indices, values);
    }

    /** Adds each value to the element at its index, in order, and otherwise as {@link #scatter} does. */
    public void scatterAdd(Indices indices, Expr values) {
        Evaluation.scatter(Goal.SCATTER_ADD, this, indices, values);
    }

    /** {@return a view of all the elements as rows} Each side may be up to 2^30. */
    public Matrix asMatrix(long rows, long columns) {
        requireOpen();
        return new Matrix(this, rows, columns);
    }

    /**
     * {@return a view that shares this buffer's memory} A view need not be closed, and closing it frees nothing.
     *
     * @throws IndexOutOfBoundsException if the range is not inside this buffer
     */
    public Buffer slice(long offset, long length) {
        requireOpen();
        Objects.checkFromIndexSize(offset, length, this.length);
        return new Buffer(device, dtype, allocation, this, this.offset + offset, length);
    }

    /** {@return a copy of the elements, which must be f32} */
    public float[] toFloatArray() {
        var values = new float[arrayLength(DType.F32)];
        copyTo(values);
        return values;
    }

    /** {@return a copy of the elements, which must be f64} */
    public double[] toDoubleArray() {
        var values = new double[arrayLength(DType.F64)];
        copyTo(MemorySegment.ofArray(values));
        return values;
    }

    /** {@return a copy of the bit patterns of the elements, which must be f16} */
    public short[] toHalfArray() {
        var bits = new short[arrayLength(DType.F16)];
        copyTo(MemorySegment.ofArray(bits));
        return bits;
    }

    /** Copies the elements, which must be f32, to an array of the same length. */
    public void copyTo(float[] target) {
        copyTo(MemorySegment.ofArray(target));
    }

    /** Copies the elements, in native byte order, to a segment of the same size. */
    public void copyTo(MemorySegment target) {
        requireLength(elementsIn(target, dtype));
        if (target.isReadOnly()) {
            throw new IllegalArgumentException("the target segment is read-only");
        }
        transfer(memory -> memory.read(offset * dtype.bytes(), target));
    }

    /** Replaces the elements, which must be f32, with those of an array of the same length. */
    public void copyFrom(float[] source) {
        copyFrom(MemorySegment.ofArray(source));
    }

    /** Replaces the elements with those of a segment of the same size, in native byte order. */
    public void copyFrom(MemorySegment source) {
        requireLength(elementsIn(source, dtype));
        transfer(memory -> memory.write(offset * dtype.bytes(), source));
    }

    /** Ends the use of this buffer and its views. Calls in progress finish first. Closing again does nothing. */
    @Override
    public void close() {
        closed = true;
        if (parent == null) {
            allocation.lifetime().close();
        } else {
            allocation.hasClosedView().set(true);
        }
    }

    @Override
    public String toString() {
        return dtype + "[" + length + "] on " + device.name();
    }

    /** Keeps the memory alive until {@link #release}. */
    Memory acquire() {
        requireOpen();
        if (!allocation.lifetime().acquire()) {
            throw closedError();
        }
        return allocation.memory();
    }

    void release() {
        allocation.lifetime().release();
    }

    @SuppressWarnings("ReferenceEquality")
    boolean overlaps(Buffer other) {
        return allocation == other.allocation
                && Math.max(offset, other.offset) < Math.min(offset + length, other.offset + other.length);
    }

    /** The number of elements in a segment. One that wraps an array of another float type is refused. */
    static long elementsIn(MemorySegment segment, DType dtype) {
        DType held = switch (segment.heapBase().orElse(null)) {
            case short[] _ -> DType.F16;
            case float[] _ -> DType.F32;
            case double[] _ -> DType.F64;
            case null, default -> dtype;
        };
        if (held != dtype) {
            throw new IllegalArgumentException("types differ: " + dtype + " and an array of " + held);
        }
        if (segment.byteSize() % dtype.bytes() != 0) {
            throw new IllegalArgumentException(segment.byteSize() + " bytes are no whole number of " + dtype);
        }
        return segment.byteSize() / dtype.bytes();
    }

    private void transfer(Consumer<Memory> action) {
        Memory memory = acquire();
        try {
            if (length > 0) {
                action.accept(memory);
            }
        } finally {
            release();
        }
    }

    private int arrayLength(DType expected) {
        requireType(expected);
        if (length > MAX_ARRAY_LENGTH) {
            throw new IllegalArgumentException(length + " elements do not fit an array; copy slices, or to a segment");
        }
        return (int) length;
    }

    private void requireType(DType other) {
        if (dtype != other) {
            throw new IllegalArgumentException("types differ: " + dtype + " and " + other);
        }
    }

    private void requireLength(long other) {
        if (length != other) {
            throw new IllegalArgumentException("lengths differ: " + length + " and " + other);
        }
    }

    void requireOpen() {
        device.allocator.requireOpen();
        if (allocation.lifetime().isClosed()) {
            throw closedError();
        }
        // A loop that slices off piece after piece makes a long chain, which is walked only if it must be.
        for (Buffer view = this; view != null && allocation.hasClosedView().get(); view = view.parent) {
            if (view.closed) {
                throw closedError();
            }
        }
    }

    private IllegalStateException closedError() {
        return new IllegalStateException("buffer " + this + " is closed");
    }
}
