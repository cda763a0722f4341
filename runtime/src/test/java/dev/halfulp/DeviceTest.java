package dev.halfulp;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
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
    void moreThanTheMachineHasIsRefusedWithTheSizes() {
        try (Device device = Device.open("cpu")) {
            String refusal = assertThrows(DeviceMemoryException.class, () -> device.allocate(DType.F32, 1L << 43))
                    .getMessage();
            assertTrue(refusal.matches("cpu has no room for 35184372088832 bytes .* has \\d+ bytes in all"), refusal);
            assertEquals(2, device.allocate(DType.F32, 2).add(1).sum());
        }
    }

    /** The JVM counts a container's quota as that many processors. */
    @Test
    void aQuotaOfOneProcessorMeansOneThreadAndTheSameResult() {
        Subprocess result = Subprocess.java(Map.of(), List.of("-XX:ActiveProcessorCount=1"), Described.class);
        assertTrue(result.out().endsWith(" 1 thread\n" + SumOfLogs.on("cpu") + "\n"), result.out());
    }

    static final class Described {
        private Described() {}

        static void main() {
            try (Device device = Device.open("cpu")) {
                System.out.println(device.description());
            }
            SumOfLogs.main();
        }
    }

    @Test
    void bytecodeGivesNoWarningAndTheSameResult() {
        Subprocess result = Subprocess.java(Map.of(), List.of("-Dhalfulp.cpu.code=bytecode"), SumOfLogs.class);
        assertEquals("", result.err());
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

    @Test
    void everyAvailableDeviceOpensUnderItsName() {
        assertEquals(List.of("cpu", "reference"), Device.available());
        for (String name : Device.available()) {
            try (Device device = Device.open(name)) {
                assertEquals(name, device.name());
            }
        }
    }

    @Test
    void anExpressionTellsItsTypeAndShape() {
        try (Device device = Device.open("reference")) {
            Matrix table = device.allocate(DType.F16, 6).asMatrix(2, 3);
            Expr product = table.transpose().matmul(table);
            assertEquals(
                    List.of(DType.F16, DType.F64),
                    List.of(
                            product.dtype(),
                            table.cast(DType.F64).max(Axis.PER_ROW).dtype()));
            assertArrayEquals(new long[] {3, 3}, product.shape());
            assertArrayEquals(new long[] {2}, table.sum(Axis.PER_ROW).shape());
            assertArrayEquals(
                    new long[] {-1, 6},
                    table.buffer().broadcast(Axis.PER_COLUMN).shape());
            assertArrayEquals(new long[0], Expr.of(1).add(2).shape());
            assertThrows(IllegalStateException.class, Expr.of(1)::dtype);
        }
    }
}
