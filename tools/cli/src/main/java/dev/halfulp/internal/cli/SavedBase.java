package dev.halfulp.internal.cli;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.scoring.Block;
import dev.halfulp.internal.scoring.IndexReader;
import dev.halfulp.internal.scoring.Origin;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.scoring.Segment;
import dev.halfulp.scoring.Metric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** The rows of a saved index. They stream through the device, so the index may be larger than any memory. */
final class SavedBase implements Base {
    private final Path file;
    private final IndexReader reader;
    private final Iterator<Block> blocks;

    /** What is left of a block that is too much for one chunk, as sparse rows are for far wider queries; or null. */
    private Block rest;

    private long taken;

    /** The metric and the storage may be null, and must otherwise be the index's own. */
    SavedBase(Path file, Metric metric, DType storage) {
        this.file = file;
        try {
            reader = IndexReader.open(file);
        } catch (IOException e) {
            throw new FormatException(file.toString(), e);
        }
        blocks = reader.blocks(Pipeline.chunkMemory());
        requireSame("--metric", metric, metricOf(reader.format()));
        requireSame("--storage", storage, reader.format().storage());
    }

    static Metric metricOf(RowFormat format) {
        return format.cosines() ? Metric.COSINE : format.distances() ? Metric.L2 : Metric.DOT;
    }

    private void requireSame(String option, Enum<?> given, Enum<?> saved) {
        if (given != null && given != saved) {
            close();
            throw new FormatException(
                    name(), ("it was saved with " + option + " " + saved + ", not " + given).toLowerCase(Locale.ROOT));
        }
    }

    @Override
    public String name() {
        return file.toString();
    }

    @Override
    public Origin origin() {
        return reader.origin();
    }

    @Override
    public int width() {
        return reader.format().dimension();
    }

    @Override
    public boolean sharesColumnsWith(RowFile queries) {
        return queries.fileWidth() > width();
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(reader.size());
    }

    @Override
    public RowFormat format(int dimension) {
        RowFormat saved = reader.format();
        return new RowFormat(dimension, saved.storage(), saved.cosines(), saved.distances());
    }

    @Override
    public Optional<Chunk> next(Device device, RowFormat format) {
        try {
            return read(device, format);
        } catch (UncheckedIOException e) {
            throw new FormatException(name(), e.getCause());
        }
    }

    private Optional<Chunk> read(Device device, RowFormat format) {
        if (rest == null && !blocks.hasNext()) {
            return Optional.empty();
        }
        Block whole = rest == null ? blocks.next() : rest;
        int count = Math.min(whole.count(), Pipeline.chunkRows(format.stride()));
        Block block = whole.slice(0, count);
        rest = count < whole.count() ? whole.slice(count, whole.count()) : null;
        var chunk = new Chunk(Segment.over(device, format, taken, block), ids(block));
        taken += count;
        return Optional.of(chunk);
    }

    private List<String> ids(Block block) {
        if (block.names() == null && block.ids()[block.count() - 1] == taken + block.count() - 1) {
            return List.of();
        }
        return IntStream.range(0, block.count())
                .mapToObj(row -> Objects.requireNonNullElseGet(block.name(row), () -> Long.toString(block.ids()[row])))
                .toList();
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw new FormatException(name(), e);
        }
    }
}
