package dev.halfulp;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Storage;
import dev.halfulp.internal.tensor.plan.Executor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * An array of floats on a {@link Device}, or a view of part of one. As an {@link Expr} it stands for its elements.
 *
 * <p>Threads may share a buffer, but what they read while another thread writes the same elements is unspecified.
 */
public final class Buffer extends Expr implements AutoCloseable {
    /** The longest array that JVMs can be relied on to make. */
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    final Storage storage;
    private final Device device;
    private final DType dtype;

    Buffer(Device device, DType dtype, Storage storage) {
        super(
                dtype.type,
                Term.stored(storage, dtype.type, storage.length()),
                Extent.vector(device.executor, storage.length()));
        this.device = device;
        this.dtype = dtype;
        this.storage = storage;
    }

    /** {@return the device that holds the elements} */
    public Device device() {
        return device;
    }

    /** {@return the format of the elements} */
    @Override
    public DType dtype() {
        return dtype;
    }

    /** {@return the number of elements} */
    public long length() {
        return storage.length();
    }

    /**
     * Computes an expression into this buffer, as one kernel and as if all reads came before all writes. An expression
     * of numbers alone fills the buffer.
     */
    public void assign(Expr value) {
        Extent filled = extentFilledBy(value);
        device.executor.assign(
                List.of(storage), List.of(stored(value)), filled.isVector() ? term.shape : filled.shape());
    }

    /**
     * Computes several expressions of one shape into their buffers, as one kernel and as if all reads came before all writes.
     *
     * @throws IllegalArgumentException if two of the buffers overlap
     */
    public static void assignAll(Map<Buffer, ? extends Expr> values) {
        var targets = new ArrayList<Storage>();
        var results = new ArrayList<Term>();
        Extent filled = null;
        for (Map.Entry<Buffer, ? extends Expr> entry : values.entrySet()) {
            Buffer target = entry.getKey();
            if (targets.stream().anyMatch(target.storage::overlaps)) {
                throw new IllegalArgumentException("two of the buffers to assign overlap");
            }
            targets.add(target.storage);
            filled = Extent.join(filled, target.extentFilledBy(entry.getValue()));
            results.add(target.stored(entry.getValue()));
        }
        if (filled != null) {
            filled.executor().assign(targets, results, filled.shape());
        }
    }

    /** A matrix fills a buffer row after row. */
    private Extent extentFilledBy(Expr value) {
        if (value.extent == null || value.extent.isVector()) {
            return Extent.join(extent, value.extent);
        }
        Extent.join(extent, Extent.vector(value.extent.executor(), value.extent.length()));
        return value.extent;
    }

    /** The term of a value in this buffer's type, which the value must have unless it is made of numbers alone. */
    Term stored(Expr value) {
        return value.in(Computed.common(type, value.type));
    }

    /**
     * {@return the elements at some indices}
     *
     * @throws IndexOutOfBoundsException if one is not inside this buffer
     */
    public Expr gather(Indices indices) {
        indices.requireWithin(extent, length());
        return new Computed(Moves.take(term, 0, Executor.termOf(indices.list)), indices.extent);
    }

    /**
     * Stores each value at its index. Of those at one index, the last stays. All values are read before any is stored.
     *
     * @throws IndexOutOfBoundsException before anything is written, if an index is not inside this buffer
     */
    public void scatter(Indices indices, Expr values) {
        scatter(Kernel.Kind.SCATTER, indices, values);
    }

    private void scatter(Kernel.Kind kind, Indices indices, Expr values) {
        indices.requireWithin(extent, length());
        Extent.join(indices.extent, values.extent);
        device.executor.scatter(kind, storage, indices.list, stored(values));
    }

    /** Adds each value to the element at its index, in order, and otherwise as {@link #scatter} does. */
    public void scatterAdd(Indices indices, Expr values) {
        scatter(Kernel.Kind.SCATTER_ADD, indices, values);
    }

    /** {@return a view of all the elements as rows} Each side may be up to 2^30. */
    public Matrix asMatrix(long rows, long columns) {
        storage.requireOpen();
        Extent matrix = Extent.matrix(device.executor, rows, columns);
        if (rows < 0 || columns < 0 || rows * columns != length()) {
            throw new IllegalArgumentException(length() + " elements do not make " + rows + " rows of " + columns);
        }
        return new Matrix(this, Term.stored(storage, type, rows, columns), matrix);
    }

    /**
     * {@return a view that shares this buffer's memory} A view need not be closed, and closing it frees nothing.
     *
     * @throws IndexOutOfBoundsException if the range is not inside this buffer
     */
    public Buffer slice(long offset, long length) {
        return new Buffer(device, dtype, storage.slice(offset, length));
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
        storage.read(target);
    }

    /** Replaces the elements, which must be f32, with those of an array of the same length. */
    public void copyFrom(float[] source) {
        copyFrom(MemorySegment.ofArray(source));
    }

    /** Replaces the elements with those of a segment of the same size, in native byte order. */
    public void copyFrom(MemorySegment source) {
        requireLength(elementsIn(source, dtype));
        storage.write(source);
    }

    /** Ends the use of this buffer and its views. Calls in progress finish first. Closing again does nothing. */
    @Override
    public void close() {
        storage.close();
    }

    @Override
    public String toString() {
        return storage.toString();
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

    private int arrayLength(DType expected) {
        requireType(expected);
        long length = length();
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
        if (length() != other) {
            throw new IllegalArgumentException("lengths differ: " + length() + " and " + other);
        }
    }
}
