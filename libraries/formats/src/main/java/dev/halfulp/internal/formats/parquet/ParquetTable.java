package dev.halfulp.internal.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.TableWriter;
import dev.hardwood.OutputFile;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnBatch;
import dev.hardwood.writer.ColumnEncoding;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A table as a Parquet file, compressed with Snappy. */
public final class ParquetTable extends TableWriter {
    /** What is held in memory before it is written. */
    private static final long ROW_GROUP_BYTES = 1 << 23;

    private static final int BATCH_CELLS = 1 << 15;

    /** Each column has buffers and metadata of its own, so longer rows are written as lists. */
    private static final int MAX_COLUMNS = 1 << 10;

    private static final String VALUE = "value";

    private final ParquetFileWriter writer;
    private final boolean asList;
    private final int batchRows;
    private final Cells[] columns;
    private int rows;

    private ParquetTable(OutputStream out, List<Field> fields, FileSchema schema, boolean asList) throws IOException {
        super(fields);
        this.asList = asList;
        Codecs.load(CompressionCodec.SNAPPY, "the Parquet file of results");
        writer = ParquetFileWriter.create(
                new Sink(out),
                schema,
                WriterConfig.builder()
                        .codec(CompressionCodec.SNAPPY)
                        // Scores and ids seldom repeat, and trying a dictionary would double the time.
                        .encoding(ColumnEncoding.PLAIN)
                        .rowGroupBufferTargetBytes(ROW_GROUP_BYTES)
                        .build());
        batchRows = Math.max(BATCH_CELLS / fields.size(), 1);
        columns = asList
                ? new Cells[] {new Cells(fields.getFirst().kind(), batchRows * fields.size())}
                : fields.stream()
                        .map(field -> new Cells(field.kind(), batchRows))
                        .toArray(Cells[]::new);
    }

    public static ParquetTable ofColumns(OutputStream out, List<Field> fields) throws IOException {
        FileSchema.Builder schema = FileSchema.builder("schema");
        for (Field field : fields) {
            if (field.kind() == Field.Kind.TEXT) {
                schema.addColumn(field.name(), typeOf(field.kind()), RepetitionType.OPTIONAL, LogicalType.string());
            } else {
                schema.addColumn(field.name(), typeOf(field.kind()), RepetitionType.OPTIONAL);
            }
        }
        return new ParquetTable(out, fields, schema.build(), false);
    }

    private static ParquetTable ofLists(OutputStream out, Field.Kind kind, int width) throws IOException {
        FileSchema schema = FileSchema.builder("schema")
                .list(
                        VALUE,
                        RepetitionType.REQUIRED,
                        element -> element.primitive(typeOf(kind), RepetitionType.OPTIONAL))
                .build();
        return new ParquetTable(out, Collections.nCopies(width, new Field(VALUE, kind)), schema, true);
    }

    /** Few readers take halves, and a float holds each of them exactly. */
    private static PhysicalType typeOf(Field.Kind kind) {
        return switch (kind) {
            case TEXT -> PhysicalType.BYTE_ARRAY;
            case INTEGER -> PhysicalType.INT64;
            case F16, F32 -> PhysicalType.FLOAT;
            case F64 -> PhysicalType.DOUBLE;
        };
    }

    /** A vector is the column {@code value}, and a matrix has the columns {@code c0}, {@code c1} and so on. */
    public static void write(List<Long> shape, Field.Kind kind, Iterable<NdArray> slabs, OutputStream out)
            throws IOException {
        if (shape.size() > 2 || (shape.size() == 2 && (shape.getLast() == 0 || shape.getLast() > Columns.MAX_WIDTH))) {
            throw new IllegalArgumentException(
                    "a Parquet file cannot hold shape " + NdArray.describe(shape) + "; write a .npy file");
        }

        int width = shape.size() < 2 ? 1 : shape.getLast().intValue();
        ParquetTable table = width > MAX_COLUMNS
                ? ofLists(out, kind, width)
                : ofColumns(
                        out,
                        IntStream.range(0, width)
                                .mapToObj(k -> new Field(shape.size() < 2 ? VALUE : "c" + k, kind))
                                .toList());
        for (NdArray slab : slabs) {
            for (long i = 0; i < slab.length(); i++) {
                table.number(slab.get(i));
            }
        }
        table.finish();
    }

