package dev.halfulp.internal.ir;

/** IEEE binary16 conversions that the JDK's base module lacks. */
public final class Halves {
    /** This and all above it round to an infinite half. */
    static final float OVERFLOW = 65_520;

    private Halves() {}

    /** Rounds to the nearest half, ties to even, with no double rounding. */
    public static short fromDouble(double value) {
        // Rounding to odd keeps the fact that bits were lost, so the second rounding sees no false tie.
        float narrow = (float) value;
        int bits = Float.floatToRawIntBits(narrow);
        if (Float.isFinite(narrow) && narrow != value) {
            bits = (Math.abs(narrow) > Math.abs(value) ? bits - 1 : bits) | 1;
        }
        return Float.floatToFloat16(Float.intBitsToFloat(bits));
    }
}
