package dev.halfulp.internal.tornado;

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
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The real TornadoVM and its PTX back end, over the PTX interpreter. None of this is a GPU run. The interpreter must stand in
 * for the driver before TornadoVM starts, so each trial has a JVM of its own.
 */
class PtxBackEndTest {
    /** An SDK with this back end cannot start at all without a driver, so the other tests may need another SDK. */
    private static final Path SDK =
            Path.of(System.getenv().getOrDefault("TORNADOVM_PTX_HOME", System.getenv("TORNADOVM_HOME")));

    @ParameterizedTest
    @EnumSource
    void passes(PtxTrial trial) {
        assumeTrue(
                Files.exists(SDK.resolve("lib/libtornado-ptx.so")),
                "set TORNADOVM_PTX_HOME to an SDK that has the PTX back end");
        Needs.tools(Tool.CLANG);
        try (var workspace = new Workspace()) {
            workspace.write("driver.c", SimulatedLibrary.source());
            workspace.run(Tool.CLANG, "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "driver.c", "-o", "driver.so");
            Subprocess result = Subprocess.java(
                    Map.of(),
                    List.of("@" + SDK.resolve("tornado-argfile"), "-Dtornado.recover.bailout=false"),
                    PtxTrial.class,
                    trial.name(),
                    workspace.path("driver.so").toString());
            assertEquals(0, result.status(), result.err() + result.out());
        }
    }
}
