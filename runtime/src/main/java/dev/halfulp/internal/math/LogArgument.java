package dev.halfulp.internal.math;

import static dev.halfulp.internal.ir.Node.Rarity.SPECIAL_INPUT;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;

/**
 * The argument of a logarithm, in f32 or f64, split as x = 2^e * m with m around 1, so that e * ln(2) + log(m) never
 * cancels badly.
 *
 * <p>Special values follow C99: either zero gives -Inf, +Inf gives +Inf, and NaN or a negative number gives NaN.
 */
final class LogArgument {
    private final Node x;
    private final int fractionBits;
    private final Node special;
    private final Node bits;
    private final Node distance;
    private final Node exponentField;

    /** Splits x so that m lies from the float with the given bits up to twice that. */
    LogArgument(Node x, long leastMantissa) {
        this.x = x;
        fractionBits = x.type() == Type.F32 ? 23 : 52;
        long minNormal = 1L << fractionBits;
        // Infinities and NaNs wrap around, so one signed comparison finds all but the positive normal numbers.
        special = x.bits().add(minNormal).isLess(2 * minNormal);
        bits = special.rare(SPECIAL_INPUT, normalizedBits(), x.bits());
        distance = bits.sub(leastMantissa);
        exponentField = distance.and(-minNormal);
    }

    /** A subnormal's bits as if exponents had no lower limit. The exponent field borrows from the sign bit. */
    private Node normalizedBits() {
        // Converting the bits scales by 2^149 with no subnormal operand, which some CPUs take long over.
        return x.type() == Type.F32
                ? x.bits().convert(Type.F32).bits().sub(149 << 23)
                : x.mul(0x1p52).bits().sub(52L << 52);
    }

    Node mantissa() {
        return bits.sub(exponentField).bitcast(x.type());
    }

    /** The exponent e times 2^23, as an f32. The caller folds the scale into its constants, which saves a shift. */
    Node scaledExponent() {
        return exponentField.convert(Type.F32);
    }

    /** The exponent e as an f64. AVX2 cannot convert a long, so e + 2048 is set into the fraction of 2^52. */
    Node wideExponent() {
        Node biased = distance.xor(distance.like(Long.MIN_VALUE)).shiftRightUnsigned(fractionBits);
        return biased.add(Double.doubleToRawLongBits(0x1p52)).bitcast(Type.F64).sub(0x1p52 + 2048);
    }

    /** The row of m in a table that divides its range evenly by bits. Higher bits are left for the lookup to drop. */
    Node row(Table table) {
        return distance.shiftRightUnsigned(fractionBits - Integer.numberOfTrailingZeros(table.rows()));
    }

    /** The result, given its value for positive finite x. */
    Node withSpecialValues(Node logarithm) {
        Node ofPositive = x.isLess(Double.POSITIVE_INFINITY).select(logarithm, x);
        Node ofOthers = x.isEqual(0).select(x.like(Double.NEGATIVE_INFINITY), x.like(Double.NaN));
        return special.rare(SPECIAL_INPUT, x.isGreater(0).select(ofPositive, ofOthers), logarithm);
    }
}
