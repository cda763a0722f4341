package dev.halfulp;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import jdk.incubator.vector.Float16;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The {@code cpu} device against the JDK's own half precision. */
class HalfArithmeticTest {
    private static final int COUNT = 1 << 16;

    record Operation(String name, BinaryOperator<Expr> fused, BinaryOperator<Float16> boxed) {
        @Override
        public String toString() {
            return name;
        }
    }

    static List<Operation> operations() {
        return List.of(
                new Operation("add", Expr::add, Float16::add),
                new Operation("sub", Expr::sub, Float16::subtract),
                new Operation("mul", Expr::mul, Float16::multiply),
                new Operation("div", Expr::div, Float16::divide),
                new Operation("min", Expr::min, Float16::min),
                new Operation("max", Expr::max, Float16::max));
    }

    @ParameterizedTest
    @MethodSource("operations")
    void somePairs(Operation operation) {
        check(operation, 1021);
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("operations")
    void allPairs(Operation operation) {
        check(operation, 1);
    }

    @Test
    void chainsAndFmaRoundAtEachStep() {
        check(
                new Operation(
                        "chain",
                        (a, b) -> a.mul(b).fma(b, a.sqrt()).sub(a),
                        (a, b) -> Float16.subtract(Float16.fma(Float16.multiply(a, b), b, Float16.sqrt(a)), a)),
                509);
    }

    private static void check(Operation operation, int stride) {
        var every = new short[COUNT];
        IntStream.range(0, COUNT).forEach(bits -> every[bits] = (short) bits);
        try (Device cpu = Device.open("cpu")) {
            Buffer a = cpu.uploadHalf(every);
            IntStream.range(0, Math.ceilDiv(COUNT, stride)).parallel().forEach(step -> {
                var second = new short[COUNT];
                Arrays.fill(second, (short) (step * stride));
                short[] results;
                try (Buffer b = cpu.uploadHalf(second)) {
                    b.assign(operation.fused().apply(a, b));
                    results = b.toHalfArray();
                }
                for (int i = 0; i < COUNT; i++) {
                    second[i] = Float16.float16ToShortBits(operation
                            .boxed()
                            .apply(Float16.shortBitsToFloat16(every[i]), Float16.shortBitsToFloat16(second[i])));
                }
                assertArrayEquals(second, results, () -> operation + " with " + step * stride);
            });
        }
    }
}
