package dev.halfulp.internal.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What it takes to reproduce a job, as the metadata of its Parquet file. It holds nothing that changes no result, such as the time,
 * the device or a folder, so the same job gives the same bytes anywhere.
 */
final class JobRecord {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private final Map<String, String> entries = new TreeMap<>();
    private final JsonObject options = new JsonObject();
    private final JsonObject files = new JsonObject();

    /** The model must not have been read yet. */
    JobRecord(Input model, String precision) {
        entries.put("halfulp.version", Halfulp.version());
        entries.put("halfulp.commit", commit());
        entries.put("halfulp.precision", precision);
        entries.put(
                "halfulp.model.sha256",
                model.file()
                        .map(JobRecord::hash)
                        .orElseGet(() -> HexFormat.of().formatHex(sha256().digest(model.peek(LONGEST_ARRAY)))));
    }

    /** The build writes what git has said, which may be that it failed. */
    private static String commit() {
        try (InputStream written = JobRecord.class.getResourceAsStream("commit.txt")) {
            String said = written == null ? "" : new String(written.readAllBytes(), StandardCharsets.UTF_8).strip();
            return said.matches("\\p{XDigit}{40,}(-dirty)?") ? said : "unknown";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }

    private static String hash(Path file) {
        try (var sink = new DigestOutputStream(OutputStream.nullOutputStream(), sha256())) {
            Files.copy(file, sink);
            return HexFormat.of().formatHex(sink.getMessageDigest().digest());
        } catch (IOException e) {
            throw new FormatException(file.toString(), e);
        }
    }

    /** Notes an option that changes results, unless it is null. */
    void option(String name, Object value) {
        if (value != null) {
            options.addProperty(name, value.toString());
        }
    }

    /** Notes a number, or the hash of a file that stands in its place. */
    void value(String name, String given) {
        if (given != null && Files.isRegularFile(Path.of(given))) {
            file(name, Path.of(given));
        } else {
            option(name, given);
        }
    }

    /** Notes a file that the model needs besides its own. */
    void file(String name, Path file) {
        files.addProperty(name, hash(file));
    }

    /** Takes the names of the values that the model reads, or their positions. */
    Map<String, String> metadata(List<String> columns) {
        var list = new JsonArray();
        columns.forEach(list::add);
        entries.put("halfulp.columns", list.toString());
        entries.put("halfulp.options", options.toString());
        entries.put("halfulp.files.sha256", files.toString());
        return entries;
    }
}
