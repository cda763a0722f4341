package dev.halfulp.internal.cpu.codegen.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.codegen.Libc;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Which code an x86-64 processor gets. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class ProcessorTest {
    @Test
    void vnniIsFoundWhereLinuxFindsIt() throws IOException {
        assumeTrue(Processor.widest() == InstructionSet.AVX512);
        assertEquals(
                Files.readString(Path.of("/proc/cpuinfo")).contains(" avx512_vnni"),
                Processor.hasVnni(InstructionSet.AVX512));
    }

    @Test
    void aSetIsChosenOnlyIfTheSystemSavesItsRegisters() {
        assertEquals(InstructionSet.AVX512, Processor.choose(-1, 0xe7));
        assertEquals(InstructionSet.AVX2, Processor.choose(-1, 0x07));
        assertEquals(InstructionSet.AVX2, Processor.choose(~(1 << 30), 0xe7));
        assertThrows(DeviceException.class, () -> Processor.choose(-1, 0x03));
        assertThrows(DeviceException.class, () -> Processor.choose(~(1 << 5), 0xe7));
    }

    @Test
    void theWidestSetIsThatWhichLinuxReports() throws IOException {
        String flags = Files.readString(Path.of("/proc/cpuinfo"));
        assertEquals(flags.contains(" avx512vl") ? InstructionSet.AVX512 : InstructionSet.AVX2, Processor.widest());
    }

    @Test
    void itNeedsNoVectorsInTheJvmAndNoThreadInTheBackground() {
        Subprocess result = Subprocess.java(Map.of(), List.of("-XX:UseAVX=0"), Described.class);
        assertEquals("", result.err());
        assertTrue(result.out().contains("machine code, 1 thread\n"), result.out());
        assertFalse(result.out().contains("halfulp-"), result.out());
    }

    @Test
    void whereExecutableMemoryIsDeniedBytecodeServes() {
        Subprocess result = Subprocess.java(Map.of(), List.of("-Xint"), Denied.class);
        Assumptions.assumeFalse(result.out().equals("unsupported\n"), "this kernel has no PR_SET_MDWE");
        assertTrue(result.out().contains("in bytecode (the system denies executable memory)"), result.toString());
    }

    static final class Described {
        private Described() {}

        static void main() {
            try (Device device = Device.open("cpu", 1, Long.MAX_VALUE)) {
                assertEquals(1 << 20, device.allocate(DType.F32, 1 << 20).exp().sum());
                System.out.println(device.description());
                System.out.println(Thread.getAllStackTraces().keySet());
            }
        }
    }

    /** Asks Linux to refuse this process any new executable memory. */
    static final class Denied {
        private static final int PR_SET_MDWE = 65;

        private Denied() {}

        static void main() {
            // The JVM's own stubs for native calls, and its libraries, must be in place first.
            Processor.widest();
            BytecodeEmitter.warnIfSlow();
            if ((int) Libc.call("prctl", PR_SET_MDWE, 1, 0) != 0) {
                System.out.println("unsupported");
                return;
            }
            try (Device device = Device.open("cpu")) {
                assertEquals(8, device.allocate(DType.F32, 8).exp().sum());
                System.out.println(device.description());
            }
        }
    }
}
