package dev.halfulp.internal.conformance;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.math.MathContext;

/** The functions in 120 digits that {@link BigDecimalMath} lacks. */
final class Digits {
    static final MathContext DIGITS = new MathContext(120);

    private Digits() {}

    static BigDecimal log1p(BigDecimal x) {
        return BigDecimalMath.log(x.add(BigDecimal.ONE), DIGITS);
    }

    static BigDecimal power(BigDecimal x, BigDecimal y) {
        BigDecimal magnitude =
                BigDecimalMath.exp(BigDecimalMath.log(x.abs(), DIGITS).multiply(y, DIGITS), DIGITS);
        return x.signum() < 0 && y.toBigInteger().testBit(0) ? magnitude.negate() : magnitude;
    }

    static BigDecimal withinATurn(BigDecimal x) {
        return x.remainder(BigDecimalMath.pi(new MathContext(200)).multiply(BigDecimal.TWO));
    }

    static BigDecimal erf(BigDecimal x) {
        BigDecimal sum = BigDecimal.ZERO;
        BigDecimal term = x;
        for (long n = 0; term.abs().compareTo(x.abs().movePointLeft(110)) > 0; n++) {
            sum = sum.add(term.divide(BigDecimal.valueOf(2 * n + 1), DIGITS), DIGITS);
            term = term.multiply(x.pow(2)).divide(BigDecimal.valueOf(-n - 1), DIGITS);
        }
        return sum.multiply(BigDecimal.TWO).divide(BigDecimalMath.pi(DIGITS).sqrt(DIGITS), DIGITS);
    }
}
