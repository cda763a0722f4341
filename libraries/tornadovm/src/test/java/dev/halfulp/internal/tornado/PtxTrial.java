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
import dev.halfulp.simulator.SimulatedLibrary;
import dev.halfulp.tornado.ExactGraph;
import dev.halfulp.tornado.GraphChain;
import java.nio.file.Path;
import java.util.List;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.DoubleArray;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;

/** What {@link PtxBackEndTest} runs in JVMs of their own. The arguments are a trial's name and the stand-in driver's path. */
enum PtxTrial {
    CONFORMANCE,
    GRAPHS,
    PLANS,
    FAILURES;

    static void main(String[] arguments) throws ReflectiveOperationException {
        var driver = new SimulatedLibrary(Path.of(arguments[1]));
        // The PTX devices come after those of OpenCL, which so keep their numbers.
        var backend = (GpuBackend) TornadoDriver.open(TornadoDriver.devices().size() - 1);
        try (Device card = Internals.device(backend)) {
            assertTrue(card.description().startsWith("PTX interpreter"), card.description());
            switch (valueOf(arguments[0])) {
                case CONFORMANCE -> conformance(card);
                case GRAPHS -> graphs(((TornadoDriver) backend.driver()).device);
                case PLANS -> plans(card, backend, driver);
                case FAILURES -> failures(card, driver);
            }
        }
        if (valueOf(arguments[0]) != FAILURES) {
            assertEquals(List.of(), driver.complaints().stream().distinct().toList());
        }
    }

    private static void conformance(Device card) {
        assertAll(Suite.cases(Scale.TINY).stream().map(each -> () -> {
            if (each.name().equals("the locale changes nothing")) {
                // It ends in Arabic, in whose digits TornadoVM would write the version of PTX.
                String refusal = assertThrows(DeviceException.class, () -> each.run(card))
                        .getMessage();
                assertTrue(refusal.contains("-Duser.extensions=u-nu-latn"), refusal);
            } else {
                assertDoesNotThrow(() -> each.run(card), each.name());
            }
        }));
        Suite.closeUnderLoad(card);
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
        assertThrows(
                IllegalArgumentException.class, () -> new GraphChain(device, new GridScheduler(), inPlace("größe", x)));
    }

    private static TaskGraph inPlace(String name, TornadoNativeArray x) {
        return ExactGraph.of(name, x, x, Expr::log).transferToDevice(DataTransferMode.EVERY_EXECUTION, x);
    }

    private static void plans(Device card, GpuBackend backend, SimulatedLibrary driver) {
        Buffer x = card.upload(new float[] {1, 2});
        Buffer y = card.upload(new float[] {3, 4});
        assertTrue(backend.deviceNanos(() -> x.assign(x.add(1))) > 0);
        int compiled = driver.textsCompiled();
        y.assign(y.add(2));
        assertEquals(compiled, driver.textsCompiled(), "other buffers need a new plan, but no new PTX");
        assertArrayEquals(new float[] {5, 6}, y.toFloatArray());
    }

    private static void failures(Device card, SimulatedLibrary driver) {
        Buffer x = card.upload(new float[] {1, 2});
        driver.limitMemory(1 << 20);
        assertThrows(DeviceMemoryException.class, () -> card.allocate(DType.F32, 1 << 20));
        assertEquals(3, x.sum());
        driver.loseCard();
        assertThrows(DeviceLostException.class, x::sum);
    }
}
