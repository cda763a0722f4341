package dev.halfulp.internal.cli;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.Rows;
import dev.halfulp.internal.formats.text.LibsvmRows;
import dev.halfulp.internal.io.GrowingSegment;
import dev.halfulp.internal.scoring.Origin;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.scoring.Segment;
import dev.halfulp.scoring.Metric;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** The rows of a user's file, to be searched or saved. */
final class FileBase implements Base {
    private final String name;
    private final ReadOptions options;
    private final Metric metric;
    private final DType storage;
    private final Input input;
    private final RowFile rows;

    /** It is 0 for a sparse file. */
    private final int chosen;

    private final Supplier<GrowingSegment> memory = Pipeline.chunkMemory();
    private long taken;

    FileBase(String name, ReadOptions options, Optional<String> idColumn, Metric metric, DType storage) {
        if (storage == DType.F64) {
            throw new IllegalArgumentException("--storage takes f32 or f16");
        }
        this.name = name;
        this.options = options;
        this.metric = metric;
        this.storage = storage;
        input = Input.open(name);
        try {
            rows = DataFiles.rows(input, options);
            chosen = rows.choose(options.columns(), idColumn);
            if (rows.idFields().size() > 1) {
                throw new FormatException(name, "the ids of a base must be one column");
            }
        } catch (RuntimeException e) {
            input.close();
            throw e;
        }
    }

    /** A sparse file is read through once more, for its width. */
    static int widthNeeded(String file, ReadOptions options) {
        if (!Files.isRegularFile(Path.of(file))) {
            throw new FormatException(file, "a pipe cannot be read twice, as a LIBSVM file must be to find its width");
        }
        try (Input again = Input.open(file)) {
            return Math.max(((LibsvmRows) DataFiles.rows(again, options)).widthNeeded(), 1);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Origin origin() {
        return new Origin(rows.columnNames(), chosen == 0);
    }

    @Override
    public int width() {
        return chosen == 0 ? widthNeeded(name, options) : chosen;
    }

    @Override
    public boolean sharesColumnsWith(RowFile queries) {
        return queries.fileWidth() == rows.fileWidth();
    }

    @Override
    public OptionalLong rowCount() {
        return rows.rowCount();
    }

    @Override
    public RowFormat format(int dimension) {
        if (dimension > RowFormat.MAX_DIMENSION) {
            throw new FormatException(name, "its rows have " + dimension + " numbers, and the most is 2^24");
        } else if (rows instanceof LibsvmRows sparse) {
            sparse.setWidth(dimension, false);
        }
        return new RowFormat(dimension, storage, metric == Metric.COSINE, metric == Metric.L2);
    }

    /** The next rows, in f32. There are none only at the end. */
    Rows read(RowFormat format) {
        return rows.read(Pipeline.chunkRows(format.stride()), DType.F32, memory.get());
    }

    /** The ids of some rows. A hit whose id is a null has an empty one. */
    static List<String> idsOf(Rows some) {
        return some.legibleIds().stream().map(id -> id == null ? "" : id).toList();
    }

    @Override
    public Optional<Chunk> next(Device device, RowFormat format) {
        Rows some = read(format);
        if (some.count() == 0) {
            return Optional.empty();
        }
        List<String> ids = idsOf(some);
        Segment segment = Segment.over(device, format, taken, some.values().data())
                .orElseGet(() -> Segment.of(device, format, taken, some.floatsFiniteIn(storage)));
        taken += some.count();
        return Optional.of(new Chunk(segment, ids));
    }

    @Override
    public void close() {
        input.close();
    }
}
