package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That each suite reports what it should. No time is judged here. */
class SuitesTest {
    @TempDir
    Path folder;

    private static List<JsonObject> rows(String section, String... arguments) {
        JsonObject report = JsonParser.parseString(Cli.output(arguments)).getAsJsonObject();
        assertEquals(1, report.get("schema").getAsInt());
        return report.getAsJsonArray(section).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    private String candidate(String name, String source) throws IOException {
        return name + "=" + Files.writeString(folder.resolve("mine.cl"), source) + ":mine";
    }

    @Test
    void aCandidateJoinsTheAccuracyTableAndItsNameStaysText() throws IOException {
        Needs.tools(Tool.POCL);
        Path page = folder.resolve("report.html");
        String crude = candidate("<b>", "float mine(float x) { return x - 1; }");
        List<JsonObject> rows = rows(
                "accuracy",
                "accuracy",
                "logf",
                "--device",
                "opencl:0",
                "--candidate",
                crude,
                "--json",
                "--html",
                page.toString());
        assertEquals(12, rows.size());
        assertEquals(0, rows.get(4).get("misrounded").getAsLong());
        assertEquals("<b>", rows.get(7).get("contender").getAsString());
        assertTrue(rows.get(7).get("percent_misrounded").getAsDouble() > 99);
        String html = Files.readString(page);
        assertTrue(
                html.contains("<svg") && html.contains("&lt;b&gt;") && !html.contains("<b>") && !html.contains("http"));
    }

    @Test
    void theWaveTableHasEveryRow() throws IOException {
        Needs.tools(Tool.POCL);
        String mine = candidate("mine", "float mine(float x) { return native_log(x); }");
        List<JsonObject> rows =
                rows("single_wave", "bench", "logf", "--quick", "--device", "opencl:0", "--candidate", mine, "--json");
        assertEquals(5 * 4 * 4, rows.size());
        assertEquals("LogfSubnormal_1", rows.getFirst().get("benchmark").getAsString());
        assertEquals("LogfNormal_4096", rows.getLast().get("benchmark").getAsString());
        assertTrue(rows.stream().allMatch(row -> row.get("iterations").getAsLong() > 0));
    }

    /** The candidate has the name of another row. */
    @Test
    void throughputHasDeviceTimesWithoutTransfers() throws IOException {
        Needs.tools(Tool.POCL);
        String mine = candidate("sum", "float mine(float x) { return x; }");
        List<JsonObject> rows = rows(
                "throughput",
                "bench",
                "kernels",
                "--quick",
                "--sizes",
                "1000",
                "--device",
                "opencl:0",
                "--candidate",
                mine,
                "--json");
        for (JsonObject row : rows) {
            assertEquals(
                    row.get("transfers").getAsString().equals("yes"),
                    row.get("device_ns").isJsonNull());
        }
        assertEquals(
                3,
                rows.stream()
                        .filter(row -> row.get("kernel").getAsString().equals("sum"))
                        .count());
    }

    @Test
    void badRequestsAreRefused() throws IOException {
        Needs.tools(Tool.POCL);
        String broken = candidate("mine", "float mine(float x) { return y; }");
        Cli.assertRefused(
                2, "the candidate mine does not run", "accuracy", "log", "--device", "opencl:0", "--candidate", broken);
        Cli.assertRefused(2, "needs --device opencl:N", "bench", "log", "--device", "cpu", "--candidate", broken);
        Cli.assertRefused(2, "takes NAME=FILE:SYMBOL", "bench", "log", "--candidate", "mine.cl");
        Cli.assertRefused(2, "unknown function 'ln'", "accuracy", "ln");
        Cli.assertRefused(2, "unknown suite", "bench", "everything");
    }
}
