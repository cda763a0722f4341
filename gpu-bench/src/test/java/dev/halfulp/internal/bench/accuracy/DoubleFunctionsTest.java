package dev.halfulp.internal.bench.accuracy;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The f64 functions against MPFR. */
class DoubleFunctionsTest {
    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void underOneUlp(MathFunction function) {
        check(function, 30_000);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void underOneUlpOnTenMillionInputs(MathFunction function) {
        check(function, 10_000_000);
    }

    private static void check(MathFunction function, int count) {
        Needs.tools(Tool.MPFR);
        var random = new SplittableRandom(count);
        double[] x = DoubleStream.generate(() -> draw(random)).limit(count).toArray();
        double[] y = DoubleStream.generate(() -> draw(random)).limit(count).toArray();
        double[] results;
        try (Device cpu = Device.open("cpu")) {
            Buffer result = cpu.allocate(DType.F64, count);
            result.assign(PublicFunctions.apply(
                    function, List.of(cpu.upload(x), cpu.upload(y)).subList(0, function.arity()), Accuracy.EXACT));
            results = result.toDoubleArray();
        }
        var mpfr = new Mpfr(100);
        double largest = 0;
        for (int i = 0; i < count; i++) {
            double error = mpfr.of(function, x[i], y[i]).ulpsFrom(results[i]);
            if (error >= 1) {
                throw new AssertionError(function + " of " + Double.toHexString(x[i]) + ", " + Double.toHexString(y[i])
                        + " is off by " + error);
            }
            largest = Math.max(largest, error);
        }
        System.out.println(function.cName() + " in f64: at most " + largest + " ulp on " + count + " inputs");
    }

    /** Any bits at all, moderate sizes, the ends of the exponentials' range, and the neighbourhoods of 0 and 1. */
    private static double draw(SplittableRandom random) {
        return switch (random.nextInt(6)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> random.nextDouble(-1100, 1100);
            case 2 -> Math.scalb(random.nextDouble(-2, 2), random.nextInt(-60, 60));
            case 3 ->
                Math.copySign(1, random.nextDouble(-1, 3)) + Math.scalb(random.nextDouble(-1, 1), -random.nextInt(54));
            default -> Math.scalb(random.nextDouble(-2, 2), random.nextInt(-3, 6));
        };
    }
}
