package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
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
import dev.halfulp.internal.conformance.Case;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.simulator.SimulatedDriver;
import dev.halfulp.testing.DeviceTests;
import dev.halfulp.testing.Needs;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The emitted PTX and the real FFM binding, against the interpreter. None of this is a GPU run. */
class SimulatedCardTest {
    private final SimulatedDriver driver = new SimulatedDriver();

    private Device open() {
        return Internals.device(new CudaProvider(() -> driver).open(0, 1));
    }

    @AfterEach
    void everythingIsGivenBack() {
        assertEquals(0, driver.resourcesHeld());
    }

    @TestFactory
    Stream<DynamicTest> conformance() {
        return DeviceTests.of(open(), Suite.cases(Scale.SMALL), Case::name, (each, device) -> {
            try {
                each.run(device);
            } finally {
                assertEquals(List.of(), driver.complaints());
            }
        });
    }

    @Tag("full")
    @Test
    void nothingThatTheSuiteGivesACardSpills() {
        Needs.tools(Tool.PTXAS);
        try (Device card = open()) {
            Suite.cases(Scale.TINY).forEach(each -> each.run(card));
        }
        assertEquals(
                List.of(),
                driver.texts().parallelStream()
                        .filter(ptx -> MachineCode.usageOfPtx(ptx, "sm_90").stackBytes() > 0)
                        .map(ptx -> ptx.lines()
                                .filter(line -> line.contains(".entry"))
                                .findFirst()
                                .orElseThrow())
                        .toList());
    }

    @Test
    void aLongSumIsJoinedOnTheCardInTheSameOrder() {
        var random = new SplittableRandom(1);
        var values = new float[9_000_001];
        for (int i = 0; i < values.length; i++) {
            values[i] = Math.scalb(random.nextFloat(-1, 1), i / 1024 * 7 % 50);
        }
        try (Device card = open();
                Device cpu = Device.open("cpu")) {
            assertEquals(cpu.upload(values).sum(), card.upload(values).sum());
            assertEquals(2, driver.launches());
        }
    }

    @Test
    void newNumbersCompileNothing() {
        try (Device card = open()) {
            Buffer x = card.allocate(DType.F32, 4);
            for (int k = 1; k <= 100; k++) {
                x.assign(x.add(k));
            }
            assertArrayEquals(new float[] {5050, 5050, 5050, 5050}, x.toFloatArray());
            assertEquals(1, driver.modulesLoaded());
        }
    }

    @Test
    void pooledMemoryIsReusedAndGivesWayWhenTheCardIsFull() {
        try (Device card = open()) {
            card.allocate(DType.F32, 10 << 20).close();
            long held = driver.resourcesHeld();
            card.allocate(DType.F32, (10 << 20) - 5).close();
            assertEquals(held, driver.resourcesHeld());

            Buffer most = card.allocate(DType.F32, 60 << 20);
            var refusal = assertThrows(DeviceMemoryException.class, () -> card.allocate(DType.F32, 10 << 20));
            assertTrue(
                    refusal.getMessage().contains("41943040 bytes beside the 251658240 in use"), refusal.getMessage());
            assertEquals(7, most.slice(0, 7).add(1).sum());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 700})
    void anyCallMayFailWithNothingLeaked(int status) {
        int calls = 0;
        for (boolean reached = true; reached; calls++) {
            driver.reset();
            driver.failCall(calls, status);
            try (Device card = open()) {
                Buffer x = card.upload(new float[] {1, 1});
                x.assign(x.mul(2).add(card.allocate(DType.F32, 2)));
                assertEquals(4, x.sum());
                assertArrayEquals(new float[] {2, 2}, x.toFloatArray());
            } catch (DeviceException e) {
                assertTrue(e.getMessage().matches(".*failed with CUDA_ERROR_(709|" + status + ").*"), e.getMessage());
                assertEquals(e.getMessage().contains("ERROR_70"), e instanceof DeviceLostException, e.getMessage());
            }
            assertEquals(0, driver.resourcesHeld(), "after a failure of call " + calls);
            reached = !driver.failureIsPending();
        }
        assertTrue(calls > 40);
    }

    @Test
    void closingUnderLoad() {
        Suite.closeUnderLoad(open());
    }

    @Test
    void anOldDriverIsRefused() {
        driver.claimVersion(10_020);
        assertEquals(
                "its driver is older than CUDA 11",
                assertThrows(DeviceException.class, this::open).getMessage());
    }

    @Test
    void loadedModulesStayFew() {
        try (Device card = open()) {
            Buffer x = card.allocate(DType.F32, 1);
            for (int shape = 512; shape < 812; shape++) {
                Expr value = x;
                for (int bits = shape; bits > 1; bits /= 2) {
                    value = bits % 2 == 0 ? value.neg() : value.abs();
                }
                x.assign(value);
            }
            assertEquals(300, driver.modulesLoaded());
            assertEquals(256, driver.modulesHeld());
        }
    }

    @Test
    void aLostCardSaysSoFromThenOn() {
        try (Device card = open()) {
            Buffer x = card.upload(new float[] {1, 2});
            // The call after the one that makes the context current.
            driver.failCall(1, CudaConstant.CUDA_ERROR_ILLEGAL_ADDRESS.value);
            assertThrows(DeviceLostException.class, x::sum);
            assertThrows(DeviceLostException.class, x::toFloatArray);
            assertThrows(DeviceLostException.class, () -> card.allocate(DType.F32, 1));
        }
    }
}
