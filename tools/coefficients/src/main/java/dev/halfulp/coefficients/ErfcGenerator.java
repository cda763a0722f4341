package dev.halfulp.coefficients;

import static dev.halfulp.coefficients.Precision.WORKING;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.util.stream.Stream;

/** Derives the constants of the complementary error function, from erfcx(x) = e^(x^2) erfc(x). */
final class ErfcGenerator {
    private static final double UNDERFLOW = 10.125;
    private static final double F64_UNDERFLOW = 27.5;
    private static final double POLE = 3.5;

    private ErfcGenerator() {}

    static ConstantsFile generate() {
        var file = new ConstantsFile("ErfcConstants");
        file.number("UNDERFLOW", "Past this the f32 result is 0.", UNDERFLOW);
        file.number("F64_UNDERFLOW", "Past this the f64 result is 0.", F64_UNDERFLOW);
        file.number("POLE", "The p of u = (x - p) / (x + p).", POLE);
        file.numbers(
                "SHORT",
                "(x + p) erfcx(x) in u, up to UNDERFLOW, to 2^-42.",
                upTo(UNDERFLOW).inDoubles(15));
        file.pairs(
                "LONG",
                "The same up to F64_UNDERFLOW, to 2^-62",
                upTo(F64_UNDERFLOW).unrounded(25));
        PiecewiseGenerator.generate(file, ErfcGenerator::taylorAt, 0.6875f, 8, 32, UNDERFLOW);
        return file;
    }

    private static MinimaxFit upTo(double reach) {
        var pole = new BigDecimal(POLE);
        return new MinimaxFit(
                u -> {
                    BigDecimal x = BigDecimal.ONE.add(u).multiply(pole).divide(BigDecimal.ONE.subtract(u), WORKING);
                    return x.add(pole).multiply(scaled(x), WORKING);
                },
                u -> 1 / (1.2 - u),
                -1,
                (reach - POLE) / (reach + POLE));
    }

    /** erfcx(x), by Taylor's series or by Laplace's continued fraction. */
    static BigDecimal scaled(BigDecimal x) {
        if (x.doubleValue() <= 6) {
            BigDecimal square = x.multiply(x, WORKING);
            return BigDecimal.ONE
                    .subtract(x.multiply(Series.value(ErfGenerator.TAYLOR, square)))
                    .multiply(BigDecimalMath.exp(square, WORKING), WORKING);
        }
        BigDecimal denominator = x;
        for (int n = 200; n > 0; n--) {
            denominator = x.add(new BigDecimal(n / 2.0).divide(denominator, WORKING));
        }
        return ErfGenerator.TAYLOR[0].divide(denominator.add(denominator), WORKING);
    }

    /** The terms follow from f' = 2x f - 2 / sqrt(pi), which cancels too much for doubles. */
    private static double[] taylorAt(double x) {
        var twice = new BigDecimal(2 * x);
        var series = new BigDecimal[PiecewiseGenerator.TERMS];
        series[0] = scaled(new BigDecimal(x));
        series[1] = twice.multiply(series[0]).subtract(ErfGenerator.TAYLOR[0]);
        for (int n = 2; n < series.length; n++) {
            series[n] = twice.multiply(series[n - 1])
                    .add(series[n - 2].multiply(BigDecimal.TWO))
                    .divide(BigDecimal.valueOf(n), WORKING);
        }
        return Stream.of(series).mapToDouble(BigDecimal::doubleValue).toArray();
    }
}
