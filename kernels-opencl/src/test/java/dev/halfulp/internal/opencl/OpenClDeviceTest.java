package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.internal.conformance.Case;
import dev.halfulp.internal.conformance.Digests;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.DeviceTests;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The first OpenCL device, which is PoCL on a machine with no card. */
class OpenClDeviceTest {
    @BeforeEach
    void needsADevice() {
        Needs.tools(Tool.POCL);
    }

    @TestFactory
    Stream<DynamicTest> conformance() {
        return DeviceTests.of(
                Device.open("opencl:0"),
                Suite.cases(Scale.NORMAL).stream().filter(Case::core).toList(),
                Case::name,
                Case::run);
    }

    @Tag("full")
    @TestFactory
    Stream<DynamicTest> theRestOfConformance() {
        return DeviceTests.of(
                Device.open("opencl:0"),
                Suite.cases(Scale.NORMAL).stream().filter(each -> !each.core()).toList(),
                Case::name,
                Case::run);
    }

    @Test
    void logIsCorrectlyRoundedForEveryFloat() {
        try (Backend device = Backends.open("opencl:0", 1, _ -> {})) {
            assertEquals(Digests.CORRECT.get(MathFunction.LOG), Digests.of(device, MathFunction.LOG));
        }
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"LOG", "POW", "ATAN2", "HYPOT", "COPYSIGN"})
    void theOtherFunctionsAreCorrectlyRoundedForEveryFloat(MathFunction function) {
        try (Backend device = Backends.open("opencl:0", 1, _ -> {})) {
            assertEquals(Digests.CORRECT.get(function), Digests.of(device, function));
        }
    }

    @Test
    void aDeviceThatFlushesSubnormalsIsRefused() {
        Needs.tools(Tool.POCL);
        Subprocess result =
                Subprocess.java(Map.of("POCL_EXTRA_BUILD_FLAGS", "-cl-denorms-are-zero"), List.of(), Open.class);
        assertTrue(result.err().contains("cannot open opencl:0: its arithmetic is not IEEE 754"), result.err());
    }

    @Test
    void aMissingIndexIsNamed() {
        var refusal = assertThrows(DeviceException.class, () -> Device.open("opencl:99"));
        assertTrue(refusal.getMessage().startsWith("cannot open opencl:99: the last such device is opencl:"));
    }

    static final class Open {
        private Open() {}

        static void main() {
            Device.open("opencl:0").close();
        }
    }

    @Test
    void closingUnderLoad() {
        Suite.closeUnderLoad(Device.open("opencl:0"));
    }
}
