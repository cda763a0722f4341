package dev.halfulp.internal.formats.parquet;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.table.Choice;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.onnx.table.Categories;
import dev.hardwood.metadata.PhysicalType;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Goes through the rows of a Parquet file. Its columns are decoded apart, so it takes a block of rows from each at a time, and
 * transposes the block's floats when they are first asked for.
 */
final class ParquetCursor implements Cursor {
    /** About the values that the library decodes at once, over all columns. */
    private static final int BATCH_VALUES = 1 << 18;

    private static final int MAX_BATCH_ROWS = 1 << 14;

    /** About the values in a block, which stays in the cache while it is transposed. */
    private static final int BLOCK_VALUES = 1 << 15;

    private final ParquetPart part;
    private final Choice choice;
    private final boolean missingIsNaN;
    private final RangeWatch range;
    private final String source;
    private final long rows;
    private final int width;
    private final int mostRows;

    /** For each of a row's values, the position of its column and its place in that column's list. */
    private final int[] positions;

    private final int[] elements;

    /** The positions of the columns that are decoded, each once, and by position their values. */
    private final int[] decoded;

    private final ColumnValues[] columns;

    /** The block's floats, row after row, in the columns that are marked as transposed. */
    private final float[] block;

    private final boolean[] transposed;
    private boolean closed;
    private long blockStart;
    private int blockRows;
    private int row;

    ParquetCursor(ParquetPart part, Choice choice, boolean missingIsNaN, RangeWatch range) {
        this.part = part;
        this.choice = choice;
        this.missingIsNaN = missingIsNaN;
        this.range = range;
        source = part.name() + ", row ";
        rows = part.rows();
        positions = choice.columnOfEach();
        elements = choice.elementOfEach();
        width = Math.max(positions.length, 1);
        mostRows = Math.max(BLOCK_VALUES / width, 1);
        decoded = IntStream.concat(IntStream.of(choice.positions()), IntStream.of(choice.ids()))
                .distinct()
                .toArray();
        columns = new ColumnValues[part.header().size()];
        block = new float[mostRows * width];
        transposed = new boolean[width];
    }

    @Override
    public boolean next() {
        return ++row < blockRows || nextBlock();
    }

    private boolean nextBlock() {
        int passed = blockRows;
        blockStart += passed;
        blockRows = 0;
        row = 0;
        if (blockStart >= rows) {
            close();
            return false;
        }
        part.pass(blockStart);
        for (int position : decoded) {
            if (columns[position] == null) {
                columns[position] = part.open(position, Math.clamp(BATCH_VALUES / width, 1, MAX_BATCH_ROWS), range);
            }
            columns[position].pass(passed);
        }
        blockRows = Math.clamp(rows - blockStart, 1, mostRows);
        for (int position : decoded) {
            blockRows = Math.min(blockRows, columns[position].rowsAhead());
        }
        for (int k = 0; k < choice.positions().length; k++) {
            requireWidth(columns[choice.positions()[k]], choice.widths()[k]);
        }
        Arrays.fill(transposed, false);
        return true;
    }

    private void requireWidth(ColumnValues column, int wanted) {
        for (int at = 0; at < blockRows && (column.isList() || wanted != 1); at++) {
            int length = column.length(at);
            if (length != wanted && length >= 0) {
                throw fault(
                        at,
                        column,
                        (length == 0 ? "is an empty list" : "has " + length + " values") + ", where other rows have "
                                + wanted);
            }
        }
    }

    void close() {
        if (!closed) {
            closed = true;
            part.close();
        }
    }

    @Override
    public void floats(int first, int count, float[] into, int at) {
        floatsOfRows(1, first, count, into, at);
    }

    @Override
    public int rowsAtHand() {
        return blockRows - row;
    }

    @Override
    public void floatsOfRows(int some, int first, int count, float[] into, int at) {
        if (!transposed[first]) {
            transpose(first, first + count);
            transposed[first] = true;
        }
        int run = count == width ? some : 1;
        for (int k = 0; k < some; k += run) {
            System.arraycopy(block, (row + k) * width + first, into, at + k * count, run * count);
        }
    }

    private void transpose(int first, int end) {
        for (int column = first, next; column < end; column = next) {
            next = column + 1;
            while (next < end && elements[next] > 0) {
                next++;
            }
            if (!columns[positions[column]].copyFloats(
                    blockRows, elements[column], next - column, missingIsNaN, block, column, width)) {
                convert(column, next);
            }
        }
    }

    private void convert(int first, int end) {
        for (int at = 0; at < blockRows; at++) {
            for (int column = first; column < end; column++) {
                block[at * width + column] = (float) number(at, column, DType.F32);
            }
        }
    }

    @Override
    public double number(int column, DType dtype) {
        return number(row, column, dtype);
    }

    private double number(int at, int column, DType dtype) {
        ColumnValues values = columns[positions[column]];
        if (!values.isNull(at, elements[column])) {
            return values.number(at, elements[column], dtype);
        } else if (missingIsNaN) {
            return Double.NaN;
        }
        throw fault(at, values, "is null; --missing nan reads that as NaN");
    }

    @Override
    public boolean isMissing(int column) {
        return columns[positions[column]].isNull(row, elements[column]);
    }

    @Override
    public String text(int column) {
        return isMissing(column) ? "" : columns[positions[column]].text(row, elements[column]);
    }

    @Override
    public String category(int column, Categories known) {
        if (isMissing(column)) {
            return known.ofNull();
        }
        return part.schema(positions[column]).type() == PhysicalType.BOOLEAN
                ? known.of(number(column, DType.F32) == 1)
                : text(column);
    }

    @Override
    public String id(int index) {
        ColumnValues ids = columns[choice.ids()[index]];
        return ids.isNull(row, 0) ? null : ids.text(row, 0);
    }

    @Override
    public boolean hasId(int index) {
        return !columns[choice.ids()[index]].isNull(row, 0);
    }

    @Override
    public long integerId(int index) {
        return ((ParquetColumn) columns[choice.ids()[index]]).integer(row);
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public long position() {
        return blockStart + row;
    }

    private FormatException fault(int at, ColumnValues column, String cause) {
        return new FormatException(
                source + (blockStart + at), "column " + FormatException.quote(column.name()) + " " + cause);
    }
}
