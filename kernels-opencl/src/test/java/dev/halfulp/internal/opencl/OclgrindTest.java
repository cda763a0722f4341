package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The suite under a simulator that reports races and stray accesses. It needs a process of its own. */
class OclgrindTest {
    @TempDir
    Path vendors;

    private Subprocess run(Class<?> main) throws IOException {
        Needs.tools(Tool.OCLGRIND);
        Files.writeString(vendors.resolve("oclgrind.icd"), Tool.OCLGRIND.require() + "\n");
        return Subprocess.java(
                Map.of("OCL_ICD_VENDORS", vendors.toString(), "OCLGRIND_DATA_RACES", "1"), List.of(), main);
    }

    @Test
    void theSuiteHasNoRaceAndNoStrayAccess() throws IOException {
        Subprocess result = run(WholeSuite.class);
        assertEquals("", result.err());
        assertEquals(0, result.status());
        assertTrue(result.out().contains("Oclgrind"), result.out());
    }

    @Test
    void aPlantedRaceIsReported() throws IOException {
        assertTrue(run(Race.class).err().contains("data race"));
    }

    static final class WholeSuite {
        private WholeSuite() {}

        static void main() {
            try (Device device = Internals.device(new OpenClProvider().open(0, 1))) {
                // Oclgrind runs a kernel on the thread that waits for it, and aborts if two threads do that at once.
                Suite.cases(Scale.TINY).stream()
                        .filter(each -> each.core() && !each.startsThreads())
                        .forEach(each -> each.run(device));
                System.out.println(device);
            }
        }
    }

    static final class Race {
        private Race() {}

        static void main() {
            var code = new ProgramBuilder(Dialect.OPENCL, 64, 1, 0);
            code.store(Region.global(0, Type.I32), ProgramBuilder.integer(0), List.of(code.globalThread()));
            try (var device = new GpuBackend(
                            new OpenClDriver("race", ClDevice.all().getFirst(), Optional.empty()));
                    Memory memory = device.allocate(4)) {
                device.launch("race", () -> code.build("race"), 1, List.of(memory));
            }
        }
    }
}
