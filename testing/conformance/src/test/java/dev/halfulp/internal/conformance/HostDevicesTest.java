package dev.halfulp.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.codegen.x86.InstructionSet;
import dev.halfulp.internal.cpu.codegen.x86.Processor;
import dev.halfulp.internal.cpu.codegen.x86.X86Emitter;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.testing.DeviceTests;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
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

    /** A set that this processor lacks is skipped by name. */
    @TestFactory
    @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
    Stream<DynamicNode> everyInstructionSet() {
        return Stream.of(InstructionSet.values())
                .map(set -> set.compareTo(Processor.widest()) > 0
                        ? DynamicTest.dynamicTest(set.name(), () -> Assumptions.abort("this processor has no " + set))
                        : suite(new X86Emitter(set), set == Processor.widest() ? 3 : 1, _ -> true));
    }

    @TestFactory
    DynamicNode bytecode() {
        return suite(new BytecodeEmitter(), 3, Case::core);
    }

    @Tag("full")
    @TestFactory
    Stream<DynamicNode> bytecodeInFull() {
        return Stream.of(1, 3).map(threads -> suite(new BytecodeEmitter(), threads, _ -> true));
    }

    /** The layouts of the processors with VNNI, which the plain micro-kernel reads on any. */
    @TestFactory
    DynamicNode wordsOfFourBytesInWidePanels() {
        var plain = new BytecodeEmitter();
        InvocationHandler handler = (_, method, arguments) ->
                method.getName().equals("integerTileOf") && arguments[0] instanceof Contraction product
                        ? new IntegerTile(IntegerTile.Words.of(product.left(), product.right(), true), 64, 0)
                        : method.invoke(plain, arguments);
        var emitter = (Emitter)
                Proxy.newProxyInstance(Emitter.class.getClassLoader(), new Class<?>[] {Emitter.class}, handler);
        return suite(emitter, 2, each -> each.name().matches("(fixed16 )?product of [FIU].*"));
    }

    private static void runOrSkip(Case each, Device device) {
        try {
            each.run(device);
        } catch (Case.Skipped e) {
            Assumptions.abort(e.getMessage());
        }
    }

    private static DynamicNode suite(Emitter emitter, int threads, Predicate<Case> wanted) {
        Device device = Internals.device(new CpuBackend(emitter, threads));
        List<Case> cases = Suite.cases(Scale.SMALL).stream().filter(wanted).toList();
        return DynamicContainer.dynamicContainer(
                device.description(), DeviceTests.of(device, cases, Case::name, HostDevicesTest::runOrSkip));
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

    /** The code that the device does not choose where it has AVX-512. */
    @Tag("full")
    @ParameterizedTest
    @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
    @EnumSource(names = {"LOG", "EXP"})
    void avx2AndBytecodeGiveTheSameDigests(MathFunction function) {
        for (Emitter emitter : List.of(new X86Emitter(InstructionSet.AVX2), new BytecodeEmitter())) {
            try (Backend device = new CpuBackend(emitter, 2)) {
                assertEquals(Digests.CORRECT.get(function), Digests.of(device, function), device.description());
            }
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
        return DeviceTests.of(device, Suite.cases(scale), Case::name, HostDevicesTest::runOrSkip);
    }

    @Test
    void closingUnderLoad() {
        Suite.closeUnderLoad(Device.open("cpu"));
    }
}
