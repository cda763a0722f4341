package dev.halfulp.internal.formats.prose;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.RowFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** Texts in Parquet, JSON Lines or a folder, where a null is missing and an empty string is a text. */
final class TableProse implements ProseFile {
    private final RowFile file;
    private final List<String> columns;
    private final Cursor cursor;
    private final boolean hasIds;

    TableProse(Input input, ReadOptions options, Optional<String> idColumn) {
        file = DataFiles.table(input, options);
        columns = options.columns();
        if (columns.isEmpty()) {
            throw ProseLayout.noColumnChosen(input.name(), file.header());
        } else if (file.choose(columns, idColumn) != columns.size()) {
            throw new FormatException(input.name(), "a column of texts must have one text in a row, not a list");
        } else if (file.idFields().size() > 1) {
            throw new FormatException(input.name(), "the ids must be one column");
        }
        hasIds = idColumn.isPresent();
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
        return Optional.of(new Row(
                hasIds ? Text.requireLegible(Objects.requireNonNullElse(cursor.id(0), ""), cursor.place()) : null,
                texts,
                cursor.place()));
    }

    @Override
    public OptionalLong rowCount() {
        return file.rowCount();
    }

    @Override
    public Field.Kind kindOfIds() {
        return hasIds ? file.idFields().getFirst().kind() : Field.Kind.TEXT;
    }
}
