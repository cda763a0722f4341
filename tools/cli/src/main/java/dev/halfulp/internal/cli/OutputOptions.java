package dev.halfulp.internal.cli;

import dev.halfulp.internal.formats.ArrayWriter;
import dev.halfulp.internal.formats.Field;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.ParquetTable;
import dev.halfulp.internal.formats.TableWriter;
import dev.halfulp.internal.formats.WholeFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** Where results go. */
final class OutputOptions {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "A .npy, .csv or .parquet file, written whole or not at all.")
    Path file;

    /** The format of the output. It refuses a bad file, and so comes before any work. */
    Format format() {
        if (file == null) {
            return Format.CSV;
        }
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (!name.matches("(?s).*\\.(npy|csv|txt|parquet)")) {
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

    void writeArray(Console console, ArrayWriter array) {
        write(
                console,
                switch (format()) {
                    case NPY -> array::writeNpy;
                    case PARQUET -> out -> ParquetTable.write(array, out);
                    default -> array::writeText;
                });
    }

    void writeTable(Console console, List<Field> header, Consumer<TableWriter> rows) {
        Format format = format();
        write(console, out -> {
            try (TableWriter table = TableWriter.of(out, format, header)) {
                rows.accept(table);
                table.finish();
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        });
    }
}
