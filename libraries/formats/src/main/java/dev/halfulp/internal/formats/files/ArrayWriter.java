package dev.halfulp.internal.formats.files;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.binary.NpyFile;
import dev.halfulp.internal.formats.parquet.ParquetTable;
import dev.halfulp.internal.formats.table.Field;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Writes an array.
 *
 * @param integers whether its values are indices, to be written as whole numbers
 * @param slabs its elements, piece after piece. They are gone through once, and each is done with before the next is taken
 */
public record ArrayWriter(List<Long> shape, DType dtype, boolean integers, Iterable<NdArray> slabs) {
    public ArrayWriter(NdArray array, boolean integers) {
        this(array.shape(), array.dtype(), integers, List.of(array));
    }

    /** A line for each run along the last axis, with commas between the numbers. A vector has a number a line. */
    public void writeText(OutputStream out) throws IOException {
        long width = shape.size() < 2 ? 1 : shape.getLast();
        var text = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
        long written = 0;
        for (NdArray slab : slabs) {
            for (long i = 0; i < slab.length(); i++) {
                double value = slab.get(i);
                text.write(integers ? Long.toString((long) value) : Numbers.print(value, dtype));
                text.write(++written % width == 0 ? '\n' : ',');
            }
        }
        text.flush();
    }

    /** Version 1 of NumPy's format, in C order and native byte order. */
    public void writeNpy(OutputStream out) throws IOException {
        NpyFile.writeHeader(out, integers ? "i8" : "f" + dtype.bytes(), shape);
        for (NdArray slab : slabs) {
            WholeFile.append(out, integers ? asLongs(slab) : slab.data());
        }
    }

    public void writeParquet(OutputStream out) throws IOException {
        ParquetTable.write(shape, integers ? Field.Kind.INTEGER : Field.Kind.of(dtype), slabs, out);
    }

    private static MemorySegment asLongs(NdArray array) {
        MemorySegment longs = Arena.ofAuto().allocate(JAVA_LONG, array.length());
        for (long i = 0; i < array.length(); i++) {
            longs.setAtIndex(JAVA_LONG, i, (long) array.get(i));
        }
        return longs;
    }
}
