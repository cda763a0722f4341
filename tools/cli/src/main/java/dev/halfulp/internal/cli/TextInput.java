package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.prose.ProseFile;
import dev.halfulp.internal.formats.prose.ProseFile.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;

/** The file of texts that a command reads, and the streaming of its rows. */
final class TextInput {
    /** Texts are sorted by length within a chunk, so it should fill many batches. */
    private static final int CHUNK_ROWS = 1 << 13;

    private static final int CHUNK_CHARACTERS = 1 << 22;

    @Parameter(
            names = "--data",
            required = true,
            placeholder = "FILE",
            description = "The texts: CSV, TSV, Parquet or plain lines, of any size. - is standard input.")
    String data;

    @Parameter(
            names = "--format",
            placeholder = "F",
            description = "parquet, jsonl, csv, tsv or text. Default: detected.")
    Format format;

    @Parameter(
            names = "--header",
            placeholder = "yes|no",
            description = "Whether a table has a header. Default: detected.")
    FileOptions.Answer header;

    @Parameter(names = "--delimiter", placeholder = "C", description = "One character, or tab. Default: detected.")
    String delimiter;

    @Parameter(names = "--encoding", placeholder = "NAME", description = "The character set. Default: UTF-8.")
    String encoding = "UTF-8";

    @Parameter(names = "--no-quotes", description = "Takes double quotes in a table as part of the texts.")
    boolean noQuotes;

    ProseFile open(Input input, List<String> columns, Optional<String> idColumn, Console console) {
        var files = new FileOptions();
        files.columns = columns;
        files.format = format;
        files.header = header;
        files.delimiter = delimiter;
        files.encoding = encoding;
        return ProseFile.open(input, files.forReading(console), idColumn, !noQuotes);
    }

    /** Gives a result for each of some rows, and reports the rows as it does them. */
    interface Work<R> {
        List<R> apply(List<Row> rows, IntConsumer progress);
    }

    private record Done<R>(List<Row> rows, List<R> results) {}

    /** Computes a result for each row, a chunk at a time, and passes them on in the file's order. */
    static <R> void stream(ProseFile file, Console console, Work<R> work, BiConsumer<Row, R> sink) {
        try (var progress = new Progress(console, "rows", file.rowCount().orElse(-1));
                var pipeline = new Pipeline<Done<R>>(
                        1, () -> chunk(file), rows -> new Done<>(rows, work.apply(rows, progress::accept)))) {
            for (Optional<Done<R>> next = pipeline.next(); next.isPresent(); next = pipeline.next()) {
                Done<R> done = next.get();
                for (int k = 0; k < done.rows.size(); k++) {
                    sink.accept(done.rows.get(k), done.results.get(k));
                }
            }
        }
    }

    private static Optional<List<Row>> chunk(ProseFile file) {
        var rows = new ArrayList<Row>();
        for (long characters = 0; rows.size() < CHUNK_ROWS && characters < CHUNK_CHARACTERS; ) {
            Optional<Row> row = file.next();
            if (row.isEmpty()) {
                break;
            }
            rows.add(row.get());
            characters += row.get().texts().stream().mapToLong(String::length).sum();
        }
        return rows.isEmpty() ? Optional.empty() : Optional.of(rows);
    }

    static List<String> column(List<Row> rows, int column) {
        return rows.stream().map(row -> row.texts().get(column)).toList();
    }

    static FormatException fault(Row row, Throwable cause) {
        return new FormatException(row.place().get(), cause.getMessage());
    }
}
