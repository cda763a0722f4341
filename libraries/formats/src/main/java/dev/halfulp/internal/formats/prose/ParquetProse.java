package dev.halfulp.internal.formats.prose;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.parquet.ParquetRows;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Texts in Parquet, where a null is missing and an empty string is a text. */
final class ParquetProse implements ProseFile {
    private final ParquetRows file;
    private final List<String> columns;
    private final Cursor cursor;

    ParquetProse(Input input, ReadOptions options, Optional<String> idColumn) {
        file = new ParquetRows(input, options);
        columns = options.columns();
        if (columns.isEmpty()) {
            throw ProseLayout.noColumnChosen(input.name(), file.header());
        } else if (file.choose(columns, idColumn) != columns.size()) {
            throw new FormatException(input.name(), "a column of texts must have one text in a row, not a list");
        }
        cursor = file.cursor(DType.F64);
    }

    @Override
    public Optional<Row> next() {
        if (!cursor.next()) {
            return Optional.empty();
        }
        var texts = new ArrayList<String>();
        for (int column = 0; column < columns.size(); column++) {
            if (cursor.isMissing(column)) {
                throw new FormatException(
                        cursor.place().get(),
                        "the text in column " + FormatException.quote(columns.get(column)) + " is missing");
            }
            texts.add(cursor.text(column));
        }
        return Optional.of(new Row(cursor.id(), texts, cursor.place()));
    }

    @Override
    public OptionalLong rowCount() {
        return file.rowCount();
    }

    @Override
    public Field.Kind kindOfIds() {
        return file.kindOfIds();
    }
}
