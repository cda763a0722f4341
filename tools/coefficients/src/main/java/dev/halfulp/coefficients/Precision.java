package dev.halfulp.coefficients;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** A binary format that constants are rounded to. */
enum Precision {
    FLOAT,
    DOUBLE;

    /** The working precision, ample for the normal equations of a fit. */
    static final MathContext WORKING = new MathContext(90);

    double round(BigDecimal value) {
        return this == FLOAT ? value.floatValue() : value.doubleValue();
    }

    /** Rounds to a multiple of 2^-bits, for the leading part of a constant that must add and multiply exactly. */
    static double toFixedPoint(BigDecimal value, int bits) {
        BigDecimal scaled = value.multiply(BigDecimal.TWO.pow(bits)).setScale(0, RoundingMode.HALF_EVEN);
        return Math.scalb(scaled.doubleValue(), -bits);
    }

    /** Doubles that add up to a value, each the nearest to what those before it leave. */
    static double[] expansion(BigDecimal value, int parts) {
        var doubles = new double[parts];
        BigDecimal rest = value;
        for (int part = 0; part < parts; part++) {
            doubles[part] = rest.doubleValue();
            rest = rest.subtract(new BigDecimal(doubles[part]));
        }
        return doubles;
    }

    /** What is left of a value after its leading part. */
    double remainder(BigDecimal value, double leading) {
        return round(value.subtract(new BigDecimal(leading)));
    }
}
