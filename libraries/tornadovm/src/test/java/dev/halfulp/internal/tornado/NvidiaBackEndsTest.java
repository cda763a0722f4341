package dev.halfulp.internal.tornado;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.simulator.SimulatedLibrary;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The real TornadoVM with its CUDA and PTX back ends, and the real NVRTC, over the PTX interpreter. None of this is a GPU run. The
 * interpreter must stand in for the driver before TornadoVM starts, so each trial has a JVM of its own.
 */
class NvidiaBackEndsTest {
    @ParameterizedTest
    @EnumSource
    void cuda(NvidiaTrial trial) {
        Needs.tools(Tool.NVRTC, Tool.PTXAS, Tool.NVDISASM);
        run(Language.CUDA, trial);
    }

    @ParameterizedTest
    @EnumSource
    void ptx(NvidiaTrial trial) {
        run(Language.PTX, trial);
    }

    /** An SDK with one of these back ends cannot start at all without a driver, so the other tests may need another SDK. */
    private static void run(Language language, NvidiaTrial trial) {
        String variable = "TORNADOVM_" + language + "_HOME";
        Path sdk = Path.of(System.getenv().getOrDefault(variable, System.getenv("TORNADOVM_HOME")));
        Path argfile = sdk.resolve("tornado-argfile");
        assumeTrue(
                assertDoesNotThrow(() -> Files.readString(argfile))
                        .contains("tornado.drivers." + language.name().toLowerCase(Locale.ROOT)),
                "set " + variable + " to an SDK that has the " + language + " back end");
        Needs.tools(Tool.CLANG);
        try (var workspace = new Workspace()) {
            workspace.write("driver.c", SimulatedLibrary.source());
            workspace.run(Tool.CLANG, "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "driver.c", "-o", "driver.so");
            Subprocess result = Subprocess.java(
                    Map.of(),
                    List.of("@" + argfile, "-Dtornado.recover.bailout=false"),
                    NvidiaTrial.class,
                    trial.name(),
                    language.name(),
                    workspace.path("driver.so").toString());
            assertEquals(0, result.status(), result.err() + result.out());
        }
    }
}