    @Override
    protected void put(int position, String cell) {
        columns[position].add(cell);
    }

    @Override
    protected void putMissing(int position) {
        columns[position].add(null);
    }

    @Override
    protected void put(int position, double value) {
        columns[asList ? 0 : position].add(value);
    }

    @Override
    protected void endRow() throws IOException {
        if (++rows == batchRows) {
            writeBatch();
        }
    }

    @Override
    public void write(List<Column> cells, int count) {
        for (int done = 0; done < count; ) {
            int some = Math.min(batchRows - rows, count - done);
            for (int position = 0; position < columns.length; position++) {
                columns[position].add(cells.get(position), done, done + some);
            }
            done += some;
            rows += some - 1;
            try {
                endRow();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void writeBatch() throws IOException {
        writer.columnWriter().writeBatch(batch -> {
            if (asList) {
                batch.list(
                        VALUE,
                        IntStream.rangeClosed(0, rows)
                                .map(row -> row * fields.size())
                                .toArray());
            }
            for (int position = 0; position < columns.length; position++) {
                columns[position].moveTo(batch, position);
            }
        });
        rows = 0;
    }

    @Override
    public void describe(Map<String, String> metadata) {
        metadata.forEach(writer::keyValueMetadata);
    }

    @Override
    public void finish() throws IOException {
        if (rows > 0) {
            writeBatch();
        }
        writer.close();
    }

    /** The cells of one column that wait for the next batch. */
    private static final class Cells {
        private final Object values;
        private final boolean[] nulls;
        private int count;

        Cells(Field.Kind kind, int capacity) {
            nulls = new boolean[capacity];
            values = switch (kind) {
                case TEXT -> new byte[capacity][];
                case INTEGER -> new long[capacity];
                case F16, F32 -> new float[capacity];
                case F64 -> new double[capacity];
            };
        }

        void add(String cell) {
            nulls[count] = cell == null;
            if (values instanceof byte[][] texts) {
                texts[count] = cell == null ? new byte[0] : cell.getBytes(UTF_8);
            } else if (cell != null) {
                ((long[]) values)[count] = Long.parseLong(cell);
            }
            count++;
        }

        void add(double value) {
            nulls[count] = false;
            if (values instanceof float[] floats) {
                floats[count] = (float) value;
            } else if (values instanceof double[] doubles) {
                doubles[count] = value;
            } else {
                ((long[]) values)[count] = (long) value;
            }
            count++;
        }

        void add(Column cells, int from, int to) {
            if (cells instanceof Floats floats) {
                for (int row = from; row < to; row++) {
                    add(floats.value().applyAsDouble(row));
                }
            } else if (cells instanceof Integers integers) {
                for (int row = from; row < to; row++, count++) {
                    nulls[count] = integers.missing().test(row);
                    ((long[]) values)[count] = integers.value().applyAsLong(row);
                }
            } else {
                for (int row = from; row < to; row++) {
                    add(((Texts) cells).value().apply(row));
                }
            }
        }

        void moveTo(ColumnBatch batch, int position) {
            boolean[] absent = Arrays.copyOf(nulls, count);
            switch (values) {
                case float[] floats -> batch.floats(position, Arrays.copyOf(floats, count), absent);
                case double[] doubles -> batch.doubles(position, Arrays.copyOf(doubles, count), absent);
                case long[] longs -> batch.longs(position, Arrays.copyOf(longs, count), absent);
                default -> batch.bytes(position, Arrays.copyOf((byte[][]) values, count), absent);
            }
            count = 0;
        }
    }

    /** A stream that belongs to the caller, who closes it, or discards what it has taken. */
    private static final class Sink implements OutputFile {
        private final WritableByteChannel channel;
        private long position;

        Sink(OutputStream out) {
            channel = Channels.newChannel(out);
        }

        @Override
        public void create() {}

        @Override
        public void write(ByteBuffer bytes) throws IOException {
            while (bytes.hasRemaining()) {
                position += channel.write(bytes);
            }
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public void close() {}

        @Override
        public void discard() {}
    }
}
