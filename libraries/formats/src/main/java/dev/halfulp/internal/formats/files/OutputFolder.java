package dev.halfulp.internal.formats.files;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.WholeFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A folder with a {@code .npy} file for each output of a model, whose names may be any text. */
public final class OutputFolder {
    /** Most file systems take 255, and the rest is for a number and the extension. */
    private static final int MAX_NAME_BYTES = 230;

    private OutputFolder() {}

    /** A file of its own for each name, directly in the folder. It refuses what cannot be written, and so comes before any work. */
    public static Map<String, Path> filesFor(Path folder, List<String> names) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new FormatException(folder.toString(), "it is a file, not a folder");
        }
        var files = new HashMap<String, Path>();
        var taken = new HashSet<String>();
        // Names that need no change go first, and so keep their files.
        for (String name : names.stream()
                .distinct()
                .sorted(Comparator.comparing(name -> !name.equals(harmless(name))))
                .toList()) {
            String stem = harmless(name);
            // Some file systems ignore letter case.
            for (int copy = 2; !taken.add(stem.toLowerCase(Locale.ROOT)); copy++) {
                stem = harmless(name) + "-" + copy;
            }
            Path file = folder.resolve(stem + ".npy");
            if (Files.isSymbolicLink(file)) {
                throw new FormatException(file.toString(), "it is a link, and an output is not written through one");
            } else if (Files.isDirectory(folder)) {
                WholeFile.requireWritable(file);
            }
            files.put(name, file);
        }
        return files;
    }

    private static String harmless(String name) {
        String stem = name.replaceAll("[/\\\\\\p{C}]|^\\.|^$", "_");
        int end = Math.min(stem.codePointCount(0, stem.length()), MAX_NAME_BYTES);
        do {
            stem = stem.substring(0, stem.offsetByCodePoints(0, end--));
        } while (stem.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES);
        return stem;
    }

    public static void create(Path folder) {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new FormatException(folder.toString(), e);
        }
    }
}
