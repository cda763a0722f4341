package dev.halfulp.coefficients;

import static dev.halfulp.coefficients.Precision.WORKING;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.util.Arrays;

/** Derives the constants of the error function. */
final class ErfGenerator {
    /** Past this the f32 result is 1. */
    private static final double SATURATION = 3.92;

    private static final double CENTRE = 7.6875;
    private static final double POLE = 2.5;

    /** The series of erf(x) / x in x^2, with enough terms for x up to 6. */
    static final BigDecimal[] TAYLOR = taylor();

    private ErfGenerator() {}

    static ConstantsFile generate() {
        var file = new ConstantsFile("ErfConstants");
        file.pairs("TAYLOR", "The series of erf(x) / x in x^2", Arrays.copyOf(TAYLOR, 21));
        file.number("SATURATION", "Past this the f32 result is 1.", SATURATION);
        file.number(
                "HARD_CASE",
                "An argument so small that its result is x times the slope at 0, and lies next to a midpoint between two floats.",
                hardestMultiple(TAYLOR[0].doubleValue()));
        file.number("CENTRE", "About the middle of the squares up to there.", CENTRE);
        var whole = new MinimaxFit(
                w -> Series.value(TAYLOR, w.add(new BigDecimal(CENTRE))),
                w -> Math.sqrt(1 + w + CENTRE),
                -CENTRE,
                SATURATION * SATURATION - CENTRE + 1e-3);
        file.numbers("WHOLE", "erf(x) / x in x^2 - CENTRE, up to SATURATION, to 2^-41.", whole.inDoubles(22));
        file.number("POLE", "The p of u = (x - p) / (x + p).", POLE);
        var tail = new MinimaxFit(
                u -> {
                    BigDecimal x = BigDecimal.ONE
                            .add(u)
                            .multiply(new BigDecimal(POLE))
                            .divide(BigDecimal.ONE.subtract(u), WORKING);
                    return ErfcGenerator.scaled(x);
                },
                _ -> 1,
                (1 - POLE) / (1 + POLE),
                (6 - POLE) / (6 + POLE));
        file.pairs("TAIL", "(1 - erf(x)) e^(x^2) in u, for x from 1 to 6", tail.unrounded(19));
        BigDecimal[] eighths = Series.of(32, j -> new BigDecimal(j / 8.0));
        file.pairs(
                "EIGHTHS",
                "erf(j / 8)",
                Series.of(32, j -> eighths[j].multiply(Series.value(TAYLOR, eighths[j].pow(2)))));
        file.pairs(
                "SLOPES",
                "The slope at each j / 8",
                Series.of(
                        32,
                        j -> TAYLOR[0].multiply(
                                BigDecimalMath.exp(eighths[j].pow(2).negate(), WORKING))));
        PiecewiseGenerator.generate(file, ErfGenerator::taylorAt, 1.3125f, 16, 32, SATURATION);
        return file;
    }

    /** The float from 2^-41 to 2^-40 whose product with a factor comes closest to a midpoint between two floats. */
    private static double hardestMultiple(double factor) {
        double hardest = Double.NaN;
        double largest = 0;
        for (float x = 0x1p-41f; x < 0x1p-40f; x = Math.nextUp(x)) {
            double product = x * factor;
            double error = Math.abs(product - (float) product) / Math.ulp((float) product);
            if (error > largest) {
                largest = error;
                hardest = x;
            }
        }
        return hardest;
    }

    private static BigDecimal[] taylor() {
        BigDecimal scale = BigDecimal.TWO.divide(BigDecimalMath.pi(WORKING).sqrt(WORKING), WORKING);
        return Series.of(
                200,
                n -> Series.alternating(n, BigDecimalMath.factorial(n).multiply(BigDecimal.valueOf(2L * n + 1)))
                        .multiply(scale, WORKING));
    }

    /** The terms follow from f'' = -2x f'. */
    private static double[] taylorAt(double x) {
        var point = new BigDecimal(x);
        var series = new double[PiecewiseGenerator.TERMS];
        series[0] = point.multiply(Series.value(TAYLOR, point.pow(2))).doubleValue();
        series[1] = TAYLOR[0].doubleValue() * StrictMath.exp(-x * x);
        for (int n = 0; n + 2 < series.length; n++) {
            series[n + 2] = -2 * (x * (n + 1) * series[n + 1] + n * series[n]) / ((n + 1) * (n + 2));
        }
        return series;
    }
}
