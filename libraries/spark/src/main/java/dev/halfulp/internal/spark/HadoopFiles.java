package dev.halfulp.internal.spark;

import dev.halfulp.internal.onnx.table.TableFolders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.SparkSession;

/** Whole files, on any file system that a session can reach. */
public final class HadoopFiles {
    private static final long MAX_BYTES = Integer.MAX_VALUE - 8;

    private HadoopFiles() {}

    public static byte[] read(SparkSession spark, Path file) {
        return reading(file, () -> {
            FileSystem files = fileSystem(spark, file);
            FileStatus status = files.getFileStatus(file);
            if (status.isDirectory() || status.getLen() > MAX_BYTES) {
                throw new IllegalArgumentException(file + " is not a file of at most 2 GiB");
            }
            try (InputStream input = files.open(file)) {
                return input.readAllBytes();
            }
        });
    }

    public static void write(SparkSession spark, Path file, byte[] contents) {
        try (OutputStream output = fileSystem(spark, file).create(file, false)) {
            output.write(contents);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + file + ": " + e.getMessage(), e);
        }
    }

    /** Refuses a folder that is, or is part of, a table that keeps old versions of its rows. */
    static void requirePlainTable(SparkSession spark, Path data) {
        FileSystem files = reading(data, () -> fileSystem(spark, data));
        Path next = files.makeQualified(data);
        while (next != null) {
            Path folder = next;
            TableFolders.refusal(
                            name -> reading(folder, () -> files.exists(new Path(folder, name))),
                            name -> Stream.of(reading(folder, () -> files.listStatus(new Path(folder, name))))
                                    .map(entry -> entry.getPath().getName())
                                    .toList())
                    .ifPresent(cause -> {
                        throw new IllegalArgumentException(data + " " + cause);
                    });
            next = TableFolders.belongsToParent(folder.getName()) ? folder.getParent() : null;
        }
    }

    /** The keys and values in the footer of a Parquet file. */
    static Map<String, String> parquetMetadata(SparkSession spark, Path file) {
        return reading(file, () -> {
            try (var reader = ParquetFileReader.open(
                    HadoopInputFile.fromPath(file, spark.sessionState().newHadoopConf()))) {
                return reader.getFileMetaData().getKeyValueMetaData();
            }
        });
    }

    private static <T> T reading(Path file, CallableRaisingIOE<T> call) {
        try {
            return call.apply();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    static FileSystem fileSystem(SparkSession spark, Path file) throws IOException {
        return file.getFileSystem(spark.sessionState().newHadoopConf());
    }
}
