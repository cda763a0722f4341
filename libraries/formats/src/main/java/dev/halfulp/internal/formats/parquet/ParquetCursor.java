package dev.halfulp.internal.formats.parquet;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.table.Cursor;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Goes through the rows of some Parquet files. Their columns are decoded apart, so it takes a block of rows from each at a
 * time, and transposes the block's floats when they are first asked for.
 */
final class ParquetCursor implements Cursor {
    /** About the values that the library decodes at once, over all columns. */
    private static final int BATCH_VALUES = 1 << 18;

    private static final int MAX_BATCH_ROWS = 1 << 14;

    /** About the values in a block, which stays in the cache while it is transposed. */
    private static final int BLOCK_VALUES = 1 << 15;

    /**
     * What is read. Each column that is decoded has a slot.
     *
     * @param places where the slots' columns are in a file
     * @param widths the values that a row has in each slot
     * @param slots the slot of each of a row's numbers
     * @param elements the place of each number among the values of its slot
     * @param idSlot -1 if the rows have no ids
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Choice(Function<ParquetPart, int[]> places, int[] widths, int[] slots, int[] elements, int idSlot) {}

    private final Iterator<Supplier<ParquetPart>> parts;
    private final Choice choice;
    private final boolean missingIsNaN;
    private final RangeWatch range;
    private final int width;
    private final int mostRows;
    private final ParquetColumn[] columns;

    /** The block's floats, row after row, in the columns that are marked as transposed. */
    private final float[] block;

    private final boolean[] transposed;
    private ParquetPart part;
    private long rowsOfPart;
    private long blockStart;
    private int blockRows;
    private int row;

    ParquetCursor(Iterator<Supplier<ParquetPart>> parts, Choice choice, boolean missingIsNaN, RangeWatch range) {
        this.parts = parts;
        this.choice = choice;
        this.missingIsNaN = missingIsNaN;
        this.range = range;
        width = choice.slots.length;
        mostRows = Math.max(BLOCK_VALUES / width, 1);
        columns = new ParquetColumn[choice.widths.length];
        block = new float[mostRows * width];
        transposed = new boolean[width];
    }

    @Override
    public boolean next() {
        return ++row < blockRows || nextBlock();
    }

    private boolean nextBlock() {
        for (int slot = 0; slot < columns.length && blockRows > 0; slot++) {
            columns[slot].pass(blockRows);
        }
        blockStart += blockRows;
        blockRows = 0;
        row = 0;
        while (blockStart >= rowsOfPart) {
            closePart();
            if (!parts.hasNext()) {
                return false;
            }
            openPart(parts.next().get());
        }
        blockRows = Math.clamp(rowsOfPart - blockStart, 1, mostRows);
        for (ParquetColumn column : columns) {
            blockRows = Math.min(blockRows, column.rowsAhead());
        }
        for (int slot = 0; slot < columns.length; slot++) {
            requireWidth(columns[slot], choice.widths[slot]);
        }
        Arrays.fill(transposed, false);
        return true;
    }

    private void requireWidth(ParquetColumn column, int wanted) {
        for (int at = 0; at < blockRows && (column.isList() || wanted != 1); at++) {
            if (column.length(at) != wanted && column.length(at) >= 0) {
                throw new FormatException(
                        place(at).get(),
                        "column " + FormatException.quote(column.name()) + " has " + column.length(at)
                                + " values, where the first row has " + wanted);
            }
        }
    }

    private void openPart(ParquetPart opened) {
        part = opened;
        rowsOfPart = part.rows();
        blockStart = 0;
        int[] places = choice.places.apply(part);
        for (int slot = 0; slot < places.length && rowsOfPart > 0; slot++) {
            columns[slot] = part.open(places[slot], Math.clamp(BATCH_VALUES / width, 1, MAX_BATCH_ROWS), range);
        }
    }

    void closePart() {
        if (part != null) {
            part.close();
            part = null;
        }
    }

    @Override
    public void floats(int first, int count, float[] into, int at) {
        if (!transposed[first]) {
            transpose(first, first + count);
            transposed[first] = true;
        }
        System.arraycopy(block, row * width + first, into, at, count);
    }

    private void transpose(int first, int end) {
        for (int column = first, count; column < end; column += count) {
            int slot = choice.slots[column];
            int element = choice.elements[column];
            count = Math.min(choice.widths[slot] - element, end - column);
            if (!columns[slot].copyFloats(blockRows, element, count, missingIsNaN, block, column, width)) {
                convert(column, column + count);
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
        ParquetColumn values = columns[choice.slots[column]];
        if (!values.isNull(at, choice.elements[column])) {
            return values.number(at, choice.elements[column], dtype);
        } else if (missingIsNaN) {
            return Double.NaN;
        }
        throw new FormatException(
                place(at).get(),
                "column " + FormatException.quote(values.name()) + " is null; --missing nan reads that as NaN");
    }

    @Override
    public String text(int column) {
        return cell(choice.slots[column], choice.elements[column]);
    }

    @Override
    public boolean isMissing(int column) {
        return columns[choice.slots[column]].isNull(row, choice.elements[column]);
    }

    @Override
    public String id() {
        return choice.idSlot < 0 ? null : cell(choice.idSlot, 0);
    }

    private String cell(int slot, int element) {
        return columns[slot].isNull(row, element) ? "" : columns[slot].text(row, element);
    }

    @Override
    public Supplier<String> place() {
        return place(row);
    }

    private Supplier<String> place(int at) {
        String name = part.name();
        long number = blockStart + at;
        return () -> name + ", row " + number;
    }
}
