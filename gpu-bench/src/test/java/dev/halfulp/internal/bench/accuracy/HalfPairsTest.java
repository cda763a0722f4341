package dev.halfulp.internal.bench.accuracy;

import static org.junit.jupiter.api.Assertions.fail;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.conformance.Descriptor;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The f16 functions of two arguments against their references in f64, and against MPFR where those lie near a midpoint. */
@Tag("full")
class HalfPairsTest {
    private static final int COUNT = 1 << 16;
    private static final int PARTS = 16;

    /** Far more than the relative error of a reference, and than that of its rounding to f32. */
    private static final double MARGIN = 0x1p-22;

    @ParameterizedTest
    @EnumSource(names = {"HYPOT", "POW", "ATAN2"})
    void everyPairIsCorrectlyRounded(MathFunction function) {
        Needs.tools(Tool.MPFR);
        IntStream.range(0, PARTS).parallel().forEach(part -> check(function, part));
    }

    private static void check(MathFunction function, int part) {
        DoubleBinaryOperator reference = Descriptor.of(function).reference().inDouble();
        var mpfr = new Mpfr(100);
        var halves = new short[COUNT];
        IntStream.range(0, COUNT).forEach(bits -> halves[bits] = (short) bits);
        try (Device cpu = Device.open("cpu", 1, Long.MAX_VALUE)) {
            Buffer first = cpu.uploadHalf(halves);
            for (int second = part; second < COUNT; second += PARTS) {
                Arrays.fill(halves, (short) second);
                short[] results;
                try (Buffer result = cpu.uploadHalf(halves)) {
                    result.assign(PublicFunctions.apply(function, List.of(first, result), Accuracy.EXACT));
                    results = result.toHalfArray();
                }
                double y = Float.float16ToFloat((short) second);
                for (int bits = 0; bits < COUNT; bits++) {
                    double x = Float.float16ToFloat((short) bits);
                    double value = reference.applyAsDouble(x, y);
                    short expected = narrow(value * (1 - MARGIN));
                    if (expected != narrow(value * (1 + MARGIN))) {
                        expected =
                                (short) Type.F16.encode(mpfr.of(function, x, y).toDouble());
                    }
                    if (results[bits] != expected) {
                        fail(function + " of " + x + ", " + y + " gave " + Float.float16ToFloat(results[bits]));
                    }
                }
            }
        }
    }

    private static short narrow(double value) {
        return Float.floatToFloat16(Double.isNaN(value) ? Float.NaN : (float) value);
    }
}
