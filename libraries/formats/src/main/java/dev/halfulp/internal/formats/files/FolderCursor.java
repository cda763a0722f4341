package dev.halfulp.internal.formats.files;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.table.Choice;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.onnx.table.Categories;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Goes through the parts of a folder in turn, and adds to their rows the values in the names of their folders. */
final class FolderCursor implements Cursor {
    private final Iterator<OpenPart> parts;
    private final Function<RowFile, Cursor> start;
    private final List<String> partitionNames;
    private final ReadOptions options;

    /** For each of a row's values and ids, its index in the part's cursor, or else the complement of that among the partition's names. */
    private final int[] values;

    private final int[] ids;
    private final boolean allStored;
    private OpenPart part;
    private Cursor row;

    /**
     * @param start gives a part's cursor over the chosen columns that it holds
     * @param stored the number of columns that the parts hold, after which come those of the partition
     */
    FolderCursor(
            Iterator<OpenPart> parts,
            Function<RowFile, Cursor> start,
            Choice choice,
            int stored,
            List<String> partitionNames,
            ReadOptions options) {
        this.parts = parts;
        this.start = start;
        this.partitionNames = partitionNames;
        this.options = options;
        values = indices(choice.columnOfEach(), stored);
        ids = indices(choice.ids(), stored);
        allStored = IntStream.of(values).allMatch(index -> index >= 0);
    }

    private static int[] indices(int[] columns, int stored) {
        var indices = new int[columns.length];
        for (int k = 0, next = 0; k < columns.length; k++) {
            indices[k] = columns[k] < stored ? next++ : ~(columns[k] - stored);
        }
        return indices;
    }

    @Override
    public boolean next() {
        while (part == null || !row.next()) {
            closePart();
            if (!parts.hasNext()) {
                return false;
            }
            part = parts.next();
            row = start.apply(part.rows());
        }
        return true;
    }

    void closePart() {
        if (part != null) {
            part.close();
            part = null;
        }
    }

    private String partitionValue(int index) {
        return part.partition().get(partitionNames.get(~index));
    }

    @Override
    public double number(int column, DType dtype) {
        if (values[column] >= 0) {
            return row.number(values[column], dtype);
        }
        String cell = partitionValue(values[column]);
        if (Numbers.isNumber(cell)) {
            return Numbers.parse(cell, dtype);
        } else if (Numbers.isTruthValue(cell)) {
            return (double) Numbers.parseWhole(cell);
        } else if (cell.isEmpty() && options.missingIsNaN()) {
            return Double.NaN;
        }
        throw new FormatException(
                part.rows().name(),
                "the column " + FormatException.quote(partitionNames.get(~values[column]))
                        + " in the names of its folders "
                        + (cell.isEmpty()
                                ? "is null; --missing nan reads that as NaN"
                                : "holds " + FormatException.quote(cell) + ", not a number; --columns picks columns"));
    }

    @Override
    public void floats(int first, int count, float[] into, int at) {
        if (allStored) {
            row.floats(first, count, into, at);
            return;
        }
        for (int column = first, next; column < first + count; column = next) {
            next = column + 1;
            while (values[column] >= 0 && next < first + count && values[next] >= 0) {
                next++;
            }
            if (values[column] >= 0) {
                row.floats(values[column], next - column, into, at + column - first);
            } else {
                into[at + column - first] = (float) number(column, DType.F32);
            }
        }
    }

    @Override
    public int rowsAtHand() {
        return allStored ? row.rowsAtHand() : 1;
    }

    @Override
    public void floatsOfRows(int rows, int first, int count, float[] into, int at) {
        if (allStored) {
            row.floatsOfRows(rows, first, count, into, at);
        } else {
            floats(first, count, into, at);
        }
    }

    @Override
    public boolean isMissing(int column) {
        return values[column] >= 0
                ? row.isMissing(values[column])
                : text(column).isEmpty();
    }

    @Override
    public String text(int column) {
        return values[column] >= 0 ? row.text(values[column]) : partitionValue(values[column]);
    }

    @Override
    public String category(int column, Categories known) {
        return values[column] >= 0 ? row.category(values[column], known) : known.ofCell(text(column), String::isEmpty);
    }

    @Override
    public long integer(int column) {
        return values[column] >= 0 ? row.integer(values[column]) : Numbers.parseWhole(text(column));
    }

    @Override
    public String id(int index) {
        if (ids[index] >= 0) {
            return row.id(ids[index]);
        }
        String cell = partitionValue(ids[index]);
        return cell.isEmpty() ? null : cell;
    }

    @Override
    public boolean hasId(int index) {
        return ids[index] >= 0 ? row.hasId(ids[index]) : id(index) != null;
    }

    @Override
    public long integerId(int index) {
        return row.integerId(ids[index]);
    }

    @Override
    public String source() {
        return row.source();
    }

    @Override
    public long position() {
        return row.position();
    }
}
