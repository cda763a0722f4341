package dev.halfulp.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.cpu.CpuSettings;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Backends;
import dev.halfulp.testing.DeviceTests;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class HostDevicesTest {
    @TestFactory
    Stream<DynamicTest> reference() {
        return suite(Device.open("reference"), Scale.SMALL);
    }

    @TestFactory
    Stream<DynamicTest> cpu() {
        return suite(Device.open("cpu"), Scale.NORMAL);
    }

    /** Eager, so that the vector code runs; a width that the hardware lacks runs in the API's own Java code. */
    @TestFactory
    Stream<DynamicContainer> everyVectorWidth() {
        return Stream.of(0, 128, 256, 512)
                .flatMap(bits -> Stream.of(new CpuSettings(1, bits, true), new CpuSettings(3, bits, true)))
                .map(settings -> DynamicContainer.dynamicContainer(
                        settings.toString(), suite(Backends.asDevice(new CpuBackend(settings)), Scale.SMALL)));
    }

    @Test
    void logIsCorrectlyRoundedForEveryFloat() {
        try (Backend device = Backends.open("cpu", 2, _ -> {})) {
            assertEquals(Digests.CORRECT.get(MathFunction.LOG), Digests.of(device, MathFunction.LOG));
        }
    }

    @Test
    void theDigestIsThePublishedOne() throws IOException {
        assertTrue(Files.readAllLines(Needs.sharedData("f32-digests.tsv"))
                .contains("log\t" + Long.toHexString(Digests.CORRECT.get(MathFunction.LOG))));
    }

    private static Stream<DynamicTest> suite(Device device, Scale scale) {
        return DeviceTests.of(device, Suite.cases(scale), Case::name, Case::run);
    }
}
