package dev.halfulp.internal.formats.binary;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.Rows;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The rows of a mapped file: a {@code .npy} table, or vectors that each follow their dimension as a 32-bit integer. */
public final class BinaryRows implements RowFile {
    private static final ValueLayout.OfInt DIMENSION = JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** Where the elements are, in bytes. */
    private record Layout(long rows, int width, int prefix, long rowStride, long columnStride) {}

    private final String file;
    private final MemorySegment stored;
    private final Encoding encoding;
    private final Layout layout;
    private final RangeWatch range;
    private Columns columns;
    private long next;

    private BinaryRows(String file, MemorySegment stored, Encoding encoding, RangeWatch range, Layout layout) {
        this.range = range;
        this.file = file;
        this.stored = stored;
        this.encoding = encoding;
        this.layout = layout;
    }

    /** A vector is one row. */
    public static BinaryRows of(NpyFile npy) {
        List<Long> shape = npy.shape();
        if (shape.isEmpty() || shape.size() > 2 || shape.getLast() < 1 || shape.getLast() > Columns.MAX_WIDTH) {
            throw new FormatException(npy.name(), "shape " + NdArray.describe(shape) + " is no table of vectors");
        }
        long rows = shape.size() == 1 ? 1 : shape.getFirst();
        int width = shape.getLast().intValue();
        long bytes = npy.encoding().bytes();
        return new BinaryRows(
                npy.name(),
                npy.stored(),
                npy.encoding(),
                npy.range(),
                npy.fortranOrder()
                        ? new Layout(rows, width, 0, bytes, rows * bytes)
                        : new Layout(rows, width, 0, width * bytes, bytes));
    }

    public static BinaryRows ofVectors(Input input, Format format, ReadOptions options) {
        var encoding = new Encoding(
                format == Format.FVECS ? 'f' : format == Format.IVECS ? 'i' : 'u',
                format == Format.BVECS ? 1 : 4,
                ByteOrder.LITTLE_ENDIAN);
        MemorySegment all = input.contents();
        int width = all.byteSize() < Integer.BYTES ? 0 : all.get(DIMENSION, 0);
        long stride = Integer.BYTES + (long) width * encoding.bytes();
        if (width < 1 || width > Columns.MAX_WIDTH || all.byteSize() % stride != 0) {
            throw new FormatException(
                    input.name(),
                    "it is truncated or damaged: its " + all.byteSize() + " bytes are no whole number of vectors of "
                            + width);
        }
        return new BinaryRows(
                input.name(),
                all,
                encoding,
                new RangeWatch(input.name(), options.notes()),
                new Layout(all.byteSize() / stride, width, Integer.BYTES, stride, encoding.bytes()));
    }

    @Override
    public int fileWidth() {
        return layout.width();
    }

    @Override
    public int choose(List<String> chosen, Optional<String> idColumn) {
        columns = new Columns(chosen, idColumn, layout.width(), file);
        return columns.positions.length;
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(layout.rows());
    }

    @Override
    public Rows read(int most, DType dtype) {
        long first = next;
        int count = (int) Math.min(most, layout.rows() - first);
        Rows.requireRoom(file, count, columns.positions.length, dtype);
        next += count;
        IntFunction<String> place = row -> file + ", row " + (first + row);
        var ids = new ArrayList<String>();
        for (int row = 0; row < count; row++) {
            long start = (first + row) * layout.rowStride();
            if (layout.prefix() > 0 && stored.get(DIMENSION, start) != layout.width()) {
                throw new FormatException(
                        place.apply(row),
                        "its dimension is " + stored.get(DIMENSION, start) + ", where the first row's is "
                                + layout.width());
            } else if (columns.id >= 0) {
                ids.add(encoding.text(stored, start + layout.prefix() + columns.id * layout.columnStride()));
            }
        }
        return new Rows(
                encoding.decode(
                        packed(first, count), List.of((long) count, (long) columns.positions.length), dtype, range),
                ids,
                place);
    }

    /** The chosen elements of some rows, next to each other. */
    private MemorySegment packed(long first, int count) {
        long bytes = encoding.bytes();
        long rowBytes = columns.positions.length * bytes;
        boolean wholeRows = layout.columnStride() == bytes
                && Arrays.equals(
                        columns.positions, IntStream.range(0, layout.width()).toArray());
        if (wholeRows && layout.rowStride() == rowBytes) {
            return stored.asSlice(first * rowBytes, count * rowBytes);
        }
        MemorySegment packed = MemorySegment.ofArray(new byte[Math.toIntExact(count * rowBytes)]);
        for (int row = 0; row < count; row++) {
            long start = (first + row) * layout.rowStride() + layout.prefix();
            for (int k = 0; k < (wholeRows ? 1 : columns.positions.length); k++) {
                MemorySegment.copy(
                        stored,
                        start + columns.positions[k] * layout.columnStride(),
                        packed,
                        row * rowBytes + k * bytes,
                        wholeRows ? rowBytes : bytes);
            }
        }
        return packed;
    }
}
