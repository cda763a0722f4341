package dev.halfulp.internal.math.support;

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
public final class LogArgument {
    private final Node x;
    private final int fractionBits;
    private final Node special;
    private final Node bits;
    private final Node distance;
    private final Node exponentField;

    /** Splits x so that m lies from the float with the given bits up to twice that. */
    public LogArgument(Node x, long leastMantissa) {
        this(x, leastMantissa, true);
    }

    /** The same for an x that is never subnormal. */
    public static LogArgument ofNormal(Node x, long leastMantissa) {
        return new LogArgument(x, leastMantissa, false);
    }

    private LogArgument(Node x, long leastMantissa, boolean mayBeSubnormal) {
        this.x = x;
        fractionBits = Floats.fractionBits(x);
        long minNormal = 1L << fractionBits;
        // Infinities and NaNs wrap around, so one signed comparison finds all but the positive normal numbers.
        special = x.bits().add(minNormal).isLess(2 * minNormal);
        bits = mayBeSubnormal ? special.rare(SPECIAL_INPUT, normalizedBits(), x.bits()) : x.bits();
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

    public Node mantissa() {
        return bits.sub(exponentField).bitcast(x.type());
    }

    /** 2^-e, if that is a normal number. */
    public Node inverseScale() {
        return overScale(x.like(1));
    }

    /** A number times 2^-e, if that is a normal number. */
    public Node overScale(Node value) {
        return value.bits().sub(exponentField).bitcast(x.type());
    }

    /** The exponent e times 2^23, as an f32. The caller folds the scale into its constants, which saves a shift. */
    public Node scaledExponent() {
        return exponentField.convert(Type.F32);
    }

    /** The exponent e as an f64. AVX2 cannot convert a long, so e + 2048 is set into the fraction of 2^52. */
    public Node doubleExponent() {
        Node biased = distance.xor(distance.like(Long.MIN_VALUE)).shiftRightUnsigned(fractionBits);
        return biased.add(Double.doubleToRawLongBits(0x1p52)).bitcast(Type.F64).sub(0x1p52 + 2048);
    }

    /** The row of m in a table that divides its range evenly by bits. Higher bits are left for the lookup to drop. */
    public Node row(Table table) {
        return distance.shiftRightUnsigned(fractionBits - Integer.numberOfTrailingZeros(table.rows()));
    }

    /** The result, given its value for positive finite x. */
    public Node withSpecialValues(Node logarithm) {
        return special.rare(SPECIAL_INPUT, ofSpecial(x, logarithm), logarithm);
    }

    /** The same for a logarithm that is right for subnormals as it stands. */
    public static Node withSpecialValues(Node x, Node logarithm) {
        return isNotPositiveAndFinite(x).rare(SPECIAL_INPUT, ofSpecial(x, logarithm), logarithm);
    }

    /** Infinities and NaNs wrap around here too. */
    public static Node isNotPositiveAndFinite(Node x) {
        long minNormal = 1L << Floats.fractionBits(x);
        return x.bits().add(minNormal).isLess(minNormal + 1);
    }

    /** The result for any x, given that for a positive finite one. */
    public static Node ofSpecial(Node x, Node logarithm) {
        Node ofPositive = x.isLess(Double.POSITIVE_INFINITY).select(logarithm, x);
        Node ofOthers = x.isEqual(0).select(x.like(Double.NEGATIVE_INFINITY), x.like(Double.NaN));
        return x.isGreater(0).select(ofPositive, ofOthers);
    }
}
