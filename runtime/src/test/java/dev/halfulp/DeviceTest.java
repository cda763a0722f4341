package dev.halfulp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.testing.Subprocess;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class DeviceTest {
    @Test
    void theMemoryLimitHoldsAndTheDeviceStaysUsable() {
        try (Device device = Device.open("cpu", 1, 100)) {
            Buffer x = device.allocate(DType.F32, 20);
            var refusal = assertThrows(DeviceMemoryException.class, () -> device.allocate(DType.F32, 6));
            assertEquals(
                    "cpu has no room for 24 bytes beside the 80 in use: its memory limit is 100 bytes",
                    refusal.getMessage());
            x.close();
            assertEquals(25, device.allocate(DType.F32, 25).add(1).sum());
        }
    }

    @Test
    void closingADeviceClosesItsBuffers() {
        Device device = Device.open("cpu");
        Buffer x = device.upload(new float[] {1});
        device.close();
        device.close();
        assertEquals(0, device.bytesInUse());
        assertThrows(IllegalStateException.class, x::sum);
        assertThrows(IllegalStateException.class, () -> device.allocate(DType.F32, 1));
    }

    @Test
    void autoSaysWhyItPassedOverEachFamily() {
        try (Device device = Device.open("auto")) {
            assertEquals("cpu", device.name());
            assertEquals(
                    "cuda: the cuda back end is not on the class path",
                    device.passedOver().getFirst());
            assertEquals(3, device.passedOver().size());
        }
    }

    @Test
    void aHugeExpressionIsRefused() {
        try (Device device = Device.open("cpu")) {
            Expr value = device.allocate(DType.F32, 1);
            for (int k = 0; k < 1_000_000; k++) {
                value = value.add(1);
            }
            assertTrue(assertThrows(IllegalArgumentException.class, value::sum)
                    .getMessage()
                    .contains("1024 operations"));
        }
    }

    @Test
    void withoutTheVectorModuleThereIsOneWarningAndTheSameResult() {
        Subprocess result = Subprocess.java(Map.of(), List.of(), SumOfLogs.class);
        assertEquals(1, result.err().lines().count(), result.err());
        assertTrue(result.err().contains("--add-modules=jdk.incubator.vector"));
        assertEquals(SumOfLogs.on("reference") + "\n", result.out());
    }

    static final class SumOfLogs {
        private SumOfLogs() {}

        static double on(String name) {
            try (Device device = Device.open(name)) {
                return device.upload(DoubleStream.iterate(1, x -> x + 1)
                                .limit(400_000)
                                .toArray())
                        .log()
                        .sum();
            }
        }

        static void main() {
            on("cpu");
            System.out.println(on("cpu"));
        }
    }
}
