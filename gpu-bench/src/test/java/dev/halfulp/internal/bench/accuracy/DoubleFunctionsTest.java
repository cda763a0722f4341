package dev.halfulp.internal.bench.accuracy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The f64 functions against MPFR. */
class DoubleFunctionsTest {
    private static final int PARTS = Runtime.getRuntime().availableProcessors();

    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void seededInputs(MathFunction function) {
        checkSeeded(function, 30_000);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void tenMillionSeededInputs(MathFunction function) {
        checkSeeded(function, 10_000_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"EXP", "EXP2", "LOG", "LOG2", "LOG10", "SIN", "COS"})
    void theHardestKnownInputs(MathFunction function) throws IOException {
        double[] x = Files.readAllLines(Needs.sharedData("math/core-math-f64/" + function.cName() + ".wc")).stream()
                .map(CorrectRoundingTest::numbersOf)
                .flatMapToDouble(DoubleStream::of)
                .flatMap(value -> DoubleStream.of(value, -value))
                .toArray();
        assertTrue(x.length > 6000);
        check(function, x, x, 250);
    }

    /** The exponentials from the least normal result down to zero and around overflow, and the others of subnormal numbers. */
    @ParameterizedTest
    @EnumSource(names = {"EXP", "EXP2", "LOG", "LOG2", "LOG10", "SIN", "COS"})
    void subnormalResultsAndArguments(MathFunction function) {
        var random = new SplittableRandom(1);
        double octave = function == MathFunction.EXP ? Math.log(2) : 1;
        double[] x = Stream.of(
                        random.doubles(30_000, -1082, -1018).map(exponent -> exponent * octave),
                        DoubleStream.of(-1075, -1074, -1023, -1022, -1021, 1021, 1024)
                                .map(exponent -> exponent * octave)
                                .flatMap(edge ->
                                        IntStream.range(-500, 500).mapToDouble(step -> edge + step * Math.ulp(edge))),
                        IntStream.range(-1100, 1100).mapToDouble(exponent -> exponent * octave),
                        random.longs(10_000)
                                .mapToDouble(bits -> Double.longBitsToDouble(bits >>> (12 + (bits & 63) % 52))))
                .flatMapToDouble(part -> part)
                .toArray();
        check(function, x, x, 250);
    }

    private static void checkSeeded(MathFunction function, int count) {
        var random = new SplittableRandom(count);
        double[] x = DoubleStream.generate(() -> draw(random)).limit(count).toArray();
        double[] y = DoubleStream.generate(() -> draw(random)).limit(count).toArray();
        double largest = check(function, x, y, function.isExactInDouble() ? 190 : 100);
        System.out.println(function.cName() + " in f64: at most " + largest + " ulp on " + count + " inputs");
    }

    /** Holds each form to its promise, and gives the largest error of the fast one. */
    private static double check(MathFunction function, double[] x, double[] y, int bits) {
        Needs.tools(Tool.MPFR);
        double[] exact = compute(function, Accuracy.EXACT, x, y);
        double[] fast = compute(function, Accuracy.FAST, x, y);
        boolean correctlyRounded = function.isExactInDouble();
        return IntStream.range(0, PARTS)
                .parallel()
                .mapToDouble(part -> {
                    var mpfr = new Mpfr(bits);
                    double largest = 0;
                    for (int i = part; i < x.length; i += PARTS) {
                        int at = i;
                        Supplier<String> where =
                                () -> function + " of " + Double.toHexString(x[at]) + ", " + Double.toHexString(y[at]);
                        mpfr.of(function, x[i], y[i]);
                        assertEquals(correctlyRounded ? mpfr.toDouble() : fast[i], exact[i], where);
                        double error = mpfr.ulpsFrom(fast[i]);
                        assertTrue(error < 1, where);
                        largest = Math.max(largest, error);
                    }
                    return largest;
                })
                .max()
                .orElseThrow();
    }

    private static double[] compute(MathFunction function, Accuracy accuracy, double[] x, double[] y) {
        try (Device cpu = Device.open("cpu")) {
            Buffer result = cpu.allocate(DType.F64, x.length);
            result.assign(PublicFunctions.apply(
                    function, List.of(cpu.upload(x), cpu.upload(y)).subList(0, function.arity()), accuracy));
            return result.toDoubleArray();
        }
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
