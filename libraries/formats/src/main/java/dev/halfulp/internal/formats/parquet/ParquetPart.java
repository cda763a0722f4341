package dev.halfulp.internal.formats.parquet;

import dev.halfulp.internal.formats.Bytes;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.onnx.table.PandasIndex;
import dev.hardwood.HardwoodContext;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One open Parquet file. */
final class ParquetPart implements AutoCloseable {
    /** The library logs what it passes over in a footer, such as statistics, none of which is used here. */
    private static final Logger LOG = Logger.getLogger("dev.hardwood");

    static {
        LOG.setLevel(Level.OFF);
        // It would decode eight pages ahead in each column, and a page may hold a megabyte.
        System.setProperty("hardwood.internal.maxOutstanding", "2");
        // It would ask for 128 MB of each column at once.
        System.setProperty("hardwood.internal.sequentialChunkSize", Integer.toString(1 << 20));
        System.setProperty("hardwood.internal.maxCoalescedBytes", Integer.toString(1 << 20));
    }

    /** The threads that decode pages, which are daemons. */
    private static final HardwoodContext DECODERS = HardwoodContext.create();

    private final String name;
    private final ParquetFileReader reader;

    /**
     * A column as the user knows it.
     *
     * @param leaf where the file stores its values. For one of Spark's vectors, the indices and the size lie just before
     */
    private record Column(String name, int leaf, boolean vectors) {}

    private final List<Column> columns = new ArrayList<>();

    private final PageSource source;

    /** The first row group that is still being read, and the rows that lie before it. */
    private int group;

    private long rowsBeforeGroup;

    /** Null until a row group has been passed. */
    private long[] leastOffsets;

    ParquetPart(String name, Bytes contents) {
        this.name = name;
        source = new PageSource(name, contents);
        reader = decode(name, () -> ParquetFileReader.open(source, DECODERS));
        List<String> names = reader.getFileSchema().getColumns().stream()
                .map(ParquetPart::nameOf)
                .toList();
        int fields = SparkVectors.FIELDS.size();
        for (int leaf = 0; leaf < names.size(); leaf = columns.getLast().leaf() + 1) {
            String struct =
                    names.get(leaf).substring(0, Math.max(names.get(leaf).lastIndexOf('.'), 0));
            boolean vectors = !struct.isEmpty()
                    && names.subList(leaf, Math.min(leaf + fields, names.size()))
                            .equals(SparkVectors.FIELDS.stream()
                                    .map(field -> struct + "." + field)
                                    .toList());
            columns.add(
                    vectors ? new Column(struct, leaf + fields - 1, true) : new Column(names.get(leaf), leaf, false));
        }
    }

    /** Calls the library, which has many kinds of exception for a damaged file. */
    static <T> T decode(String file, Callable<T> call) {
        try {
            return call.call();
        } catch (Exception e) {
            Throwable cause = e;
            while (cause.getCause() != null && !(cause instanceof FormatException)) {
                cause = cause.getCause();
            }
            if (cause instanceof FormatException ours) {
                throw ours;
            }
            throw new FormatException(
                    file,
                    "it cannot be read as Parquet, and may be truncated or damaged: "
                            + Objects.toString(
                                    cause.getMessage(), cause.getClass().getSimpleName()));
        }
    }

    String name() {
        return name;
    }

    /** Some writers leave the total in the footer at 0, so the row groups are counted. */
    long rows() {
        long rows = reader.getFileMetaData().rowGroups().stream()
                .mapToLong(group -> group.numRows())
                .sum();
        if (rows < reader.getFileMetaData().numRows() || rows < 0) {
            throw new FormatException(name, "it is damaged: its row groups have fewer rows than its footer says");
        }
        return rows;
    }

    /** Says that every open column has given its first rows, so that the memory of their row groups can be used again. */
    void pass(long rows) {
        List<RowGroup> groups = reader.getFileMetaData().rowGroups();
        while (group < groups.size() && rowsBeforeGroup + groups.get(group).numRows() <= rows) {
            rowsBeforeGroup += groups.get(group++).numRows();
            source.releaseBelow(decode(name, this::leastOffsets)[group]);
        }
    }

    /** For each row group, the least offset of its pages and those of all later groups, which may lie in any order. */
    private long[] leastOffsets() {
        if (leastOffsets == null) {
            List<RowGroup> groups = reader.getFileMetaData().rowGroups();
            leastOffsets = new long[groups.size() + 1];
            long least = source.length();
            for (int k = groups.size() - 1; k >= 0; k--) {
                for (ColumnChunk chunk : groups.get(k).columns()) {
                    least = Math.min(least, chunk.chunkStartOffset());
                }
                leastOffsets[k] = least;
            }
        }
        return leastOffsets;
    }

    /** Tells the names of the columns that hold the index of a data frame. */
    Predicate<String> index() {
        return decode(name, () -> PandasIndex.of(reader.getFileMetaData().keyValueMetadata()));
    }

    /** The fields of a struct are columns of their own, with dots in their names. */
    List<String> header() {
        return columns.stream().map(Column::name).toList();
    }

    /** The format puts two levels of its own below a list's name, and older writers put one or none. */
    private static String nameOf(ColumnSchema column) {
        List<String> path = column.fieldPath().elements();
        var kept = new ArrayList<>(path.subList(0, 1));
        int lists = column.maxRepetitionLevel();
        for (int level = 1; level < path.size(); level++) {
            String step = path.get(level);
            boolean two = step.equals("list") || step.equals("bag");
            if (lists > 0 && (two || step.equals("array") || step.endsWith("_tuple"))) {
                lists--;
                level += two ? 1 : 0;
            } else {
                kept.add(step);
            }
        }
        return String.join(".", kept);
    }

    /** Lists of lists count as one column, which is refused if it is chosen. */
    boolean isList(int position) {
        return schema(position).maxRepetitionLevel() == 1;
    }

    ColumnSchema schema(int position) {
        return reader.getFileSchema().getColumn(columns.get(position).leaf());
    }

    /** Starts to decode a column, some rows at a time. */
    ColumnValues open(int position, int batchRows, RangeWatch range) {
        Column column = columns.get(position);
        ColumnValues values = openLeaf(column.leaf(), batchRows, range);
        return column.vectors()
                ? new SparkVectors(
                        name,
                        column.name(),
                        openLeaf(column.leaf() - 2, batchRows, range),
                        openLeaf(column.leaf() - 1, batchRows, range),
                        values)
                : values;
    }

    private ParquetColumn openLeaf(int position, int batchRows, RangeWatch range) {
        ColumnSchema schema = reader.getFileSchema().getColumn(position);
        if (schema.maxRepetitionLevel() > 1) {
            throw new FormatException(
                    name,
                    "column " + FormatException.quote(nameOf(schema))
                            + " holds lists of lists; --columns picks columns");
        }
        decode(name, () -> codecsOf(position)).forEach(codec -> Codecs.load(codec, name));
        return new ParquetColumn(
                name,
                nameOf(schema),
                decode(
                        name,
                        () -> reader.buildColumnReader(position)
                                .batchSize(batchRows)
                                .build()),
                range);
    }

    private List<CompressionCodec> codecsOf(int position) {
        return reader.getFileMetaData().rowGroups().stream()
                .map(group -> group.columns().get(position).metaData().codec())
                .distinct()
                .toList();
    }

    /** Closes its columns too. */
    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw new FormatException(name, e);
        }
    }
}
