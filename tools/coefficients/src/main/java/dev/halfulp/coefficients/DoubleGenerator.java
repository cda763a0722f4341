package dev.halfulp.coefficients;

import static dev.halfulp.coefficients.Precision.WORKING;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Derives the constants of the correctly rounded f64 functions. Their series are Taylor's, whose errors are easily bounded. */
final class DoubleGenerator {
    private static final int ROWS = 32;
    private static final BigDecimal LN2 = log(BigDecimal.TWO);

    private DoubleGenerator() {}

    static ConstantsFile exp() {
        var file = new ConstantsFile("DoubleExpConstants");
        file.rows("LN2", "ln(2), in four parts.", new double[][] {Precision.expansion(LN2, 4)});
        BigDecimal[] powers =
                Series.of(ROWS, j -> BigDecimalMath.exp(LN2.multiply(new BigDecimal((double) j / ROWS)), WORKING));
        file.triples("POWERS", "2^(j / 32)", powers);
        file.numbers(
                "SHORTFALLS",
                "The logarithm of each power over its first part.",
                Stream.of(powers)
                        .mapToDouble(power -> log(power.divide(new BigDecimal(power.doubleValue()), WORKING))
                                .doubleValue())
                        .toArray());
        file.triples(
                "SERIES",
                "The series of (e^r - 1) / r",
                Series.of(15, n -> BigDecimal.ONE.divide(BigDecimalMath.factorial(n + 1), WORKING)));
        return file;
    }

    static ConstantsFile log() {
        var file = new ConstantsFile("DoubleLogConstants");
        file.triples("LN2", "ln(2)", LN2);
        file.triples("BINARY", "1 / ln(2)", BigDecimal.ONE.divide(LN2, WORKING));
        file.triples("DECIMAL", "1 / ln(10)", BigDecimal.ONE.divide(log(BigDecimal.TEN), WORKING));
        double[] reciprocals = LogGenerator.Reciprocals.of(ROWS).values();
        BigDecimal[] logarithms =
                Series.of(ROWS, row -> log(new BigDecimal(reciprocals[row])).negate());
        file.triples("ROWS", "The logarithm of each 1 / c of LogConstants.FINE_RECIPROCALS", logarithms);
        file.split(
                "SHORT_ROWS",
                "The same with a multiple of 2^-42 first",
                value -> Precision.toFixedPoint(value, LogGenerator.F64_LEADING_BITS),
                logarithms);
        file.triples(
                "SERIES",
                "The series of log(1 + r) / r",
                Series.of(25, n -> Series.alternating(n, BigDecimal.valueOf(n + 1))));
        return file;
    }

    static ConstantsFile circle() {
        var file = new ConstantsFile("DoubleCircleConstants");
        BigDecimal step = BigDecimalMath.pi(WORKING).divide(BigDecimal.valueOf(ROWS));
        file.triples("STEP", "pi / 32", step);
        file.triples(
                "SINES",
                "sin(j pi / 32) for three quarters of a turn",
                Series.of(
                        ROWS + ROWS / 2,
                        j -> BigDecimalMath.sin(step.multiply(BigDecimal.valueOf(j)), WORKING)
                                .setScale(80, RoundingMode.HALF_EVEN)));
        file.numbers("HIGHER_SINE", "The series of (sin(r) - r) / r^3 in r^2.", inverseFactorials(3, -1));
        file.numbers("HIGHER_COSINE", "The series of (cos(r) - 1 + r^2 / 2) / r^4 in r^2.", inverseFactorials(4, 1));
        file.triples("SINE", "The series of sin(f pi / 32) / f in f^2", series(step, 1));
        file.triples("COSINE", "The series of cos(f pi / 32) in f^2", series(step, 0));
        file.rows("STEPS", "Row j has 2^16j * 32 / pi modulo 2^58, in five parts.", steps());
        return file;
    }

    private static double[] inverseFactorials(int first, int sign) {
        return IntStream.range(0, 4)
                .mapToDouble(n -> sign
                        * Series.alternating(n, BigDecimalMath.factorial(first + 2 * n))
                                .doubleValue())
                .toArray();
    }

    private static BigDecimal[] series(BigDecimal step, int parity) {
        return Series.of(
                10,
                n -> Series.alternating(n, BigDecimalMath.factorial(2 * n + parity))
                        .multiply(step.pow(2 * n + parity, WORKING)));
    }

    /** A double of 1 or more is a multiple of 2^-52, so its product with a multiple of 2^58 is whole turns of 64 steps. */
    private static double[][] steps() {
        var digits = new MathContext(420);
        BigDecimal perRadian = BigDecimal.valueOf(ROWS).divide(BigDecimalMath.pi(digits), digits);
        return IntStream.range(0, 64)
                .mapToObj(row -> Precision.expansion(
                        perRadian.multiply(BigDecimal.TWO.pow(16 * row)).remainder(BigDecimal.TWO.pow(58)), 5))
                .toArray(double[][]::new);
    }

    private static BigDecimal log(BigDecimal x) {
        return BigDecimalMath.log(x, WORKING);
    }
}
