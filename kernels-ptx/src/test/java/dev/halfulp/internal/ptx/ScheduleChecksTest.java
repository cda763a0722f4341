package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Buffer;
import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.DeviceLostException;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.check.ScheduleChecks;
import dev.halfulp.internal.gpu.check.ScheduleKind;
import dev.halfulp.internal.gpu.device.BinaryCache;
import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Provider;
import dev.halfulp.simulator.SimulatedDriver;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A stand-in card on which some kernel does nothing. None of this is a GPU run. */
class ScheduleChecksTest {
    private final SimulatedDriver driver = new SimulatedDriver();

    @TempDir
    Path folder;

    private GpuBackend card(Predicate<Program> broken) {
        Driver plain = ((GpuBackend) new CudaProvider(() -> driver).open(0, 1)).driver();
        return new GpuBackend((Driver) Proxy.newProxyInstance(
                Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, (_, method, arguments) -> {
                    if (arguments != null && arguments[0] instanceof Program program && broken.test(program)) {
                        return plain.compile(new ProgramBuilder(
                                        plain.dialect(), program.groupSize(), program.pointers(), program.words())
                                .build(program.name()));
                    }
                    try {
                        return method.invoke(plain, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    private static boolean isProduct(Program program) {
        return program.name().equals("halfulp_product");
    }

    @AfterEach
    void everythingIsGivenBack() {
        assertEquals(0, driver.resourcesHeld());
    }

    @ParameterizedTest
    @EnumSource
    void aCasePassesOnlyIfEachOfItsKernelsWorks(ScheduleKind schedule) {
        var names = new ArrayList<String>();
        try (GpuBackend sound = card(program -> !names.add(program.name()))) {
            new ScheduleChecks(sound, Optional.empty()).require(schedule);
        }
        assertFalse(names.isEmpty());
        for (int index = 0; index < names.size(); index++) {
            var ahead = new AtomicInteger(index);
            String name = names.get(index);
            driver.reset();
            try (GpuBackend faulty = card(
                    program -> ahead.getAndDecrement() <= 0 && program.name().equals(name))) {

                new ScheduleChecks(faulty, Optional.empty()).require(schedule);
                // With no threshold every row survives, which is slow but right.
                assertEquals("halfulp_threshold", name);
            } catch (DeviceException e) {
                assertTrue(e instanceof DeviceLostException || e.getMessage().contains("gpu-check"), e::toString);
            }
        }
    }

    @Test
    void aNamedDeviceThrowsAtEachUseOfTheWrongScheduleAndKeepsTheOthers() {
        GpuBackend backend = card(ScheduleChecksTest::isProduct);
        backend.checkSchedules(false, Optional.empty());
        try (Device card = Internals.device(backend)) {
            Buffer x = card.upload(new float[] {1, 2, 3, 4});
            for (int attempt = 0; attempt < 2; attempt++) {
                String message = assertThrows(
                                DeviceException.class,
                                () -> x.asMatrix(2, 2).matmul(x.asMatrix(2, 2)).sum())
                        .getMessage();
                assertTrue(message.contains("'product' schedule") && message.contains("PTX interpreter"), message);
                assertEquals(10, x.sum());
            }
        }
    }

    @Test
    void autoPassesOverACardThatIsWrong() {
        var reasons = new ArrayList<String>();
        var provider = (Provider) Proxy.newProxyInstance(
                Provider.class.getClassLoader(),
                new Class<?>[] {Provider.class},
                (_, method, _) -> method.getName().equals("open")
                        ? card(ScheduleChecksTest::isProduct)
                        : List.of(new DeviceInfo("cuda:0", "a stand-in", reasons.isEmpty())));
        try (Backend chosen = Backends.openBest(_ -> provider, 1, reasons::add)) {
            assertEquals("cpu", chosen.name());
            assertTrue(reasons.getFirst().contains("'product' schedule"), reasons::toString);
        }
    }

    @Test
    void aPassIsRememberedUntilASchedulesOwnCheckFails() {
        Optional<BinaryCache> verdicts = Optional.of(new BinaryCache(folder, 1 << 10));
        try (GpuBackend sound = card(_ -> false)) {
            sound.checkSchedules(true, verdicts);
        }
        int launches = driver.launches();
        GpuBackend later = card(_ -> true);
        try (Device card = Internals.device(later)) {
            later.checkSchedules(true, verdicts);
            assertEquals(launches, driver.launches());
            assertThrows(DeviceException.class, card.upload(new float[] {1, 2})::sum);
        }
        try (GpuBackend next = card(ScheduleChecksTest::isProduct)) {
            assertThrows(DeviceException.class, () -> next.checkSchedules(true, verdicts));
        }
    }
}
