package dev.halfulp.internal.formats.parquet;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.github.luben.zstd.util.Native;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.RangeWatch;
import dev.hardwood.HardwoodContext;
import dev.hardwood.InputFile;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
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
    }

    /** The threads that decode pages, which are daemons. */
    private static final HardwoodContext DECODERS = HardwoodContext.create();

    private final String name;
    private final ParquetFileReader reader;

    /** The library's view of a file that has been mapped, or of a pipe that has been copied. */
    private record Bytes(String name, MemorySegment contents) implements InputFile {
        @Override
        public void open() {}

        /** The library would go on asking for no bytes for ever, if a page claims to reach past its column. */
        @Override
        public ByteBuffer readRange(long offset, int length) throws IOException {
            if (length <= 0) {
                throw new IOException("a page is longer than its column");
            }
            return contents.asSlice(offset, length).asByteBuffer();
        }

        @Override
        public long length() {
            return contents.byteSize();
        }

        @Override
        public void close() {}
    }

    ParquetPart(String name, MemorySegment contents) {
        this.name = name;
        reader = decode(name, () -> ParquetFileReader.open(new Bytes(name, contents), DECODERS));
    }

    /** Calls the library, which has many kinds of exception for a damaged file. */
    static <T> T decode(String file, Callable<T> call) {
        try {
            return call.call();
        } catch (Exception e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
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

    long rows() {
        return reader.getFileMetaData().numRows();
    }

    /** The fields of a struct are columns of their own, with dots in their names. */
    List<String> header() {
        return reader.getFileSchema().getColumns().stream()
                .map(ParquetPart::nameOf)
                .toList();
    }

    /** The format puts two levels of its own below a list's name, and older writers put one or none. */
    private static String nameOf(ColumnSchema column) {
        List<String> path = column.fieldPath().elements();
        int levels = path.contains("key_value") ? 0 : 2 * column.maxRepetitionLevel();
        return String.join(".", path.subList(0, Math.max(path.size() - levels, 1)));
    }

    /** Lists of lists count as one column, which is refused if it is chosen. */
    boolean isList(int position) {
        return schema(position).maxRepetitionLevel() == 1;
    }

    ColumnSchema schema(int position) {
        return reader.getFileSchema().getColumn(position);
    }

    /** Starts to decode a column, some rows at a time. */
    ParquetColumn open(int position, int batchRows, RangeWatch range) {
        ColumnSchema schema = schema(position);
        if (schema.maxRepetitionLevel() > 1) {
            throw new FormatException(
                    name,
                    "column " + FormatException.quote(nameOf(schema))
                            + " holds lists of lists; --columns picks columns");
        }
        decode(name, () -> codecsOf(position)).forEach(this::load);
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

    /** Left to the threads that decode, a codec that cannot start would look like a damaged file. */
    private void load(CompressionCodec codec) {
        try {
            switch (codec) {
                case ZSTD -> Native.load();
                case BROTLI -> Brotli4jLoader.ensureAvailability();
                default -> {}
            }
        } catch (LinkageError _) {
            throw new FormatException(
                    name,
                    "its codec " + codec + " cannot run from the temporary folder "
                            + System.getProperty("java.io.tmpdir")
                            + "; name another with HALFULP_JAVA_OPTIONS=-Djava.io.tmpdir=FOLDER");
        }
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
