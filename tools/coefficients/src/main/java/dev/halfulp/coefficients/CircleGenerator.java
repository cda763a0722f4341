package dev.halfulp.coefficients;

import static dev.halfulp.coefficients.Precision.WORKING;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Derives the constants of sin, cos and atan2. */
final class CircleGenerator {
    private static final BigDecimal PI = BigDecimalMath.pi(WORKING);
    private static final int PIECE_BITS = 48;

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
                "sin(r) / r in r^2, for |r| up to pi / 2, to 2^-42.",
                new MinimaxFit(z -> Series.value(sine, z), _ -> 1, 0, 2.4705).inDoubles(6));
        BigDecimal[] arctangent = Series.of(60, n -> Series.alternating(n, BigDecimal.valueOf(2L * n + 1)));
        file.pairs("ARCTANGENT_TAYLOR", "The series of atan(t) / t in t^2", Arrays.copyOf(arctangent, 13));
        file.pairs("EIGHTHS", "atan(j / 8)", Series.of(8, j -> BigDecimalMath.atan(new BigDecimal(j / 8.0), WORKING)));
        file.numbers(
                "ARCTANGENT",
                "atan(t) / t in t^2, for |t| up to tan(pi / 8), to 2^-44.",
                new MinimaxFit(z -> Series.value(arctangent, z), _ -> 1, 0, 0.1716).inDoubles(8));
        return file;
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
