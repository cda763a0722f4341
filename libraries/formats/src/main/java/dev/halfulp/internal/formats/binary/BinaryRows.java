package dev.halfulp.internal.formats.binary;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Bytes;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.Ids;
import dev.halfulp.internal.formats.table.Places;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.Rows;
import dev.halfulp.internal.io.GrowingSegment;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The rows of a {@code .npy} table, or vectors that each follow their dimension as a 32-bit integer. */
public final class BinaryRows extends RowFile {
    private static final ValueLayout.OfInt DIMENSION = JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** About the bytes that are read at a time, where they must be rearranged or converted. */
    private static final int PIECE = 1 << 20;

    /**
     * Where the elements are.
     *
     * @param start the offset of the first row
     * @param prefix the bytes before the elements of each row
     */
    private record Layout(long start, long rows, int width, int prefix, boolean byColumn) {}

    private final Bytes stored;
    private final Encoding encoding;
    private final Layout layout;
    private final RangeWatch range;
    private final Supplier<GrowingSegment> asStored = GrowingSegment.ring(1);
    private final Supplier<GrowingSegment> asChosen = GrowingSegment.ring(1);
    private long next;

    private BinaryRows(String file, ReadOptions options, Bytes stored, Encoding encoding, Layout layout) {
        super(file, options);
        this.stored = stored;
        this.encoding = encoding;
        this.layout = layout;
        range = new RangeWatch(file, options.notes());
    }

    /** A vector is one row. */
    public static BinaryRows of(NpyFile npy, ReadOptions options) {
        List<Long> shape = npy.shape();
        if (shape.isEmpty() || shape.size() > 2 || shape.getLast() < 1 || shape.getLast() > Columns.MAX_WIDTH) {
            throw new FormatException(npy.name(), "shape " + NdArray.describe(shape) + " is no table of vectors");
        }
        long rows = shape.size() == 1 ? 1 : shape.getFirst();
        return new BinaryRows(
                npy.name(),
                options,
                npy.bytes(),
                npy.encoding(),
                new Layout(npy.start(), rows, shape.getLast().intValue(), 0, npy.fortranOrder() && rows > 1));
    }

    public static BinaryRows ofVectors(Input input, Format format, ReadOptions options) {
        var encoding = new Encoding(
                format == Format.FVECS ? 'f' : format == Format.IVECS ? 'i' : 'u',
                format == Format.BVECS ? 1 : 4,
                ByteOrder.LITTLE_ENDIAN);
        Bytes all = input.contents();
        int width = all.size() < Integer.BYTES ? 0 : all.read(0, Integer.BYTES).get(DIMENSION, 0);
        long stride = Integer.BYTES + (long) width * encoding.bytes();
        if (width < 1 || width > Columns.MAX_WIDTH || all.size() % stride != 0) {
            throw new FormatException(
                    input.name(),
                    "it is truncated or damaged: its " + all.size() + " bytes are no whole number of vectors of "
                            + width);
        }
        return new BinaryRows(
                input.name(), options, all, encoding, new Layout(0, all.size() / stride, width, Integer.BYTES, false));
    }

    @Override
    public int columnCount() {
        return layout.width();
    }

    @Override
    public Kind kindOf(int column) {
        return Kind.NUMBER;
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(layout.rows());
    }

    @Override
    public Rows read(int most, DType dtype, GrowingSegment memory) {
        int count = (int) Math.min(most, layout.rows() - next);
        int[] positions = choice().positions();
        Rows.requireRoom(name, count, positions.length, dtype);
        long rowBytes = (long) positions.length * dtype.bytes();
        MemorySegment values = memory.append(count * rowBytes);
        boolean wholeRows = !layout.byColumn()
                && Arrays.equals(positions, IntStream.range(0, layout.width()).toArray());
        var ids = new Ids(idFields());
        if (wholeRows && layout.prefix() == 0 && choice().ids().length == 0 && encoding.isNative(dtype)) {
            stored.read(layout.start() + next * rowBytes, values);
        } else {
            // By column there is a read for each column of each piece, so the pieces are as long as can be.
            int step = layout.byColumn() ? count : Math.clamp(PIECE / storedRowBytes(), 1, PIECE);
            for (int done = 0; done < count; done += step) {
                int some = Math.min(step, count - done);
                readPiece(next + done, some, wholeRows, values.asSlice(done * rowBytes, some * rowBytes), dtype, ids);
            }
        }
        next += count;
        return new Rows(
                new NdArray(List.of((long) count, (long) positions.length), dtype, values),
                ids,
                new Places().add(name + ", row ", next - count, count));
    }

