package dev.halfulp.internal.formats.parquet;

import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Finds the Parquet files of a folder, as Spark, Dask and Arrow write them. */
final class PartFiles {
    private static final Pattern DIGITS = Pattern.compile("\\d++");
    private static final int PADDED_DIGITS = 20;

    private PartFiles() {}

    /** In the order of their paths, in which part 9 comes before part 10. */
    static List<Path> of(Path folder, Consumer<String> notes) {
        var parts = new ArrayList<Path>();
        for (Path file : visibleFiles(folder)) {
            try (Input input = Input.open(file.toString())) {
                if (Format.of(input) == Format.PARQUET) {
                    parts.add(file);
                } else {
                    notes.accept(file + ": passed it over, since it is not Parquet");
                }
            }
        }
        if (parts.isEmpty()) {
            throw new FormatException(folder.toString(), "it is a folder with no Parquet files");
        } else if (Files.isDirectory(folder.resolve("_delta_log"))) {
            throw new FormatException(
                    folder.toString(), "it is a Delta table, whose files may hold deleted rows; export it as Parquet");
        }
        Path first = folder.relativize(parts.getFirst());
        if (first.getNameCount() > 1 && first.getParent().toString().contains("=")) {
            notes.accept(folder + ": the values in the names of its folders, such as "
                    + FormatException.quote(first.getParent().toString()) + ", are not read as columns");
        }
        return parts;
    }

    /** Markers, checksums and unfinished work have names that start with a point or an underscore. */
    private static List<Path> visibleFiles(Path folder) {
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(Files::isRegularFile)
                    .filter(file -> StreamSupport.stream(folder.relativize(file).spliterator(), false)
                            .noneMatch(name -> name.toString().matches("(?s)\\..*|_[^=]*")))
                    .sorted(Comparator.comparing(PartFiles::withPaddedNumbers).thenComparing(Path::toString))
                    .toList();
        } catch (UncheckedIOException e) {
            throw new FormatException(folder.toString(), e.getCause());
        } catch (IOException e) {
            throw new FormatException(folder.toString(), e);
        }
    }

    private static String withPaddedNumbers(Path file) {
        return DIGITS.matcher(file.toString())
                .replaceAll(number ->
                        "0".repeat(Math.max(PADDED_DIGITS - number.group().length(), 0)) + number.group());
    }
}
