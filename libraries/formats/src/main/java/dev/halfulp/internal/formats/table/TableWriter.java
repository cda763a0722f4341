package dev.halfulp.internal.formats.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;

/** Writes a table of results a cell at a time, row after row, or many rows at a time by their columns. */
public abstract class TableWriter implements AutoCloseable {
    /** The cells of some rows in one column. */
    public sealed interface Column {}

    /** Numbers that their field's type holds exactly. */
    public record Floats(IntToDoubleFunction value) implements Column {}

    public record Integers(IntToLongFunction value, IntPredicate missing) implements Column {}

    /** Cells as {@link #text} takes them. */
    public record Texts(IntFunction<String> value) implements Column {}

    public final List<Field> fields;

    /** That of the next cell. */
    private int column;

    public TableWriter(List<Field> fields) {
        this.fields = fields;
    }

    /** Adds a cell of text or of an integer's digits, or with null a missing value. */
    public final TableWriter text(String cell) {
        if (cell == null) {
            putMissing(column);
        } else {
            put(column, cell);
        }
        return advance();
    }

    /** Adds a number that its field's type holds exactly. */
    public final TableWriter number(double value) {
        put(column, value);
        return advance();
    }

    /** Adds whole rows, with a column for each field. */
    public void write(List<Column> columns, int rows) {
        for (int row = 0; row < rows; row++) {
            writeRow(columns, row);
        }
    }

    private void writeRow(List<Column> columns, int row) {
        for (Column cells : columns) {
            if (cells instanceof Floats floats) {
                number(floats.value().applyAsDouble(row));
            } else if (cells instanceof Integers integers) {
                text(
                        integers.missing().test(row)
                                ? null
                                : Long.toString(integers.value().applyAsLong(row)));
            } else {
                text(((Texts) cells).value().apply(row));
            }
        }
    }

    private TableWriter advance() {
        if (++column == fields.size()) {
            column = 0;
            try {
                endRow();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return this;
    }

    protected abstract void put(int position, String cell);

    protected void put(int position, double value) {
        put(position, fields.get(position).kind().print(value));
    }

    protected void putMissing(int position) {
        put(position, "");
    }

    protected abstract void endRow() throws IOException;

    /** Adds keys and values to a format that has room for them. */
    public void describe(Map<String, String> metadata) {}

    /** Writes what is still held. */
    public abstract void finish() throws IOException;

    /** Frees what the writer holds, whether or not it has finished. */
    @Override
    public void close() throws IOException {}
}
