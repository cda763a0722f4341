package dev.halfulp.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.cpu.CpuSettings;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.testing.DeviceTests;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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
        return eagerly(List.of(0), List.of(128, 512), Case::core);
    }

    @Tag("addresses")
    @TestFactory
    Stream<DynamicContainer> theUsualVectorWidth() {
        return eagerly(List.of(256), List.of(), Case::core);
    }

    @Tag("full")
    @Tag("addresses")
    @TestFactory
    Stream<DynamicContainer> everyVectorWidthInFull() {
        return eagerly(List.of(0, 128, 256, 512), List.of(0, 128, 256, 512), _ -> true);
    }

    private static Stream<DynamicContainer> eagerly(
            List<Integer> onOneThread, List<Integer> onThree, Predicate<Case> wanted) {
        return Stream.concat(
                        onOneThread.stream().map(bits -> new CpuSettings(1, bits, true)),
                        onThree.stream().map(bits -> new CpuSettings(3, bits, true)))
                .map(settings -> DynamicContainer.dynamicContainer(
                        settings.toString(),
                        DeviceTests.of(
                                Internals.device(new CpuBackend(settings)),
                                Suite.cases(Scale.SMALL).stream().filter(wanted).toList(),
                                Case::name,
                                Case::run)));
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"LOG", "POW", "ATAN2", "HYPOT", "COPYSIGN"})
    void theOtherFunctionsAreCorrectlyRoundedForEveryFloat(MathFunction function) {
        try (Backend device = Backends.open("cpu", 2, _ -> {})) {
            assertEquals(Digests.CORRECT.get(function), Digests.of(device, function));
        }
    }

    @Test
    void logIsCorrectlyRoundedForEveryFloat() {
        try (Backend device = Backends.open("cpu", 2, _ -> {})) {
            assertEquals(Digests.CORRECT.get(MathFunction.LOG), Digests.of(device, MathFunction.LOG));
        }
    }

    @Test
    void theDigestsAreThePublishedOnes() throws IOException {
        for (String file : List.of("f32-digests.tsv", "f32-digests-more.tsv")) {
            List<String> lines = Files.readAllLines(Needs.sharedData(file));
            for (String line : lines.subList(1, lines.size())) {
                MathFunction function = MathFunction.named(line.substring(0, line.indexOf('\t')))
                        .orElseThrow();
                assertEquals(line, function.cName() + "\t" + HexFormat.of().toHexDigits(Digests.CORRECT.get(function)));
            }
        }
    }

    private static Stream<DynamicTest> suite(Device device, Scale scale) {
        return DeviceTests.of(device, Suite.cases(scale), Case::name, Case::run);
    }

    @Test
    void closingUnderLoad() {
        Suite.closeUnderLoad(Device.open("cpu"));
    }
}
