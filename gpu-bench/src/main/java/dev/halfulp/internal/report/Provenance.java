package dev.halfulp.internal.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Objects;

/**
 * When a report was made, and with what. A card is named by the description of the report's device.
 *
 * @param version of halfulp
 * @param java the version of the JDK
 * @param jdk who built that
 * @param processor of the host
 */
public record Provenance(String date, String version, String java, String jdk, String processor) {
    private static final String PROCESSOR = nameOfProcessor();

    public static Provenance now() {
        return new Provenance(
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                Objects.toString(Provenance.class.getPackage().getImplementationVersion(), "(unpackaged)"),
                Runtime.version().toString(),
                System.getProperty("java.vendor"),
                PROCESSOR);
    }

    String sentence() {
        return "Made at " + date + " by halfulp " + version + ", with JDK " + java + " (" + jdk + "), on " + processor
                + ".";
    }

    /** Virtual machines often shorten the name, so the family and the model are given too. */
    private static String nameOfProcessor() {
        var fields = new HashMap<String, String>();
        try {
            for (String line : Files.readAllLines(Path.of("/proc/cpuinfo"))) {
                String[] field = line.split("\\s*:\\s*", 2);
                fields.putIfAbsent(field[0], field[field.length - 1]);
            }
        } catch (IOException _) {
            // Only Linux has the file, and elsewhere the architecture is all that the JDK tells.
        }
        return fields.getOrDefault("model name", System.getProperty("os.arch"))
                + (fields.containsKey("cpu family")
                        ? " (family " + fields.get("cpu family") + ", model " + fields.get("model") + ")"
                        : "");
    }
}
