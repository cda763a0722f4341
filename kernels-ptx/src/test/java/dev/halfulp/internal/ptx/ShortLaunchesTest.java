package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.simulator.SimulatedDriver;
import java.lang.reflect.Proxy;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Work that is cut so that no launch outlasts a watchdog keeps its bits. None of this is a GPU run. */
class ShortLaunchesTest {
    private static final int LENGTH = 40_000;

    private final SimulatedDriver driver = new SimulatedDriver();
    private final Driver plain = ((GpuBackend) new CudaProvider(() -> driver).open(0, 1)).driver();

    private Device card(long maxWork) {
        return Internals.device(new GpuBackend((Driver) Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (_, method, arguments) ->
                        method.getName().equals("maxWork") ? (Object) maxWork : method.invoke(plain, arguments))));
    }

    private static Buffer sample(Device device, int length) {
        var random = new SplittableRandom(1);
        var values = new float[length];
        IntStream.range(0, length).forEach(k -> values[k] = Math.scalb(random.nextFloat(-1, 1), k % 20));
        return device.upload(values);
    }

    private static Buffer result(Device device, int length, Expr value) {
        Buffer result = device.allocate(DType.F32, length);
        result.assign(value);
        return result;
    }

    private static Buffer scatter(Device device, int length, IntUnaryOperator index) {
        Buffer sums = device.allocate(DType.F32, LENGTH);
        sums.scatterAdd(
                device.uploadIndices(IntStream.range(0, length).map(index).toArray()), sample(device, length));
        return sums;
    }

    private void check(Device card, int leastLaunches, Function<Device, Buffer> work) {
        int before = driver.launches();
        try (Device cpu = Device.open("cpu")) {
            assertArrayEquals(work.apply(cpu).toFloatArray(), work.apply(card).toFloatArray());
        }
        assertTrue(driver.launches() - before >= leastLaunches, driver.launches() - before + " launches");
    }

    @Test
    void eachScheduleIsCut() {
        try (Device card = card(1 << 19)) {
            check(
                    card,
                    3,
                    on -> result(
                            on,
                            LENGTH,
                            sample(on, LENGTH)
                                    .asMatrix(400, 100)
                                    .add(sample(on, 100).broadcast(Axis.PER_COLUMN))));
            check(
                    card,
                    6,
                    on -> on.upload(new float[] {
                        (float) sample(on, LENGTH).sum(), sample(on, LENGTH).argmax()
                    }));
            check(
                    card,
                    3,
                    on -> result(on, 400, sample(on, LENGTH).asMatrix(400, 100).sum(Axis.PER_ROW)));
            check(
                    card,
                    3,
                    on -> result(on, 20, sample(on, LENGTH).asMatrix(2000, 20).sum(Axis.PER_COLUMN)));
            check(card, 3, on -> scatter(on, LENGTH, k -> LENGTH - 1 - k));
            check(card, 3, on -> scatter(on, LENGTH, k -> k % 7 == 0 ? k : k % 3));
            check(card, 3, on -> scatter(on, LENGTH, k -> k / 2));
            check(
                    card,
                    3,
                    on -> result(
                            on,
                            100 * 100,
                            sample(on, 100 * 200)
                                    .asMatrix(100, 200)
                                    .matmul(sample(on, 200 * 100).asMatrix(200, 100))));
        }
    }

    @Test
    void aLongChainOfOneIndexIsCutUnderTheUsualLimit() {
        try (Device card = Internals.device(new GpuBackend(plain))) {
            check(card, 3, on -> scatter(on, 270_000, k -> k < 100 ? k : 50));
        }
    }
}
