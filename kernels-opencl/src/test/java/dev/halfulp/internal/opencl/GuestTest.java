package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.HostProgram;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What OpenCL does to the JVM that loads it, and how it fares in unusual ones. */
class GuestTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsADevice() {
        Needs.tools(Tool.POCL);
    }

    @Test
    void theJvmKeepsItsSignalHandlers() {
        // With an empty cache the driver's compiler runs.
        HostProgram.assertSurvived(
                Subprocess.java(Map.of("POCL_CACHE_DIR", folder.toString()), List.of(), Steps.class));
    }

    static final class Steps {
        private Steps() {}

        static void main() throws InterruptedException {
            var host = new HostProgram();
            // The second thread starts to list while the first is inside the driver.
            var other = CompletableFuture.runAsync(() -> new OpenClProvider().devices());
            Device.open("auto").close();
            other.join();
            host.checkAfter("listing");
            try (Device device = Device.open("opencl:0")) {
                host.checkAfter("opening");
                assertEquals(10, device.upload(new float[] {1, 3}).mul(2).add(1).sum());
                host.checkAfter("building");
            }
            host.checkAfter("closing");
            host.finish();
        }
    }

    @Test
    void itWorksUnderCheckedJni() {
        Subprocess child = Subprocess.java(Map.of(), List.of("-Xcheck:jni"), Sum.class);
        assertEquals("4.0", child.out().lines().toList().getLast(), child.err());
    }

    @Test
    void aHomeThatCannotBeWrittenIsNamed() throws IOException {
        // Not even root can make a folder below a file.
        Path home = Files.createFile(folder.resolve("home"));
        var command = new ArrayList<>(List.of("env", "-u", "POCL_CACHE_DIR", "-u", "XDG_CACHE_HOME"));
        command.addAll(Subprocess.javaCommand(List.of(), Sum.class));
        String said = Subprocess.run(Map.of("HOME", home.toString()), command).out();
        assertTrue(said.contains("PoCL cannot write to its cache " + home) && said.contains("POCL_CACHE_DIR"), said);
    }

    @Test
    void aMissingLibraryPrintsNothing() throws IOException {
        // The dynamic linker stops at the first file of a library's name, even one that is no library.
        Files.createFile(folder.resolve("libOpenCL.so.1"));
        Files.createFile(folder.resolve("libOpenCL.so"));
        Subprocess child = Subprocess.java(Map.of("LD_LIBRARY_PATH", folder.toString()), List.of(), Sum.class);
        assertEquals("", child.err());
        assertTrue(child.out().startsWith("cannot open opencl:0: no OpenCL library was found"), child.out());
    }

    static final class Sum {
        private Sum() {}

        static void main() {
            try (Device device = Device.open("opencl:0")) {
                System.out.println(device.upload(new float[] {1, 3}).sum());
            } catch (DeviceException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
