package dev.halfulp.internal.tornado;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.DeviceLostException;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.simulator.SimulatedLibrary;
import dev.halfulp.testing.NvidiaInstructions;
import dev.halfulp.tornado.ExactGraph;
import dev.halfulp.tornado.GraphChain;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.function.Executable;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.DoubleArray;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;

/** What {@link NvidiaBackEndsTest} runs in JVMs of their own. The arguments are a trial's name, a back end's, and the stand-in driver's path. */
enum NvidiaTrial {
    CONFORMANCE,
    GRAPHS,
    PLANS,
    FAILURES;

    static void main(String[] arguments) throws ReflectiveOperationException {
        Language language = Language.valueOf(arguments[1]);
        var driver = new SimulatedLibrary(Path.of(arguments[2]));
        if (language == Language.CUDA) {
            driver.claimUnknownCard();
        }
        var backend = (GpuBackend) TornadoDriver.open(TornadoDriver.usableDevices().stream()
                .map(Language::of)
                .toList()
                .indexOf(language));

        try (Device card = Internals.device(backend)) {
            assertTrue(card.description().startsWith("PTX interpreter"), card.description());
            switch (valueOf(arguments[0])) {
                case CONFORMANCE -> conformance(card, language, driver);
                case GRAPHS -> graphs(((TornadoDriver) backend.driver()).device);
                case PLANS -> plans(card, backend, driver);
                case FAILURES -> failures(card, language, driver);
            }
        }
        if (valueOf(arguments[0]) != FAILURES) {
            assertEquals(List.of(), driver.complaints().stream().distinct().toList());
        }
    }

    private static void conformance(Device card, Language language, SimulatedLibrary driver) {
        assertAll(Suite.cases(Scale.TINY).stream().map(each -> () -> {
            if (language == Language.PTX && each.name().equals("the locale changes nothing")) {
                // It ends in Arabic, in whose digits TornadoVM would write the version of PTX.
                String refusal = assertThrows(DeviceException.class, () -> each.run(card))
                        .getMessage();
                assertTrue(refusal.contains("-Duser.extensions=u-nu-latn"), refusal);
            } else {
                assertDoesNotThrow(() -> each.run(card), each.name());
            }
        }));
        Suite.closeUnderLoad(card);
        if (language == Language.CUDA) {
            driver.textsCompiled().parallelStream().forEach(NvidiaTrial::checkMachineCode);
            System.out.println("the machine code of " + driver.textsCompiled().size() + " kernels keeps the contract");
        }
    }

    private static void checkMachineCode(String ptx) {
        String listing = MachineCode.ofPtx(ptx, "sm_90").listing();
        assertEquals(
                List.of(),
                NvidiaInstructions.unaccounted(ptx, listing, ptx.contains("fma.rn")),
                ptx.lines().filter(line -> line.contains(".entry")).findFirst().orElseThrow());
    }

    private static void graphs(TornadoDevice device) {
        FloatArray x = new FloatArray(1001);
        var logs = new FloatArray(1001);
        var wide = new DoubleArray(1001);
        TaskGraph first = ExactGraph.of("1st Graph", logs, x, Expr::log)
                .transferToDevice(DataTransferMode.EVERY_EXECUTION, x)
                .persistOnDevice(logs);
        TaskGraph second = ExactGraph.of("second", wide, logs, v -> v.mul(v).cast(DType.F64))
                .consumeFromDevice("1st Graph", logs)
                .transferToHost(DataTransferMode.EVERY_EXECUTION, wide);
        try (var chain = new GraphChain(device, new GridScheduler(), first, second)) {
            for (float value : new float[] {6, 0x1p-140f}) {
                x.init(value);
                chain.execute();
                float log = (float) Math.log(value);
                assertEquals(log * log, wide.get(1000));
            }
        }
        assertEquals(0, logs.get(0), "the values between the graphs never came to the host");
        Executable named = () -> new GraphChain(device, new GridScheduler(), inPlace("größe", x)).execute();
        if (Language.of(device) == Language.PTX) {
            assertThrows(IllegalArgumentException.class, named);
        } else {
            assertDoesNotThrow(named);
        }
    }

    private static TaskGraph inPlace(String name, TornadoNativeArray x) {
        return ExactGraph.of(name, x, x, Expr::log).transferToDevice(DataTransferMode.EVERY_EXECUTION, x);
    }

    private static void plans(Device card, GpuBackend backend, SimulatedLibrary driver) {
        Buffer x = card.upload(new float[] {1, 2});
        Buffer y = card.upload(new float[] {3, 4});
        assertTrue(backend.deviceNanos(() -> x.assign(x.add(1))) > 0);
        int compiled = driver.textsCompiled().size();
        y.assign(y.add(2));
        assertEquals(compiled, driver.textsCompiled().size(), "other buffers need a new plan, but no new PTX");
        assertArrayEquals(new float[] {5, 6}, y.toFloatArray());
    }

    private static void failures(Device card, Language language, SimulatedLibrary driver) {
        Buffer x = card.upload(new float[] {1, 2});
        if (language == Language.CUDA) {
            x.assign(x.mul(1));
            driver.refuseLaunches(true);
            assertTrue(assertThrows(DeviceException.class, () -> x.assign(x.mul(2)))
                    .getMessage()
                    .contains("could not launch"));
            driver.refuseLaunches(false);
        }
        driver.limitMemory(1 << 20);
        assertThrows(DeviceMemoryException.class, () -> card.allocate(DType.F32, 1 << 20));
        assertEquals(3, x.sum());
        driver.loseCard();
        assertThrows(DeviceLostException.class, x::sum);
    }
}
