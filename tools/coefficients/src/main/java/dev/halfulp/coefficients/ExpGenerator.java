package dev.halfulp.coefficients;

import static dev.halfulp.coefficients.Precision.WORKING;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.util.stream.Stream;

/** Derives the constants of the exponentials, and of the functions made of them. */
final class ExpGenerator {
    private static final BigDecimal LN2 = BigDecimalMath.log(BigDecimal.TWO, WORKING);

    /** A little over a half, since the nearest integer is found with a rounded product. */
    private static final double REACH = 0.5001;

    private static final int ROWS = 16;
    private static final int FINE_ROWS = 32;

    private ExpGenerator() {}

    static ConstantsFile generate() {
        var file = new ConstantsFile("ExpConstants");
        file.pairs("LOG2_E", "1 / ln(2)", BigDecimal.ONE.divide(LN2, WORKING));
        BigDecimal ln10 = BigDecimalMath.log(BigDecimal.TEN, WORKING);
        file.pairs("LOG2_10", "log2(10)", ln10.divide(LN2, WORKING));
        file.split("LN10", "ln(10)", Precision.FLOAT::round, ln10);
        file.split("LOG10_2", "log10(2)", Precision.FLOAT::round, LN2.divide(ln10, WORKING));
        file.pairs(
                "TAYLOR",
                "The series of (2^f - 1) / f",
                Series.of(22, n -> LN2.pow(n + 1, WORKING).divide(BigDecimalMath.factorial(n + 1), WORKING)));
        var slope = new MinimaxFit(f -> power(f).subtract(BigDecimal.ONE).divide(f, WORKING), _ -> 1, -REACH, REACH);
        file.numbers("SLOPE", "(2^f - 1) / f for |f| up to 1/2, to 2^-43.", slope.inDoubles(8));
        exact(file);

        double ln2Leading = Precision.toFixedPoint(LN2, 16);
        file.number("LN2_LEADING", "ln(2) as a multiple of 2^-16.", ln2Leading);
        file.number("LN2_TRAILING", "The rest of ln(2).", Precision.DOUBLE.remainder(LN2, ln2Leading));
        double reach = REACH * LN2.doubleValue();
        var natural = new MinimaxFit(ExpGenerator::curvature, r -> r * r, -reach, reach);
        file.numbers(
                "FAST_EXP", "(e^r - 1 - r) / r^2 for |r| up to ln(2) / 2.", natural.polynomial(4, Precision.FLOAT));
        var rounded = new BigDecimal(LN2.floatValue());
        var binary = new MinimaxFit(
                f -> power(f).subtract(BigDecimal.ONE).divide(f, WORKING).subtract(rounded), Math::abs, -REACH, REACH);
        file.numbers(
                "FAST_EXP2",
                "(2^f - 1) / f less the float nearest ln(2), for |f| up to 1/2.",
                binary.polynomial(5, Precision.FLOAT));
        return file;
    }

    private static void exact(ConstantsFile file) {
        file.split("LN2", "ln(2)", Precision.FLOAT::round, LN2);
        file.rows("POWERS", "The float nearest each 2^(j / 16), and the logarithm of the power over it.", powers(ROWS));
        double reach = REACH * LN2.doubleValue() / ROWS;
        var fit = new MinimaxFit(ExpGenerator::curvature, _ -> 1, -reach, reach);
        file.numbers("CURVATURE", "(e^s - 1 - s) / s^2 for |s| up to ln(2) / 32.", fit.polynomial(2, Precision.FLOAT));
        file.numbers("ACCURATE_CURVATURE", "The same function, to double precision.", fit.inDoubles(6));
        file.rows("FINE_POWERS", "The same as POWERS, for each 2^(j / 32).", powers(FINE_ROWS));
        file.numbers(
                "FINE_CURVATURE",
                "The same as CURVATURE, for |s| up to ln(2) / 64.",
                MinimaxFit.coarse(
                                ExpGenerator::curvature, Math::abs, -reach * ROWS / FINE_ROWS, reach * ROWS / FINE_ROWS)
                        .polynomial(2, Precision.FLOAT));
    }

    private static double[][] powers(int rows) {
        return Stream.of(Series.of(rows, row -> power(new BigDecimal((double) row / rows))))
                .map(power -> new double[] {
                    power.floatValue(),
                    BigDecimalMath.log(power.divide(new BigDecimal(power.floatValue()), WORKING), WORKING)
                            .doubleValue()
                })
                .toArray(double[][]::new);
    }

    private static BigDecimal curvature(BigDecimal r) {
        return BigDecimalMath.exp(r, WORKING)
                .subtract(BigDecimal.ONE)
                .subtract(r)
                .divide(r.pow(2), WORKING);
    }

    private static BigDecimal power(BigDecimal f) {
        return BigDecimalMath.exp(f.multiply(LN2), WORKING);
    }
}
