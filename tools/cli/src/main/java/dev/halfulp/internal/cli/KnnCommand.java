package dev.halfulp.internal.cli;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.LibsvmRows;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.RowFile;
import dev.halfulp.internal.formats.TableWriter;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.Scaling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Finds the exact best k rows for each query, and prints query,rank,id,score, all counted from 0.",
        footer = {
            "%nExamples:",
            "  halfulp knn --base base.fvecs --queries queries.npy -k 10 --metric l2",
            "  halfulp knn --base items.csv --id-column sku --queries new.csv -k 5 --metric cosine"
        })
final class KnnCommand implements Subcommand {

    @Option(
            names = "--base",
            required = true,
            paramLabel = "FILE",
            description = "The rows to search. It may be larger than any memory.")
    String base;

    @Option(names = "--queries", required = true, paramLabel = "FILE", description = "The queries.")
    String queries;

    @Option(names = "-k", required = true, paramLabel = "K", description = "The hits for each query.")
    int k;

    @Option(
            names = "--metric",
            required = true,
            paramLabel = "dot|cosine|l2",
            description = "l2 is the squared distance.")
    Metric metric;

    @Option(names = "--storage", paramLabel = "f32|f16", description = "What the rows are rounded to. Default: f32.")
    DType storage = DType.F32;

    @Option(
            names = "--scaling",
            paramLabel = "S",
            description = "Lucene's euclidean, dot_product, cosine or maximum_inner_product.")
    Scaling scaling;

    @Option(
            names = "--query-columns",
            split = ",",
            paramLabel = "LIST",
            description =
                    "Default: those with the base's names; else as for the base if the files are equally wide; else all.")
    List<String> queryColumns = new ArrayList<>();

    @Mixin
    IdOptions ids;

    @Mixin
    OutputOptions output;

    @Mixin
    DeviceOptions device;

    @Mixin
    FileOptions files;

    @Override
    public int run(Console console) {
        if (k < 1 || (scaling != null && scaling.metric() != metric)) {
            throw new IllegalArgumentException(
                    k < 1 ? "-k must be at least 1" : "--scaling " + scaling + " needs --metric " + scaling.metric());
        } else if (storage == DType.F64) {
            throw new IllegalArgumentException("--storage takes f32 or f16");
        }
        output.isNpy();
        ReadOptions options = files.forReading(console);
        StreamedSearch search;
        try (Input baseInput = Input.open(base);
                Input queryInput = Input.open(queries);
                Device opened = device.open()) {
            RowFile rows = RowFile.of(baseInput, options);
            RowFile asked = RowFile.of(queryInput, options);
            int dimension = choose(rows, asked, options);
            float[] values = asked.read(Integer.MAX_VALUE, DType.F32).floatsFiniteIn(DType.F32);
            var format = new RowFormat(dimension, storage, metric == Metric.COSINE, metric == Metric.L2);
            search = new StreamedSearch(opened, format, values, k);
            try (var progress = new Progress(console, "rows", rows.rowCount().orElse(-1))) {
                Chunks.forEach(
                        () -> search.load(rows.read(Chunks.rowsOf(format.stride()), DType.F32)),
                        StreamedSearch.Chunk::count,
                        chunk -> {
                            search.search(chunk);
                            progress.accept(chunk.count());
                        });
            }
        }
        output.writeTable(
                console,
                List.of("query", "rank", "id", "score"),
                table -> IntStream.range(0, search.queries())
                        .forEach(query -> print(table, query, search.bestFirst(query), console)));
        return ExitStatus.DONE;
    }

    /** Picks the columns of both files, and gives the dimension that they share. */
    private int choose(RowFile rows, RowFile asked, ReadOptions options) {
        int ofRows = rows.choose(files.columns, ids.column());
        int ofQueries = queryColumns.isEmpty() && asked.chooseByName(rows.columnNames())
                ? ofRows
                : chooseByPosition(rows, asked, options);
        int dimension = ofRows + ofQueries == 0
                ? Math.max(widthNeeded(base, options), widthNeeded(queries, options))
                : Math.max(ofRows, ofQueries);
        if (ofRows > 0 && ofQueries > 0 && ofRows != ofQueries) {
            throw new IllegalArgumentException("dimensions differ: " + base + " has " + ofRows + " and " + queries
                    + " has " + ofQueries + "; --columns and --query-columns pick columns");
        }
        if (dimension > RowFormat.MAX_DIMENSION) {
            throw new FormatException(base, "its rows have " + dimension + " numbers, and the most is 2^24");
        }
        Stream.of(rows, asked)
                .filter(LibsvmRows.class::isInstance)
                .forEach(sparse -> ((LibsvmRows) sparse).setWidth(dimension, false));
        return dimension;
    }

    private int chooseByPosition(RowFile rows, RowFile asked, ReadOptions options) {
        boolean alike = queryColumns.isEmpty() && asked.fileWidth() == rows.fileWidth();
        int count = alike ? asked.choose(files.columns, ids.column()) : asked.choose(queryColumns, Optional.empty());
        List<String> ours = upperCase(rows.columnNames());
        List<String> theirs = upperCase(asked.columnNames());
        if (!ours.isEmpty() && !theirs.isEmpty() && !ours.equals(theirs)) {
            options.notes()
                    .accept(queries + ": paired its columns with the base's by position, though their names differ");
        }
        return count;
    }

    private static List<String> upperCase(List<String> names) {
        return names.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
    }

    /** Two sparse files are read through once more, for their dimension. */
    private static int widthNeeded(String file, ReadOptions options) {
        if (!Files.isRegularFile(Path.of(file))) {
            throw new FormatException(file, "a pipe cannot be read twice, as two LIBSVM files must be");
        }
        try (Input input = Input.open(file)) {
            return Math.max(((LibsvmRows) RowFile.of(input, options)).widthNeeded(), 1);
        }
    }

    private void print(TableWriter table, int query, List<StreamedSearch.Found> hits, Console console) {
        for (int rank = 0; rank < hits.size(); rank++) {
            float score = hits.get(rank).score();
            if (!Float.isFinite(score)) {
                console.remark("some scores do not fit f32, so their hits may be out of order; scale the numbers down");
            }
            table.add(List.of(
                    Integer.toString(query),
                    Integer.toString(rank),
                    ids.cell(hits.get(rank).id(), console),
                    Float.toString(scaling == null ? score : scaling.apply(score))));
        }
    }
}
