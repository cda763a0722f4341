package dev.halfulp.internal.math;

import static org.junit.jupiter.api.Assertions.assertTrue;

import ch.obermuhlner.math.big.BigDecimalMath;
import dev.halfulp.internal.ir.Interpreter;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.functions.ExactDouble;
import dev.halfulp.internal.math.support.TripleDouble;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The stated errors of both paths. Results alone would show a bound that is too tight only once in billions of inputs. */
class ExactDoubleTest {
    private static final MathContext DIGITS = new MathContext(65);
    private static final BigDecimal TURN =
            BigDecimalMath.pi(new MathContext(420)).multiply(BigDecimal.TWO);
    private static final Node X = new Node.Input(Type.F64, 0);

    @ParameterizedTest
    @EnumSource(names = {"EXP", "EXP2", "LOG", "LOG2", "LOG10", "SIN", "COS"})
    void theEstimateIsWithinItsBound(MathFunction function) {
        ExactDouble form = function.forms().exactInDouble().orElseThrow();
        ExactDouble.Estimate estimate = form.estimate(X);
        TripleDouble accurate = form.accurate(X);
        // What the test would add to the tail, and take from it.
        Node error = estimate.scale().mul(estimate.share());
        Interpreter interpreter = interpreter(
                estimate.head(),
                estimate.tail().sub(error),
                estimate.tail().add(error),
                accurate.high(),
                accurate.middle(),
                accurate.low());
        var random = new SplittableRandom(1);
        for (int sample = 0; sample < 30_000; sample++) {
            double x = draw(function, random, 30);
            interpreter.evaluate(_ -> Type.F64.encode(x), _ -> 0);
            BigDecimal tail = sum(interpreter, 3, 6).subtract(sum(interpreter, 0, 1));
            assertTrue(
                    sum(interpreter, 1, 2).compareTo(tail) <= 0 && tail.compareTo(sum(interpreter, 2, 3)) <= 0,
                    () -> Double.toHexString(x));
        }
    }

    @ParameterizedTest
    @CsvSource({"EXP, -135", "EXP2, -135", "LOG, -130", "LOG2, -130", "LOG10, -130", "SIN, -128", "COS, -128"})
    void theAccurateValueIsWithinItsBound(MathFunction function, int exponent) {
        var random = new SplittableRandom(2);
        requireWithin(
                exponent,
                function,
                DoubleStream.generate(() -> draw(function, random, 1023)).limit(400));
    }

    @Test
    void soItIsWhereTheHardestCasesNeedMost() {
        var random = new SplittableRandom(3);
        requireWithin(
                -159, MathFunction.EXP, random.doubles(200, -2, 2).map(x -> Math.scalb(x, random.nextInt(-55, -30))));
        requireWithin(
                -150, MathFunction.COS, random.doubles(200, -2, 2).map(x -> Math.scalb(x, random.nextInt(-28, -10))));
        // The double that lies nearest a multiple of pi / 2.
        requireWithin(-128, MathFunction.COS, DoubleStream.of(6381956970095103.0 * 0x1p797));
        requireWithin(-128, MathFunction.SIN, DoubleStream.of(6381956970095103.0 * 0x1p798));
    }

    private static void requireWithin(int exponent, MathFunction function, DoubleStream inputs) {
        TripleDouble accurate = function.forms().exactInDouble().orElseThrow().accurate(X);
        Interpreter interpreter = interpreter(accurate.high(), accurate.middle(), accurate.low());
        inputs.forEach(x -> {
            interpreter.evaluate(_ -> Type.F64.encode(x), _ -> 0);
            BigDecimal ratio = sum(interpreter, 0, 3)
                    .divide(trueValue(function, new BigDecimal(x)), DIGITS)
                    .abs();
            if (function == MathFunction.EXP || function == MathFunction.EXP2) {
                ratio = ratio.multiply(new BigDecimal(Math.scalb(1.0, -Math.getExponent(1.5 * ratio.doubleValue()))));
            }
            double error = ratio.subtract(BigDecimal.ONE).abs().doubleValue();
            assertTrue(
                    error < Math.scalb(1.0, exponent),
                    Double.toHexString(x) + " is off by " + Double.toHexString(error));
        });
    }

    private static BigDecimal trueValue(MathFunction function, BigDecimal x) {
        var more = new MathContext(100);
        return switch (function) {
            case EXP -> BigDecimalMath.exp(x, DIGITS);
            case EXP2 -> BigDecimalMath.pow(BigDecimal.TWO, x, DIGITS);
            case LOG -> BigDecimalMath.log(x.round(more), DIGITS);
            case LOG2 -> BigDecimalMath.log2(x.round(more), DIGITS);
            case LOG10 -> BigDecimalMath.log10(x.round(more), DIGITS);
            case SIN -> BigDecimalMath.sin(x.remainder(TURN).round(more), more);
            default -> BigDecimalMath.cos(x.remainder(TURN).round(more), more);
        };
    }

    /** Arguments of all sizes, with angles below a power of two, and many where a result is small. */
    private static double draw(MathFunction function, SplittableRandom random, int angleExponent) {
        double small = Math.scalb(random.nextDouble(-1, 1), -random.nextInt(random.nextBoolean() ? 8 : 50));
        boolean wide = random.nextBoolean();
        return switch (function) {
            case EXP, EXP2 -> wide ? random.nextDouble(-700, 700) : small;
            case LOG, LOG2, LOG10 ->
                wide
                        ? Double.longBitsToDouble(random.nextLong(1L << 52, 0x7ffL << 52))
                        : Math.nextUp(1 + small / 2) + 0x1p-50;
            default ->
                wide
                        ? Math.scalb(random.nextDouble(-1, 1), random.nextInt(angleExponent + 1))
                        : random.nextInt(1 << random.nextInt(29)) * (Math.PI / 2) + small;
        };
    }

    private static Interpreter interpreter(Node... outputs) {
        return new Interpreter(new Routine(List.of(Type.F64), List.of(), List.of(outputs)));
    }

    private static BigDecimal sum(Interpreter interpreter, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(output -> new BigDecimal(Type.F64.decode(interpreter.output(output))))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
