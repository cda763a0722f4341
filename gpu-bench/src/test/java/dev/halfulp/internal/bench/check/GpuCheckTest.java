package dev.halfulp.internal.bench.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.conformance.Case;
import dev.halfulp.internal.conformance.Digests;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.ptx.CudaProvider;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.simulator.SimulatedDriver;
import dev.halfulp.testing.Subprocess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GpuCheckTest {
    private final List<String> summary = new ArrayList<>();
    private final List<String> files = new ArrayList<>();
    private String page;

    /** Stands in for {@code halfulp}. Its first argument lists its cases, whose names say how they end. */
    static final class Child {
        private static final int ILLEGAL_ADDRESS = 700;

        private Child() {}

        public static void main(String[] arguments) {
            var draft = new Draft(Optional.of(Path.of(arguments[arguments.length - 1])));
            var driver = new SimulatedDriver();
            Testbed card = Testbed.of(new CudaProvider(() -> driver).open(0, 1));
            List<Checklist.Item> items = Stream.of(arguments[0].split(","))
                    .map(name -> new Checklist.Item(name, () -> {
                        switch (name) {
                            case "crash" -> Runtime.getRuntime().halt(134);
                            case "hang" -> new Semaphore(0).acquireUninterruptibly();
                            case "wrong" -> throw new AssertionError("<wrong>");
                            case "skip" -> throw new Case.Skipped("no peer");
                            case "lose" -> driver.failCall(1, ILLEGAL_ADDRESS);
                            default -> System.out.println("driver chatter");
                        }
                        return List.of(
                                Measurement.of(
                                        card.device().upload(new float[] {1, 2}).sum(), 2, 5),
                                "passed");
                    }))
                    .toList();
            var report = Checklist.run(card, Section.of("cases", "Cases", "", "case", "sum", "outcome"), items, draft);
            draft.complete(report);
            Runtime.getRuntime().halt(report.passed() ? 0 : 1);
        }
    }

    @Test
    void aStepGoesOnAfterACrashAndAfterALostDevice() {
        assertFalse(check(child("first,crash,wrong,lose,last"), EnumSet.of(Step.CONFORMANCE), 100));
        assertEquals("failed", step("conformance").get("outcome").getAsString());
        assertEquals(List.of("passed", "UNFINISHED", "FAILED", "FAILED", "passed"), outcomes());
        assertTrue(summary.getFirst().endsWith("(rows: 5, skipped: 0, failures: 3)"), summary::toString);
        assertTrue(summary.get(2).matches(" +crash .*UNFINISHED.*"), summary::toString);
        assertTrue(page.contains("&lt;wrong&gt;") && page.contains("Not every step passed"), page);
        assertTrue(page.contains("3 +-50%"), page);
    }

    @Test
    void aStepThatRunsOutOfTimeKeepsItsCases() {
        assertFalse(check(child("first,hang,never"), EnumSet.of(Step.CONFORMANCE), 10));
        assertEquals("out of time", step("conformance").get("outcome").getAsString());
        assertEquals(List.of("passed", "UNFINISHED"), outcomes());
    }

    @Test
    void aCheckPassesOnlyOnceItIsComplete() {
        assertTrue(check(child("first"), EnumSet.of(Step.CONFORMANCE, Step.DIGESTS), 100));
        assertEquals(
                List.of(false, false, true),
                files.stream()
                        .map(text -> parse(text).get("passed").getAsBoolean())
                        .toList());
        assertEquals("driver chatter", step("digests").get("messages").getAsString());
    }

    @Test
    void skippedIsNotPassed() {
        assertTrue(check(child("skip"), EnumSet.of(Step.PYTORCH), 100));
        assertEquals("skipped", step("pytorch").get("outcome").getAsString());
        assertEquals("Nothing failed: cuda:0 pytorch skipped", summary.getLast());
        assertTrue(page.contains(summary.getLast()) && !page.contains("passed"), page);
    }

    @Test
    void aCrashOrAHangCostsOnlyItsStep() {
        String script = """
                case "$2" in
                  conformance) kill -SEGV $$ ;;
                  digests) exec sleep 600 ;;
                  *) exit 3 ;;
                esac""";
        assertFalse(check(List.of("sh", "-c", script, "sh"), EnumSet.allOf(Step.class), 3));
        assertEquals(
                List.of("ended with status 139 and no report", "out of time", "ended with status 3 and no report"),
                Stream.of("conformance", "digests", "kernels")
                        .map(name -> step(name).get("outcome").getAsString())
                        .toList());
    }

    @Test
    void oneCardOfEachModelIsChecked() {
        var absent = new ArrayList<String>();
        List<DeviceInfo> devices = List.of(
                new DeviceInfo("opencl:0", "a processor", false),
                new DeviceInfo("opencl:1", "a large card", true),
                new DeviceInfo("opencl:2", "a large card", true),
                new DeviceInfo("opencl:3", "a small card", true));
        assertEquals(List.of("opencl:1", "opencl:3"), GpuCheck.oneOfEachModel(devices, absent));
        assertEquals(List.of("opencl:0 is not a GPU", "opencl:2 is the same model as opencl:1"), absent);
    }

    private static List<String> child(String cases) {
        return Subprocess.javaCommand(List.of("-XX:TieredStopAtLevel=1"), Child.class, cases);
    }

    private boolean check(List<String> command, Set<Step> steps, int seconds) {
        var check = new GpuCheck(command, true, summary::add, findings -> {
            files.add(findings.json());
            page = findings.html();
        });
        return check.run(List.of("cuda:0"), List.of(), steps, Duration.ofSeconds(seconds));
    }

    private static JsonObject parse(String text) {
        return JsonParser.parseString(text).getAsJsonObject();
    }

    private JsonObject step(String name) {
        return parse(files.getLast())
                .getAsJsonObject("devices")
                .getAsJsonObject("cuda:0")
                .getAsJsonObject(name);
    }

    private List<String> outcomes() {
        return step("conformance").getAsJsonArray("cases").asList().stream()
                .map(row -> row.getAsJsonObject().get("outcome").getAsString().replaceAll(":.*", ""))
                .toList();
    }

    @Test
    void theDigestSummedInPtxIsTheHostsOnItsFirstInputs() {
        try (Backend card = new CudaProvider(SimulatedDriver::new).open(0, 1);
                Backend cpu = Backends.open("cpu", 1, _ -> {})) {
            assertEquals(Digests.of(cpu, MathFunction.LOG, 1 << 20), Digests.of(card, MathFunction.LOG, 1 << 20));
        }
    }
}
