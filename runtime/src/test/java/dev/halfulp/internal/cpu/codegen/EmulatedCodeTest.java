package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.testing.Emulator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests that run machine code, on processors that this one is not. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class EmulatedCodeTest {
    private static final Class<?>[] TESTS = {
        GuardPageTest.class, LoweringTest.class, BoundLoopTest.class, MachineCodeTest.class
    };

    @Test
    void onArm() {
        Emulator.NEOVERSE_N2.assertPasses(true, TESTS);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"NEOVERSE_N1", "HASWELL"})
    void inFull(Emulator processor) throws ClassNotFoundException {
        processor.assertPasses(false, TESTS);
        processor.assertPasses(false, Class.forName("dev.halfulp.internal.cpu.trees.SlicedForestTest"));
    }
}
