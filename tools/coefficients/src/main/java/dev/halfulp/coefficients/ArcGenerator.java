package dev.halfulp.coefficients;

import static dev.halfulp.coefficients.Precision.WORKING;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.util.Arrays;

/** Derives the constants of asin, acos and atan. */
final class ArcGenerator {
    private static final int ROWS = 32;
    private static final float OFFSET = 1.0625f;
    private static final int SHIFT = 20;

    private ArcGenerator() {}

    static ConstantsFile generate() {
        var file = new ConstantsFile("ArcConstants");
        file.split(
                "HALF_PI",
                "pi / 2",
                Precision.FLOAT::round,
                BigDecimalMath.pi(WORKING).divide(BigDecimal.TWO));
        arcsine(file);
        arctangent(file);
        return file;
    }

    private static void arcsine(ConstantsFile file) {
        BigDecimal[] series = Series.of(
                80,
                n -> BigDecimalMath.factorial(2 * n)
                        .divide(
                                BigDecimalMath.factorial(n)
                                        .pow(2)
                                        .multiply(new BigDecimal(Math.scalb(2.0 * n + 1, 2 * n))),
                                WORKING));
        var fit = new MinimaxFit(z -> Series.value(series, z), _ -> 1, 0, 0.25);
        file.numbers("ARCSINE", "asin(s) / s in s^2, for s up to 1/2, to 2^-43.", fit.inDoubles(9));
        file.pairs("PRECISE_ARCSINE", "The same to 2^-66", fit.unrounded(15));
        PiecewiseGenerator.generate(file, ArcGenerator::arcsineAt, 1, 16, 8, 0.5);
    }

    /** The terms follow from (1 - x^2) f'' = x f'. */
    private static double[] arcsineAt(double x) {
        var series = new double[PiecewiseGenerator.TERMS];
        series[0] = StrictMath.asin(x);
        series[1] = 1 / Math.sqrt(1 - x * x);
        for (int n = 0; n + 2 < series.length; n++) {
            series[n + 2] =
                    (x * (n + 1) * (2 * n + 1) * series[n + 1] + n * n * series[n]) / ((1 - x * x) * (n + 1) * (n + 2));
        }
        return series;
    }

    /** A row's direction is (1, c) for the middle c of its range, but (1, 0) in the first row and (0, 1) in the last. */
    private static void arctangent(ConstantsFile file) {
        int first = Float.floatToRawIntBits(OFFSET) >> SHIFT;
        var rows = new double[ROWS][];
        for (int row = 0; row < ROWS; row++) {
            double run = row == ROWS - 1 ? 0 : 1;
            double middle = Float.intBitsToFloat((2 * (first + row) + 1) << (SHIFT - 1)) - OFFSET;
            double rise = row == ROWS - 1 ? 1 : middle;
            BigDecimal angle = BigDecimalMath.atan2(new BigDecimal(rise), new BigDecimal(run), WORKING);
            rows[(first + row) % ROWS] =
                    new double[] {run, rise, angle.floatValue(), Precision.FLOAT.remainder(angle, angle.floatValue())};
        }
        double last = Float.intBitsToFloat((first + ROWS - 1) << SHIFT) - OFFSET;
        // A little less, lest the sum round up for a slope under 1/16, whose distance from 1/8 is no float.
        file.number(
                "DIRECTION_OFFSET",
                "What is added to a slope before its row is read from the bits.",
                Math.nextDown(OFFSET));
        file.bits("DIRECTION_SHIFT", "The lowest of those bits.", SHIFT);
        file.number("LAST_DIRECTION", "The least slope in the last row.", last);
        file.rows("DIRECTIONS", "For each row, a direction's x and y, and its angle in two parts.", rows);
        BigDecimal[] series = Series.of(40, n -> Series.alternating(n, BigDecimal.valueOf(2L * n + 1)));
        BigDecimal[] higher = Arrays.copyOfRange(series, 1, series.length);
        file.numbers(
                "ARCTANGENT",
                "(atan(t) - t) / t^3 in t^2, for the tangent t of any angle within a row.",
                MinimaxFit.coarse(z -> Series.value(higher, z), _ -> 1, 0, 1 / (last * last))
                        .polynomial(2, Precision.FLOAT));
    }
}
