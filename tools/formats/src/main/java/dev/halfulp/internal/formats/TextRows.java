package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import java.util.List;
import java.util.Optional;

/** Delimited text as rows. */
record TextRows(TextTable table) implements RowFile {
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
}
