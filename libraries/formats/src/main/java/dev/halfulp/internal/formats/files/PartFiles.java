package dev.halfulp.internal.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.onnx.table.TableFolders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Finds the parts of a table in a folder, as Spark, Dask and Arrow write them. */
final class PartFiles {
    private static final Pattern DIGITS = Pattern.compile("\\d++");
    private static final int PADDED_DIGITS = 20;

    /** What Hive and Spark put in a folder's name for a null. */
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private static final List<String> TEXT_EXTENSIONS = List.of("csv", "tsv", "jsonl", "ndjson", "json");

    /** A file, and the columns in the names of its folders. A null is an empty value. */
    record Part(Path file, SequencedMap<String, String> partition) {}

    private PartFiles() {}

    /** The files of Parquet, CSV or JSON Lines, in the order of their paths, in which part 9 comes before part 10. */
    static List<Part> of(Path folder, ReadOptions options) {
        List<Path> files = visibleFiles(folder);
        requirePlainTable(folder, files);
        var parts = new ArrayList<Part>();
        var kinds = new TreeSet<String>();
        for (Path file : files) {
            Optional<String> kind = kindOf(file)
                    .or(() -> options.format()
                            .filter(format -> format != Format.PARQUET)
                            .map(Format::name));
            kind.ifPresentOrElse(
                    kinds::add, () -> options.notes().accept(file + ": passed it over, since it is no table"));
            if (kind.isPresent()) {
                parts.add(new Part(file, partitionOf(folder.relativize(file))));
            }
        }
        if (kinds.size() > 1 && options.format().isEmpty()) {
            throw new FormatException(
                    folder.toString(),
                    "it holds files of " + String.join(" and ", kinds) + "; --format picks one kind");
        } else if (kinds.size() > 1) {
            boolean parquet = options.format().get() == Format.PARQUET;
            parts.removeIf(part -> kindOf(part.file()).equals(Optional.of("parquet")) != parquet);
        }
        if (parts.isEmpty()) {
            throw new FormatException(
                    folder.toString(), "it is a folder with no Parquet files, nor any of CSV or JSON Lines");
        }
        return parts;
    }

    private static Optional<String> kindOf(Path file) {
        try (Input input = Input.open(file.toString())) {
            return Format.of(input) == Format.PARQUET
                    ? Optional.of("parquet")
                    : TEXT_EXTENSIONS.stream().filter(input::hasExtension).findFirst();
        }
    }

    /** Looks at each folder that holds a file, and at those above it that may be of the same table. */
    private static void requirePlainTable(Path top, List<Path> files) {
        Path root = top.toAbsolutePath().normalize();
        while (root.getParent() != null
                && TableFolders.belongsToParent(root.getFileName().toString())) {
            root = root.getParent();
        }
        var seen = new HashSet<Path>();
        for (Path file : files) {
            for (Path at = file.toAbsolutePath().normalize().getParent();
                    at != null && at.startsWith(root) && seen.add(at);
                    at = at.getParent()) {
                Path folder = at;
                TableFolders.refusal(name -> Files.exists(folder.resolve(name)), name -> namesIn(folder.resolve(name)))
                        .ifPresent(cause -> {
                            throw new FormatException(top.toString(), "it " + cause);
                        });
            }
        }
    }

    private static List<String> namesIn(Path folder) {
        return List.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]));
    }

    private static SequencedMap<String, String> partitionOf(Path relative) {
        var values = new LinkedHashMap<String, String>();
        for (int level = 0; level < relative.getNameCount() - 1; level++) {
            String[] pair = relative.getName(level).toString().split("=", 2);
            if (pair.length == 2) {
                values.put(unescaped(pair[0]), pair[1].equals(NULL) ? "" : unescaped(pair[1]));
            }
        }
        return values;
    }

    /** Only a percent sign before two hexadecimal digits is an escape. */
    private static String unescaped(String name) {
        return URLDecoder.decode(name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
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
