package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import dev.halfulp.DType;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.TableWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Where results go. */
final class OutputOptions {
    @Parameter(
            names = "-o",
            placeholder = "FILE",
            description = "A .npy, .csv or .parquet file, written whole or not at all.")
    Path file;

    @Parameter(
            names = "--output",
            splitter = Arguments.Unsplit.class,
            placeholder = "FILE|NAME",
            description = "Another name for -o. For predict it may also name an output of the model to print.")
    List<String> values = new ArrayList<>();

    /** Takes those values of {@code --output} that are not the names of files. */
    List<String> takeNames() {
        List<String> names = values.stream().filter(value -> !isFileName(value)).toList();
        values.removeAll(names);
        return names;
    }

    private static boolean isFileName(String name) {
        return name.toLowerCase(Locale.ROOT).matches("(?s).*\\.(npy|csv|txt|parquet)");
    }

    /** The format of the output. It refuses a bad file, and so comes before any work. */
    Format format() {
        if (values.size() + (file == null ? 0 : 1) > 1) {
            throw new IllegalArgumentException("name only one file for the results");
        } else if (!values.isEmpty()) {
            file = Path.of(values.removeFirst());
        }
        if (file == null) {
            return Format.CSV;
        }
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (!isFileName(name)) {
            throw new FormatException(file.toString(), "the name of the output must end in .npy, .csv or .parquet");
        }
        WholeFile.requireWritable(file);
        return name.endsWith(".npy") ? Format.NPY : name.endsWith(".parquet") ? Format.PARQUET : Format.CSV;
    }

    void write(Console console, WholeFile.Contents contents) {
        if (file == null) {
            console.write(contents);
        } else {
            WholeFile.write(file, contents);
        }
    }

    /** An array in the format of the output. */
    WholeFile.Contents contentsOf(ArrayWriter array) {
        return switch (format()) {
            case NPY -> array::writeNpy;
            case PARQUET -> array::writeParquet;
            default -> array::writeText;
        };
    }

    void writeTable(Console console, List<Field> header, Consumer<TableWriter> rows) {
        writeTable(console, header, DType.F64, rows);
    }

    /** The type is that of a {@code .npy} file, which has one for all its columns. */
    void writeTable(Console console, List<Field> header, DType dtype, Consumer<TableWriter> rows) {
        Format format = format();
        write(console, out -> {
            try (TableWriter table = DataFiles.writer(out, format, header, dtype)) {
                rows.accept(table);
                table.finish();
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        });
    }
}
