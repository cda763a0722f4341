package dev.halfulp.internal.formats.prose;

import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.Field;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** The texts in some columns of a file, a row at a time. A missing text is an error. */
public interface ProseFile {
    /**
     * A row's texts, in the order of the chosen columns.
     *
     * @param id null if no column of ids was chosen
     * @param place the file, and the line or row there
     */
    record Row(String id, List<String> texts, Supplier<String> place) {}

    /** The next row, or nothing at the end. */
    Optional<Row> next();

    default OptionalLong rowCount() {
        return OptionalLong.empty();
    }

    default Field.Kind kindOfIds() {
        return Field.Kind.TEXT;
    }

    /**
     * Opens a table, or if the options choose no column, a file with a text on each line.
     *
     * @param quotes whether a cell that begins with a double quote is quoted
     */
    static ProseFile open(Input input, ReadOptions options, Optional<String> idColumn, boolean quotes) {
        return switch (input.isFolder() ? Format.PARQUET : DataFiles.formatOfTable(input, options)) {
            case PARQUET, JSONL -> new TableProse(input, options, idColumn);
            case CSV, TSV, TEXT -> new DelimitedProse(input, options, idColumn, quotes);
            default -> throw new FormatException(input.name(), "texts are read from parquet, jsonl, csv, tsv or text");
        };
    }
}
