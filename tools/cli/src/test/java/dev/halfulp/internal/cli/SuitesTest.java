package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.halfulp.Device;
import dev.halfulp.internal.bench.cold.PredictJobs;
import dev.halfulp.internal.conformance.SampleBoosters;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.MiniLm;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That each suite reports what it should. No time is judged here. */
class SuitesTest {
    @TempDir
    Path folder;

    private static List<JsonObject> rows(String section, String... arguments) {
        return rows(section, JsonParser.parseString(Cli.output(arguments)).getAsJsonObject());
    }

    private static List<JsonObject> rows(String section, JsonObject report) {
        assertEquals(1, report.get("schema").getAsInt());
        return report.getAsJsonArray(section).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    private String candidate(String name, String source) throws IOException {
        return name + "=" + Files.writeString(folder.resolve("mine.cl"), source) + ":mine";
    }

    @Test
    void theColdSuiteTimesEveryJobAndAgreesWithAnyNumPy() {
        JsonObject report = JsonParser.parseString(Cli.output("bench", "cold", "--quick", "--device", "cpu", "--json"))
                .getAsJsonObject();
        assertEquals(
                List.of("--version", "eval"),
                rows("start_up", report).stream()
                        .map(row -> row.get("work").getAsString())
                        .toList());
        List<JsonObject> jobs = rows("whole_jobs", report);
        assertEquals(5, jobs.size());
        for (JsonObject job : jobs) {
            assertTrue(job.get("halfulp").getAsDouble() > 0);
            JsonElement agreement = job.get("agreement");
            assertTrue(agreement.isJsonNull() || agreement.getAsDouble() > 0.99, job::toString);
        }
    }

    @Tag("full")
    @Test
    void theSearchSuitesTimeEveryContender() {
        List<JsonObject> searches = rows("scoring", "bench", "scoring", "--quick", "--device", "cpu", "--json");
        assertEquals(
                6,
                searches.stream()
                        .filter(row -> row.get("contender").getAsString().equals("halfulp F16"))
                        .count());
        List<JsonObject> costs = rows("index", "bench", "index", "--quick", "--device", "cpu", "--json");
        assertEquals(
                6,
                costs.stream().filter(row -> row.get("ratio").getAsDouble() > 0).count());
    }

    @Test
    void thePredictSuiteTimesBothFormatsAndAgreesWithAnyPython() {
        List<JsonObject> jobs = rows("predict_jobs", "bench", "predict", "--quick", "--device", "cpu", "--json");
        assertEquals(
                List.of("parquet", "csv"),
                jobs.stream().map(job -> job.get("format").getAsString()).toList());
        for (JsonObject job : jobs) {
            assertTrue(job.get("halfulp").getAsDouble() > 0);
            JsonElement agreement = job.get("agreement");
            assertTrue(agreement.isJsonNull() || agreement.getAsDouble() == 1, job::toString);
        }
    }

    @Test
    void thePredictSuiteComparesTheLabelsOfABoosterThatClassifies() throws IOException {
        Needs.tools(Tool.BOOSTERS);
        String regressor = new String(new SampleBoosters(20, 7, 0).asLightGbm(), StandardCharsets.UTF_8);
        Path model = Files.writeString(
                folder.resolve("classifier.txt"), regressor.replace("=regression", "=binary sigmoid:1"));
        String python = Tool.BOOSTERS.require().toString();
        try (Device cpu = Device.open("cpu");
                var jobs = new PredictJobs(NewProcess.halfulp(), cpu, 1, python, true)) {
            assertEquals(
                    List.of(1.0, 1.0),
                    jobs.run(List.of(model), List.of(500)).rows().stream()
                            .map(List::getLast)
                            .toList());
        }
    }

    @Test
    void theTextSuiteTimesATokenizerAndAgreesWithAnyPython() throws IOException {
        String tokenizer = MiniLm.tokenizer(folder).toString();
        JsonObject row = rows("tokenizing", "bench", "text", tokenizer, "--quick", "--device", "cpu", "--json")
                .getFirst();
        assertEquals(100, row.get("sentences").getAsInt());
        assertTrue(
                row.get("same_ids").isJsonNull()
                        || row.get("same_ids").getAsString().equals("yes"),
                row::toString);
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

    /** Around one, x - 1 is log(x) to first order. */
    @Test
    void aCandidateOverItsLimitFailsTheCommand() throws IOException {
        Needs.tools(Tool.POCL);
        String crude = candidate("crude", "float mine(float x) { return x - 1; }");
        BiFunction<String, String, Subprocess> run = (range, limit) -> Cli.run(
                "accuracy", "log", "--device", "opencl:0", "--candidate", crude, "--range", range, "--max-ulp", limit);
        Subprocess wide = run.apply("0.9:1.1", "4");
        assertEquals(1, wide.status());
        assertTrue(wide.out().lines().anyMatch(line -> line.matches(".*crude.*OVER 4.0 ULP")), wide.out());
        assertEquals(0, run.apply("1:1.0000003", "4").status());
        assertEquals(1, run.apply("1:1.0000003", "1").status());
        assertEquals(1, run.apply("-2:-1.999", "1e30").status());
    }

    @Test
    void withoutACandidateTheLimitIsOnOurs() {
        assertEquals(
                0,
                Cli.run("accuracy", "sin", "--range", "-1.01:-1", "--max-ulp", "0.5", "--device", "cpu")
                        .status());
        assertEquals(
                1,
                Cli.run("accuracy", "sin", "--range", "-1.01:-1", "--max-ulp", "0.4", "--device", "cpu")
                        .status());
    }

    @Test
    void aRangeHoldsBothOfItsEnds() {
        List<JsonObject> rows = rows(
                "accuracy",
                "accuracy",
                "floor",
                "--range=1:1.5",
                "--range=-3e-45,0",
                "--range=inf:inf",
                "--exhaustive",
                "--device=cpu",
                "--json");
        assertEquals(
                List.of((1L << 22) + 1, 4L, 1L),
                rows.stream()
                        .filter(row -> row.get("contender").getAsString().equals("halfulp exact"))
                        .map(row -> row.get("inputs").getAsLong())
                        .toList());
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
            assertTrue(row.get("ns_a_call_spread").getAsDouble() >= 0);
        }
        assertEquals(
                3,
                rows.stream()
                        .filter(row -> row.get("kernel").getAsString().equals("sum"))
                        .count());
    }

    @Test
    void productsStandBesideOpenBlasOnOneThreadAndOnAll() {
        Needs.tools(Tool.OPENBLAS);
        List<JsonObject> rows =
                rows("products", "bench", "products", "--quick", "--device", "cpu", "--threads", "2", "--json");
        assertEquals(
                List.of(1, 2, 1, 2),
                rows.stream().map(row -> row.get("threads").getAsInt()).toList());
        for (JsonObject row : rows) {
            double ratio = row.get("ms").getAsDouble() / row.get("OpenBLAS_ms").getAsDouble();
            assertEquals(ratio, row.get("ratio_to_OpenBLAS").getAsDouble(), ratio / 100);
        }
        Cli.assertRefused(2, "needs --device cpu", "bench", "products", "--device", "reference");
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
        for (String range : List.of("2:1", "1", "1:", "nan:1", "a:b", "1:2:3")) {
            Cli.assertRefused(2, "--range takes", "accuracy", "log", "--range", range);
        }
        Cli.assertRefused(2, "pow takes two arguments", "verify", "digests", "sign", "pow");
        Cli.assertRefused(2, "takes no functions", "verify", "conformance", "log");
        Cli.assertRefused(2, "--max-ulp takes", "accuracy", "log", "--max-ulp", "NaN");
        Cli.assertRefused(2, "unknown suite", "bench", "everything");
    }

    @Test
    void theSystemsLibmAndASharedLibraryAreContendersInBothTypes() {
        Needs.tools(Tool.MPFR);
        for (String dtype : List.of("f32", "f64")) {
            String symbol = dtype.equals("f32") ? "logf" : "log";
            List<JsonObject> rows = rows(
                    "accuracy",
                    "accuracy",
                    "log",
                    "--device=cpu",
                    "--range=1.5:1.501",
                    "--dtype",
                    dtype,
                    "--candidate",
                    "c=libm.so.6:" + symbol,
                    "--json");
            assertEquals(0, rows.getFirst().get("misrounded").getAsLong());
            JsonObject system = rows.get(rows.size() - 2);
            assertEquals("libm " + symbol, system.get("contender").getAsString());
            assertEquals(0.75, system.get("max_ulp").getAsDouble(), 0.26);
            assertEquals(system.get("max_ulp"), rows.getLast().get("max_ulp"));
        }
        Cli.assertRefused(2, "log needs --dtype f64", "accuracy", "log", "--device=cpu", "--candidate=c=libm.so.6:log");
        Cli.assertRefused(2, "has no function mine", "accuracy", "log", "--device=cpu", "--candidate=c=libm.so.6:mine");
    }

    @Test
    void aCandidateMayTakeDoubles() throws IOException {
        Needs.tools(Tool.POCL, Tool.MPFR);
        String next = candidate("next", "double mine(double x) { return nextafter(floor(x), 9.0); }");
        List<JsonObject> rows = rows(
                "accuracy",
                "accuracy",
                "floor",
                "--device=opencl:0",
                "--range=1.5:1.5000000000001",
                "--dtype=f64",
                "--candidate",
                next,
                "--json");
        assertEquals(1, rows.getLast().get("max_ulp").getAsDouble());
    }
}
