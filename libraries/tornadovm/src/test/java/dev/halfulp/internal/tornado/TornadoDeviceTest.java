package dev.halfulp.internal.tornado;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.Case;
import dev.halfulp.internal.conformance.Digests;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.ir.ForeignFunction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Workload;
import dev.halfulp.testing.DeviceTests;
import dev.halfulp.testing.Subprocess;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The real TornadoVM, on its first OpenCL device. */
class TornadoDeviceTest {
    @TestFactory
    Stream<DynamicTest> conformance() {
        return DeviceTests.of(Device.open("tornado:0"), Suite.cases(Scale.SMALL), Case::name, Case::run);
    }

    @Test
    void logIsCorrectlyRoundedForEveryFloat() {
        try (Backend device = TornadoDriver.open(0)) {
            assertEquals(Digests.CORRECT.get(MathFunction.LOG), Digests.of(device, MathFunction.LOG));
        }
    }

    @Test
    void theProfilerSeesTheKernelAndNewNumbersBuildNoPlan() {
        var backend = (GpuBackend) TornadoDriver.open(0);
        try (Device device = Internals.device(backend)) {
            // The same array twice, and a length that is no multiple of a group.
            Buffer x = device.allocate(DType.F32, 100_001);
            assertTrue(backend.deviceNanos(() -> x.assign(x.add(x).add(1))) > 0);
            int built = ((TornadoDriver) backend.driver()).plansBuilt();
            for (int k = 0; k < 10; k++) {
                x.assign(x.add(x).add(k));
            }
            assertEquals(built, ((TornadoDriver) backend.driver()).plansBuilt());
            assertArrayEquals(new float[] {2037, 2037}, x.slice(99_999, 2).toFloatArray());
        }
    }

    @Test
    void lengthsPastAnIntAreRefused() {
        try (Device device = Device.open("tornado:0")) {
            assertTrue(assertThrows(DeviceMemoryException.class, () -> device.allocate(DType.F16, (1L << 31) + 1))
                    .getMessage()
                    .contains("its largest buffer is"));
        }
    }

    @Test
    void aKernelThatDoesNotCompileThrowsAndTheDeviceLivesOn() {
        try (Backend device = TornadoDriver.open(0);
                Memory memory = device.allocate(8)) {
            Executable broken =
                    device.compile(new Kernel(Kernel.Kind.MAP, new ForeignFunction("absent", "?").routine(1)));
            var arguments = new Arguments(1, new Memory[] {memory, memory}, new long[] {0, 1}, new long[0]);
            assertThrows(DeviceException.class, () -> broken.run(arguments));
            memory.write(0, MemorySegment.ofArray(new float[] {3, 4}));
            var back = new float[1];
            memory.read(4, MemorySegment.ofArray(back));
            assertEquals(4, back[0]);
        }
    }

    @Test
    void forcedFastMathIsRefusedOrHarmless() {
        String fast = "-cl-fast-relaxed-math -cl-mad-enable";
        assertEquals("right", openWith(Map.of(), "-Dtornado.opencl.compiler.flags=" + fast));
        assertEquals("refused", openWith(Map.of("POCL_EXTRA_BUILD_FLAGS", fast), "-Dtornado.recover.bailout=true"));
        assertEquals(
                "refused",
                openWith(Map.of("POCL_EXTRA_BUILD_FLAGS", "-cl-denorms-are-zero"), "-Dtornado.recover.bailout=true"));
    }

    private static String openWith(Map<String, String> environment, String flag) {
        List<String> flags = List.of("@" + System.getenv("TORNADOVM_HOME") + "/tornado-argfile", flag);
        return Subprocess.java(environment, flags, TwoRoundings.class)
                .out()
                .lines()
                .toList()
                .getLast();
    }

    static final class TwoRoundings {
        private TwoRoundings() {}

        static void main() {
            try (Device device = Device.open("tornado:0")) {
                Buffer x = device.upload(new float[] {1 + 0x1p-12f});
                System.out.println(x.mul(x).sub(1).sum() == 0x1p-11 ? "right" : "wrong");
            } catch (DeviceException e) {
                System.out.println("refused");
            }
        }
    }

    @Test
    void tornadosOwnLogRunsOnTheDevice() {
        try (var device = (GpuBackend) TornadoDriver.open(0);
                Workload log =
                        device.driver().frameworkFunction("log").orElseThrow().map(64)) {
            var values = new float[64];
            for (float x : new float[] {2, 10}) {
                Arrays.fill(values, x);
                log.upload(0, MemorySegment.ofArray(values));
                log.run();
                assertTrue(log.runTimed().orElseThrow() > 0);
                log.download(MemorySegment.ofArray(values));
                assertEquals(Math.log(x), values[63], 1e-3);
            }
        }
    }

    @Test
    void closingUnderLoad() {
        Suite.closeUnderLoad(Device.open("tornado:0"));
    }
}
