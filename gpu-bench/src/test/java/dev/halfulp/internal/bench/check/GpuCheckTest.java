package dev.halfulp.internal.bench.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.halfulp.internal.conformance.Digests;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.ptx.CudaProvider;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.simulator.SimulatedDriver;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuCheckTest {
    @TempDir
    Path folder;

    @Test
    void aCrashOrAHangCostsOnlyItsStep() {
        String script = """
                case "$2" in
                  conformance) kill -SEGV $$ ;;
                  digests) exec sleep 600 ;;
                  *) printf 'driver chatter\\n{\\n "schema": 1, "description": "a card"\\n}\\n' ;;
                esac""";
        var saved = new ArrayList<String>();
        var check = new GpuCheck(List.of("sh", "-c", script, "sh"), folder, _ -> {}, saved::add);
        assertFalse(check.run(List.of("cuda:0"), List.of(), true, Duration.ofSeconds(5)));
        assertEquals(5, saved.size());
        JsonObject card = JsonParser.parseString(saved.getLast())
                .getAsJsonObject()
                .getAsJsonObject("devices")
                .getAsJsonObject("cuda:0");
        assertEquals("a card", card.get("description").getAsString());
        assertEquals(
                List.of("ended with status 139 and no report", "out of time", "passed", "passed"),
                Stream.of("conformance", "digests", "single_wave", "kernels")
                        .map(step -> card.getAsJsonObject(step).get("outcome").getAsString())
                        .toList());
    }

    @Test
    void theDigestSummedInPtxIsTheHostsOnItsFirstInputs() {
        try (Backend card = new CudaProvider(SimulatedDriver::new).open(0, 1);
                Backend cpu = Backends.open("cpu", 1, _ -> {})) {
            assertEquals(Digests.of(cpu, MathFunction.LOG, 1 << 20), Digests.of(card, MathFunction.LOG, 1 << 20));
        }
    }
}
