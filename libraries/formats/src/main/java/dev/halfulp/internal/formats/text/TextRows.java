package dev.halfulp.internal.formats.text;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.Rows;
import dev.halfulp.internal.formats.table.RowsBuilder;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Delimited text as rows. */
public record TextRows(TextTable table) implements RowFile, Cursor {
    @Override
    public List<String> header() {
        return table.header();
    }

    @Override
    public int fileWidth() {
        return table.width();
    }

    @Override
    public int choose(List<String> columns, Optional<String> idColumn) {
        return table.choose(columns, idColumn);
    }

    @Override
    public List<String> columnNames() {
        return table.columnNames();
    }

    @Override
    public boolean chooseByName(List<String> names) {
        return table.chooseByName(names);
    }

    @Override
    public Rows read(int most, DType dtype) {
        var rows = new RowsBuilder(table.file(), table.columns(), dtype);
        while (rows.count() < most && table.next()) {
            rows.add(table.line(), table.id(), column -> table.number(column, dtype));
        }
        return rows.build();
    }

    @Override
    public Cursor cursor(DType dtype) {
        return this;
    }

    @Override
    public boolean next() {
        return table.next();
    }

    @Override
    public double number(int column, DType dtype) {
        return table.number(column, dtype);
    }

    @Override
    public String text(int column) {
        return Text.requireLegible(table.field(column), place());
    }

    @Override
    public long integer(int column) {
        return Numbers.parseWhole(table.spelledPlainly(column));
    }

    @Override
    public String id() {
        return table.id() == null ? null : Text.requireLegible(table.id(), place());
    }

    @Override
    public Supplier<String> place() {
        long line = table.line();
        return () -> table.file() + ", line " + line;
    }
}
