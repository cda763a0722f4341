package dev.halfulp.coefficients;

import static dev.halfulp.coefficients.Precision.WORKING;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Derives the constants of sin, cos, tan and atan2. */
final class CircleGenerator {
    private static final BigDecimal PI = BigDecimalMath.pi(WORKING);
    private static final int PIECE_BITS = 48;

    /** The rows of the f32 table, which cover half a turn. */
    private static final int STEPS = 32;

    /** Enough for the largest double: 21 to skip, and 5 to use. */
    private static final int PIECES = 26;

    private CircleGenerator() {}

    static ConstantsFile generate() {
        var file = new ConstantsFile("CircleConstants");
        BigDecimal halfPi = PI.divide(BigDecimal.TWO);
        file.pairs("HALF_PI", "pi / 2", halfPi);
        BigDecimal rest = halfPi.subtract(new BigDecimal(halfPi.doubleValue()));
        file.number(
                "HALF_PI_THIRD",
                "What those two leave of pi / 2.",
                Precision.DOUBLE.remainder(rest, rest.doubleValue()));
        file.numbers("TWO_OVER_PI", "2 / pi in pieces of 48 bits, each scaled to lie below 1.", pieces());
        BigDecimal[] sine = Series.of(40, n -> Series.alternating(n, BigDecimalMath.factorial(2 * n + 1)));
        file.pairs("SINE_TAYLOR", "The series of sin(r) / r in r^2", Arrays.copyOf(sine, 11));
        file.pairs(
                "COSINE_TAYLOR",
                "The series of cos(r) in r^2",
                Series.of(11, n -> Series.alternating(n, BigDecimalMath.factorial(2 * n))));
        file.numbers(
                "SINE",
                "sin(pi f) / f in f^2, for |f| up to 1/2, to 2^-42.",
                new MinimaxFit(
                                z -> Series.value(sine, z.multiply(PI.pow(2), WORKING))
                                        .multiply(PI),
                                _ -> 1,
                                0,
                                0.2503)
                        .inDoubles(6));
        inFloats(file, sine);
        file.rows("TURNS", "Row j has 1 / pi modulo 2^(24 - 16j), in three parts.", turns());
        BigDecimal[] arctangent = Series.of(60, n -> Series.alternating(n, BigDecimal.valueOf(2L * n + 1)));
        file.pairs("ARCTANGENT_TAYLOR", "The series of atan(t) / t in t^2", Arrays.copyOf(arctangent, 13));
        file.pairs("EIGHTHS", "atan(j / 8)", Series.of(8, j -> BigDecimalMath.atan(new BigDecimal(j / 8.0), WORKING)));
        file.numbers(
                "ARCTANGENT",
                "atan(t) / t in t^2, for |t| up to tan(pi / 8), to 2^-44.",
                new MinimaxFit(z -> Series.value(arctangent, z), _ -> 1, 0, 0.1716).inDoubles(8));
        return file;
    }

    private static void inFloats(ConstantsFile file, BigDecimal[] sine) {
        BigDecimal step = PI.divide(BigDecimal.valueOf(STEPS));
        file.split("STEP", "pi / 32", Precision.FLOAT::round, step);
        file.split(
                "STEP_SINES",
                "sin(j pi / 32) for three quarters of a turn",
                Precision.FLOAT::round,
                Series.of(
                        STEPS + STEPS / 2,
                        j -> j % STEPS == 0
                                ? BigDecimal.ZERO
                                : BigDecimalMath.sin(step.multiply(BigDecimal.valueOf(j)), WORKING)
                                        .setScale(60, RoundingMode.HALF_EVEN)));
        double square = 0.2505 * step.pow(2).doubleValue();
        BigDecimal[] cosine = Series.of(20, n -> Series.alternating(n + 1, BigDecimalMath.factorial(2 * n + 2)));
        BigDecimal[] higherSine = Arrays.copyOfRange(sine, 1, 20);
        file.numbers(
                "STEP_COSINE",
                "(cos(s) - 1) / s^2 in s^2, for |s| up to pi / 64.",
                MinimaxFit.coarse(z -> Series.value(cosine, z), _ -> 1, 0, square)
                        .polynomial(1, Precision.FLOAT));
        file.numbers(
                "STEP_SINE",
                "(sin(s) - s) / s^3 in s^2, likewise.",
                MinimaxFit.coarse(z -> Series.value(higherSine, z), _ -> 1, 0, square)
                        .polynomial(1, Precision.FLOAT));
        file.numbers(
                "STEP_TANGENT",
                "(tan(s) - s) / s^3 in s^2, likewise.",
                MinimaxFit.coarse(CircleGenerator::higherTangent, _ -> 1, 0, square)
                        .polynomial(2, Precision.FLOAT));
    }

    private static BigDecimal higherTangent(BigDecimal square) {
        BigDecimal s = square.sqrt(WORKING);
        return BigDecimalMath.tan(s, WORKING).subtract(s).divide(s.multiply(square), WORKING);
    }

    /** A float of 2^16j or more is a multiple of 2^(16j - 23), so the bits of 1 / pi that are left out give whole turns. */
    private static double[][] turns() {
        BigDecimal inverse = BigDecimal.ONE.divide(PI, WORKING);
        return IntStream.range(0, 8)
                .mapToObj(row ->
                        Precision.expansion(inverse.remainder(new BigDecimal(Math.scalb(1.0, 24 - 16 * row))), 3))
                .toArray(double[][]::new);
    }

    private static double[] pieces() {
        var digits = new MathContext(PIECES * PIECE_BITS / 3);
        BigInteger bits = BigDecimal.TWO
                .pow(PIECES * PIECE_BITS + 1)
                .divide(BigDecimalMath.pi(digits), digits)
                .toBigInteger();
        return IntStream.range(0, PIECES)
                .mapToLong(k -> bits.shiftRight((PIECES - 1 - k) * PIECE_BITS).longValue() & ((1L << PIECE_BITS) - 1))
                .mapToDouble(piece -> Math.scalb((double) piece, -PIECE_BITS))
                .toArray();
    }
}
