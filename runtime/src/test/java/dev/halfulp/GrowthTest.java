package dev.halfulp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Storage;
import dev.halfulp.testing.Subprocess;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What must stay bounded however much is asked for. */
class GrowthTest {
    @Test
    void aMillionNumbersCompileOneKernel() {
        assertEquals(
                1,
                Tracer.kernelsOf(device -> {
                            Buffer x = device.allocate(DType.F32, 1);
                            for (int number = 0; number < 1_000_000; number++) {
                                x.assign(x.mul(number));
                            }
                        })
                        .size());
    }

    @Test
    void tenThousandExpressionsFitInASmallJvm() {
        List<String> flags = List.of("-Xmx48m", "-XX:MaxMetaspaceSize=32m", "-XX:MaxDirectMemorySize=96m");
        Subprocess result = Subprocess.java(Map.of(), flags, ManyExpressions.class);
        assertEquals(0, result.status(), result.err());
        assertEquals("10000\n", result.out());
    }

    static final class ManyExpressions {
        private ManyExpressions() {}

        /** Prints how many are right. */
        static void main() {
            try (Device device = Device.open("cpu")) {
                Buffer zeros = device.allocate(DType.F32, 1 << 18);
                int right = 0;
                for (int shape = 0; shape < 10_000; shape++) {
                    Buffer x = zeros.slice(0, shape % 100 == 0 ? zeros.length() : 1);
                    Expr value = x;
                    float expected = 0;
                    for (int bit = 0; bit < 14; bit++) {
                        boolean adds = (shape >> bit) % 2 == 0;
                        value = adds ? value.add(1) : value.mul(2);
                        expected = adds ? expected + 1 : expected * 2;
                    }
                    right += value.max() == expected ? 1 : 0;
                }
                System.out.println(right);
            }
        }
    }

    @Test
    void eachLimitIsReachedAndThenRefusedByName() {
        assertLimit(1024, "1024 operations", value -> value.add(0));
        assertLimit(128, "128 functions", value -> value.pow(1));
        assertLimit(
                63,
                "64 buffers",
                value -> value.add(new Computed(
                        Term.stored(Storage.zeros(value.extent.executor().engine, Type.F32, 1), DataType.F32, 1),
                        value.extent)));
    }

    private static void assertLimit(int most, String words, UnaryOperator<Expr> step) {
        try (Device device = Device.open("cpu")) {
            Expr value = device.upload(new float[] {2});
            for (int steps = 1; steps <= 100 * most; steps++) {
                value = step.apply(value);
                if (steps == most) {
                    assertEquals(2, value.sum());
                } else if (steps == most + 1 || steps == 100 * most) {
                    String refusal = assertThrows(IllegalArgumentException.class, value::sum)
                            .getMessage();
                    assertTrue(refusal.contains(steps == most + 1 ? words : "may have at most"), refusal);
                }
            }
        }
    }

    @Test
    void reductionsWithinReductionsAreRefusedBeforeTheStackEnds() {
        try (Device device = Device.open("cpu")) {
            Matrix table = device.allocate(DType.F32, 1).asMatrix(1, 1);
            Expr value = table;
            for (int level = 0; level < 100_000; level++) {
                value = table.add(value.max(Axis.PER_ROW).broadcast(Axis.PER_ROW));
            }
            assertTrue(assertThrows(IllegalArgumentException.class, value::sum)
                    .getMessage()
                    .contains("1024 levels"));
            assertEquals(4, device.bytesInUse());
        }
    }

    @Test
    void aLongChainOfSlicesStillClosesWithItsViews() {
        try (Device device = Device.open("cpu")) {
            Buffer first = device.allocate(DType.F32, 1_000_000).slice(0, 1_000_000);
            Buffer rest = first;
            while (rest.length() > 1) {
                rest = rest.slice(1, rest.length() - 1);
            }
            assertEquals(1, rest.add(1).sum());
            first.close();
            assertThrows(IllegalStateException.class, rest::sum);
        }
    }

    @Test
    void theLongestChainIsFusedOnASmallStack() throws InterruptedException {
        var kernels = new AtomicInteger();
        Runnable work = () -> kernels.set(Tracer.kernelsOf(device -> {
                    Buffer x = device.allocate(DType.F32, 1);
                    Expr value = x;
                    for (int step = 0; step < 1024; step++) {
                        value = value.add(x);
                    }
                    x.assign(value);
                })
                .size());
        Thread.ofPlatform().stackSize(192 << 10).start(work).join();
        assertEquals(1, kernels.get());
    }
}
