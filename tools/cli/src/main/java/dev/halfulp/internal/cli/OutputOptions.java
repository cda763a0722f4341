package dev.halfulp.internal.cli;

import dev.halfulp.internal.formats.FormatException;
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
            description = "A .npy or .csv file, written whole or not at all.")
    Path file;

    /** Whether the output is a .npy file. It refuses a bad one, and so comes before any work. */
    boolean isNpy() {
        if (file == null) {
            return false;
        }
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (!name.matches("(?s).*\\.(npy|csv|txt)")) {
            throw new FormatException(file.toString(), "the name of the output must end in .npy or .csv");
        }
        WholeFile.requireWritable(file);
        return name.endsWith(".npy");
    }

    void write(Console console, WholeFile.Contents contents) {
        if (file == null) {
            console.write(contents);
        } else {
            WholeFile.write(file, contents);
        }
    }

    void writeTable(Console console, List<String> header, Consumer<TableWriter> rows) {
        boolean npy = isNpy();
        write(console, out -> {
            var table = new TableWriter(out, npy, header);
            try {
                rows.accept(table);
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
            table.finish();
        });
    }
}
