package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.TableWriter;
import dev.halfulp.internal.formats.text.LibsvmRows;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.scoring.Segment;
import dev.halfulp.internal.scoring.StreamedSearch;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.Scaling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

final class KnnCommand implements Subcommand {

    @Parameter(
            names = "--base",
            placeholder = "FILE",
            description = "The rows to search. It may be larger than any memory.")
    String base;

    @Parameter(names = "--index", placeholder = "FILE", description = "A saved index to search, in place of --base.")
    Path index;

    @Parameter(names = "--queries", required = true, placeholder = "FILE", description = "The queries.")
    String queries;

    @Parameter(names = "-k", required = true, placeholder = "K", description = "The hits for each query.")
    int k;

    @Parameter(
            names = "--metric",
            placeholder = "dot|cosine|l2",
            description = "l2 is the squared distance. --base needs it, and an index has its own.")
    Metric metric;

    @Parameter(
            names = "--storage",
            placeholder = "f32|f16",
            description = "What the rows are rounded to. Default: f32.")
    DType storage;

    @Parameter(
            names = "--scaling",
            placeholder = "S",
            description = "Lucene's euclidean, dot_product, cosine or maximum_inner_product.")
    Scaling scaling;

    @Parameter(
            names = "--query-columns",
            placeholder = "LIST",
            description =
                    "Default: those with the base's names; else as for the base if the files are equally wide; else all.")
    List<String> queryColumns = new ArrayList<>();

    @Parameter(
            names = "--query-format",
            placeholder = "F",
            description = "The format of the queries, where --format gives that of the base. Default: detected.")
    Format queryFormat;

    @ParametersDelegate
    final IdOptions ids = new IdOptions();

    @ParametersDelegate
    final OutputOptions output = new OutputOptions();

    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    @ParametersDelegate
    final FileOptions files = new FileOptions();

    /** Whether the hits have the ids of the base, and not the numbers of its rows. */
    private volatile boolean hasIds;

    @Override
    public Usage usage() {
        return new Usage(
                "Finds the exact best k rows for each query, and prints query,rank,id,score, all counted from 0.",
                List.of(
                        "knn --base base.fvecs --queries queries.npy -k 10 --metric l2",
                        "knn --base items.csv --id-column sku --queries new.csv -k 5 --metric cosine",
                        "knn --index items.index --queries new.csv -k 5"));
    }

    @Override
    public int run(Console console) {
        if (k < 1) {
            throw new IllegalArgumentException("-k must be at least 1");
        } else if ((base == null) == (index == null)) {
            throw new IllegalArgumentException("give either --base or --index; see halfulp knn --help");
        } else if (base != null && metric == null) {
            throw new IllegalArgumentException("--base needs --metric; see halfulp knn --help");
        }
        ids.suit(output.format());
        ReadOptions options = files.forReading(console);
        StreamedSearch<String> search;
        try (Base rows = openBase(options);
                Input queryInput = Input.open(queries);
                Device opened = device.open()) {
            ReadOptions ofQueries = options.withFormat(
                    Optional.ofNullable(queryFormat).or(() -> options.format().filter(_ -> base == null)));
            RowFile asked = DataFiles.rows(queryInput, ofQueries);
            RowFormat format = rows.format(choose(rows, asked, ofQueries));
            if (scaling != null && scaling.metric() != SavedBase.metricOf(format)) {
                throw new IllegalArgumentException("--scaling " + scaling + " needs --metric " + scaling.metric());
            }
            float[] values = asked.read(Integer.MAX_VALUE, DType.F32).floatsFiniteIn(DType.F32);
            search = new StreamedSearch<>(format, values, k, (_, _) -> 0);
            search.requireRoom(rows.rowCount().orElse(0), ids.column().isPresent());
            try (var progress = new Progress(console, "rows", rows.rowCount().orElse(-1))) {
                // The reader's thread also uploads. Closing the device frees a chunk that a failure leaves unused.
                Pipeline.forEach(() -> rows.next(opened, format), chunk -> take(search, chunk), progress);
            }
        }
        output.writeTable(
                console,
                List.of(
                        new Field("query", Field.Kind.INTEGER),
                        new Field("rank", Field.Kind.INTEGER),
                        new Field("id", hasIds ? Field.Kind.TEXT : Field.Kind.INTEGER),
                        new Field("score", Field.Kind.F32)),
                table -> IntStream.range(0, search.queries()).forEach(query -> print(table, search, query, console)));
        return ExitStatus.DONE;
    }

    private Base openBase(ReadOptions options) {
        return index != null
                ? new SavedBase(index, metric, storage)
                : new FileBase(base, options, ids.column(), metric, Objects.requireNonNullElse(storage, DType.F32));
    }

    /** Picks the columns of the queries, and gives the dimension that they share with the base. */
    private int choose(Base rows, RowFile asked, ReadOptions options) {
        boolean sparse = rows.origin().sparse();
        int ofQueries =
                queryColumns.isEmpty() && asked.chooseByName(rows.origin().columns())
                        ? rows.width()
                        : chooseByPosition(rows, asked, options);
        if (asked instanceof LibsvmRows sparseQueries) {
            int dimension = sparse ? Math.max(rows.width(), FileBase.widthNeeded(queries, options)) : rows.width();
            sparseQueries.setWidth(dimension, false);
            return dimension;
        } else if (sparse ? index != null && rows.width() > ofQueries : rows.width() != ofQueries) {
            // A sparse file is not read twice for this: it names the line whose index is too large.
            throw new IllegalArgumentException("dimensions differ: " + rows.name() + " has " + rows.width() + " and "
                    + queries + " has " + ofQueries + "; --columns and --query-columns pick columns");
        }
        return ofQueries;
    }

    private int chooseByPosition(Base rows, RowFile asked, ReadOptions options) {
        boolean alike = queryColumns.isEmpty() && rows.sharesColumnsWith(asked);
        int count = alike ? asked.choose(files.columns, ids.column()) : asked.choose(queryColumns, Optional.empty());
        List<String> ours = rows.origin().columns();
        if (queryColumns.isEmpty()
                && !ours.isEmpty()
                && count == ours.size()
                && !asked.header().isEmpty()) {
            asked.requireSameOrder(ours, "--query-columns lists its columns in the order of the base's");
            options.notes()
                    .accept(queries + ": paired its columns with the base's by position, though their names differ");
        }
        return count;
    }

    /** Searches some rows, frees them, and gives their number. */
    private int take(StreamedSearch<String> search, Base.Chunk chunk) {
        try (Segment segment = chunk.segment()) {
            hasIds = hasIds || !chunk.ids().isEmpty();
            search.take(segment, chunk.ids());
            return segment.capacity();
        }
    }

    private void print(TableWriter table, StreamedSearch<String> search, int query, Console console) {
        for (int rank = 0; rank < search.count(query); rank++) {
            float score = search.score(query, rank);
            if (!Float.isFinite(score)) {
                console.remark("some scores do not fit f32, so their hits may be out of order; scale the numbers down");
            }
            String id = search.id(query, rank);
            table.number(query)
                    .number(rank)
                    .text(id == null ? Long.toString(search.row(query, rank)) : ids.cell(id, console))
                    .number(score);
        }
    }
}
