package dev.halfulp.internal.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Whole files, on any file system that a session can reach. */
public final class HadoopFiles {
    private static final long MAX_BYTES = Integer.MAX_VALUE - 8;

    private HadoopFiles() {}

    public static byte[] read(SparkSession spark, Path file) {
        try {
            FileSystem files = fileSystem(spark, file);
            FileStatus status = files.getFileStatus(file);
            if (status.isDirectory() || status.getLen() > MAX_BYTES) {
                throw new IllegalArgumentException(file + " is not a file of at most 2 GiB");
            }
            try (InputStream input = files.open(file)) {
                return input.readAllBytes();
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    public static void write(SparkSession spark, Path file, byte[] contents) {
        try (OutputStream output = fileSystem(spark, file).create(file, false)) {
            output.write(contents);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + file + ": " + e.getMessage(), e);
        }
    }

    static boolean exists(SparkSession spark, Path file) {
        try {
            return fileSystem(spark, file).exists(file);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    static FileSystem fileSystem(SparkSession spark, Path file) throws IOException {
        return file.getFileSystem(spark.sessionState().newHadoopConf());
    }
}
