package dev.halfulp.internal.formats.binary;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.ArraySource;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.io.GrowingSegment;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A {@code .npy} file in C order. Unless all of it is asked for, it takes only the memory of the rows that were read last. */
final class NpySource implements ArraySource {
    private final NpyFile file;
    private final DType dtype;
    private final Supplier<GrowingSegment> asStored = GrowingSegment.ring(1);
    private final Supplier<GrowingSegment> asConverted = GrowingSegment.ring(1);

    /** Null until it is asked for. */
    private NdArray whole;

    NpySource(NpyFile file, DType dtype) {
        this.file = file;
        this.dtype = dtype;
    }

    @Override
    public List<Long> shape() {
        return file.shape();
    }

    @Override
    public DType dtype() {
        return dtype;
    }

    @Override
    public NdArray whole() {
        if (whole == null) {
            whole = file.read(dtype);
        }
        return whole;
    }

    @Override
    public NdArray rows(long first, long count) {
        if (whole != null) {
            return whole.rows(first, count);
        }
        var part = new ArrayList<>(shape());
        part.set(0, count);
        long rowLength = NdArray.count(part.subList(1, part.size()));
        Encoding encoding = file.encoding();
        long rowBytes = rowLength * encoding.bytes();
        MemorySegment stored = file.bytes()
                .read(file.start() + first * rowBytes, asStored.get().append(count * rowBytes));
        if (encoding.isNative(dtype)) {
            return new NdArray(part, dtype, stored);
        }
        MemorySegment converted = asConverted.get().append(count * rowLength * dtype.bytes());
        encoding.decode(stored, converted, dtype, file.range());
        return new NdArray(part, dtype, converted);
    }
}
