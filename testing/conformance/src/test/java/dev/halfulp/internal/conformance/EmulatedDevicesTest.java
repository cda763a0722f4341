package dev.halfulp.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.testing.Emulator;
import dev.halfulp.testing.Subprocess;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The suite on the cpu device of other processors. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class EmulatedDevicesTest {
    /** The levels of Arm differ only in their products of integers and their prefilters, so two of them run only those products. */
    @ParameterizedTest
    @CsvSource({
        "NEOVERSE_N2,core,'(NEON, sdot and smmla) in AArch64'",
        "NEOVERSE_N1,integers,(NEON and sdot) in AArch64",
        "CORTEX_A72,integers,(NEON) in AArch64"
    })
    void someCases(Emulator processor, String cases, String description) {
        assertPasses(processor, cases, description);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({
        "NEOVERSE_N2,all,'(NEON, sdot and smmla) in AArch64'",
        "NEOVERSE_N1,all,(NEON and sdot) in AArch64",
        "CORTEX_A72,core,(NEON) in AArch64",
        "HASWELL,all,in AVX2 machine code",
        "NEHALEM,integers,'in bytecode (machine code needs AVX2, FMA and F16C)'"
    })
    void moreCases(Emulator processor, String cases, String description) {
        assertPasses(processor, cases, description);
    }

    private static void assertPasses(Emulator processor, String cases, String description) {
        Subprocess result = processor.java(false, Cases.class, cases);
        assertEquals(0, result.status(), result.out() + result.err());
        assertTrue(result.out().contains(description) && result.out().contains("passed: "), result.out());
    }

    static final class Cases {
        private Cases() {}

        static void main(String[] arguments) {
            List<Case> cases = switch (arguments[0]) {
                case "all" -> Suite.cases(Scale.SMALL);
                case "integers" -> IntegerProductCases.all(Scale.TINY);
                default ->
                    Stream.concat(
                                    Suite.cases(Scale.TINY).stream().filter(Case::core),
                                    IntegerProductCases.all(Scale.TINY).stream().filter(each -> !each.core()))
                            .toList();
            };
            try (Device device = Device.open("cpu", 2, Long.MAX_VALUE)) {
                System.out.println(device.description());
                for (Case each : cases) {
                    try {
                        each.run(device);
                        System.out.println("passed: " + each.name());
                    } catch (Case.Skipped e) {
                        System.out.println("skipped: " + each.name() + ": " + e.getMessage());
                    }
                }
            }
        }
    }
}
