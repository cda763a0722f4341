package dev.halfulp.internal.bench.check;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.ToNumberPolicy;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;

/** The file in which a step of the GPU check keeps its report as it grows, so that the report outlives the process. */
public record Draft(Optional<Path> file) {
    /** For a command that runs on its own. */
    public static final Draft NONE = new Draft(Optional.empty());

    private static final Gson GSON = new GsonBuilder()
            .serializeSpecialFloatingPointValues()
            .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
            .create();

    /** A report, and whether the step has reached its end. */
    record Contents(Report report, boolean complete) {}

    public boolean isKept() {
        return file.isPresent();
    }

    /** Saves what has been found so far. */
    public void save(Report report) {
        file.ifPresent(path -> write(path, new Contents(report, false)));
    }

    public void complete(Report report) {
        file.ifPresent(path -> write(path, new Contents(report, true)));
    }

    Optional<Contents> load() {
        return file.filter(Files::exists).map(Draft::read);
    }

    /** The process may be killed at any moment, so the file is replaced in one step. */
    private static void write(Path path, Contents contents) {
        try {
            Path next = Files.writeString(path.resolveSibling(path.getFileName() + ".next"), GSON.toJson(contents));
            Files.move(next, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Contents read(Path path) {
        try {
            Contents contents = GSON.fromJson(Files.readString(path), Contents.class);
            contents.report().sections().forEach(section -> section.rows().forEach(row -> row.replaceAll(Draft::cell)));
            return contents;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A cell is declared as any object, so Gson reads a measurement as a map. */
    private static Object cell(Object read) {
        return read instanceof Map<?, ?> ? GSON.fromJson(GSON.toJsonTree(read), Measurement.class) : read;
    }
}
