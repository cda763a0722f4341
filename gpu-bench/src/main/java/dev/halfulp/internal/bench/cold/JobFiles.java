package dev.halfulp.internal.bench.cold;

import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.ArrayFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.LongStream;

/** The files that timed jobs read and write. */
final class JobFiles {
    private JobFiles() {}

    /** Puts a file on the disk, so that no run pays for writing it. */
    static void flush(Path file) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The share of two files' numbers that are within 1e-4 of each other, relatively or absolutely. */
    static double agreement(Path ourFile, Path theirFile) {
        NdArray ours = read(ourFile);
        NdArray theirs = read(theirFile);
        long close = LongStream.range(0, Math.min(ours.length(), theirs.length()))
                .filter(i -> Math.abs(ours.get(i) - theirs.get(i)) <= 1e-4 * Math.max(Math.abs(ours.get(i)), 1))
                .count();
        return (double) close / (double) Math.max(ours.length(), theirs.length());
    }

    static NdArray read(Path path) {
        try (Input input = Input.open(path.toString())) {
            ArrayFile file = DataFiles.array(input, ReadOptions.detect(_ -> {}));
            return file.read(file.naturalType().orElseThrow());
        }
    }
}