    private long storedRowBytes() {
        return layout.prefix() + (long) layout.width() * encoding.bytes();
    }

    private void readPiece(long first, int count, boolean wholeRows, MemorySegment values, DType dtype, Ids ids) {
        int[] positions = choice().positions();
        int[] idPositions = choice().ids();
        long bytes = encoding.bytes();
        long rowBytes = positions.length * bytes;
        MemorySegment piece = layout.byColumn() ? readColumns(first, count) : readRows(first, count);
        MemorySegment packed =
                encoding.isNative(dtype) ? values : asChosen.get().append(count * rowBytes);
        if (layout.byColumn()) {
            transpose(piece, count, positions.length, packed);
        }
        for (int row = 0; row < count; row++) {
            for (int k = 0, run; k < positions.length && !layout.byColumn(); k += run) {
                run = wholeRows ? positions.length : neighbours(positions, k);
                MemorySegment.copy(
                        piece, offset(row, count, k, positions[k]), packed, row * rowBytes + k * bytes, run * bytes);
            }
            for (int k = 0; k < idPositions.length; k++) {
                ids.add(encoding.text(piece, offset(row, count, positions.length + k, idPositions[k])));
            }
        }
        if (!encoding.isNative(dtype)) {
            encoding.decode(packed, values, dtype, range);
        }
    }

    /** How many positions, from one on, follow each other. */
    private static int neighbours(int[] positions, int first) {
        int end = first + 1;
        while (end < positions.length && positions[end] == positions[end - 1] + 1) {
            end++;
        }
        return end - first;
    }

    /** Turns the first columns of a piece into rows, a few rows at a time. */
    private void transpose(MemorySegment columns, int rows, int width, MemorySegment into) {
        long bytes = encoding.bytes();
        int step = Math.clamp(PIECE / Long.BYTES / width, 1, rows);
        var column = new long[step];
        var block = new long[step * width];
        for (int first = 0; first < rows; first += step) {
            int some = Math.min(step, rows - first);
            for (int k = 0; k < width; k++) {
                Words.read(
                        columns.asSlice(offset(first, rows, k, 0), some * bytes),
                        encoding.bytes(),
                        ByteOrder.nativeOrder(),
                        column);
                for (int row = 0; row < some; row++) {
                    block[row * width + k] = column[row];
                }
            }
            Words.write(block, encoding.bytes(), into.asSlice(first * bytes * width, some * bytes * width));
        }
    }

    /** Where a piece of some rows has the element of a column, which has an index among the chosen ones and the ids. */
    private long offset(int row, int count, int index, int position) {
        return layout.byColumn()
                ? ((long) index * count + row) * encoding.bytes()
                : row * storedRowBytes() + layout.prefix() + (long) position * encoding.bytes();
    }

    private MemorySegment readRows(long first, int count) {
        MemorySegment piece = stored.read(
                layout.start() + first * storedRowBytes(), asStored.get().append(count * storedRowBytes()));
        for (int row = 0; row < count && layout.prefix() > 0; row++) {
            int dimension = piece.get(DIMENSION, row * storedRowBytes());
            if (dimension != layout.width()) {
                throw new FormatException(
                        name + ", row " + (first + row),
                        "its dimension is " + dimension + ", where the first row's is " + layout.width());
            }
        }
        return piece;
    }

    /** The chosen columns and then those of the ids, one after the other. */
    private MemorySegment readColumns(long first, int count) {
        int[] wanted = IntStream.concat(IntStream.of(choice().positions()), IntStream.of(choice().ids()))
                .toArray();
        long length = (long) count * encoding.bytes();
        MemorySegment piece = asStored.get().append(wanted.length * length);
        for (int k = 0; k < wanted.length; k++) {
            stored.read(
                    layout.start() + (wanted[k] * layout.rows() + first) * encoding.bytes(),
                    piece.asSlice(k * length, length));
        }
        return piece;
    }
}
