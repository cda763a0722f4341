package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;

/** Small pieces of arithmetic that many functions share. Each takes f32 or f64. */
public final class Floats {
    private Floats() {}

    public static int fractionBits(Node x) {
        return x.type() == Type.F32 ? 23 : 52;
    }

    /** A value that is not negative, or is of the same sign already, with the sign of another. */
    public static Node withSignOf(Node magnitude, Node signed) {
        return magnitude.bits().or(signed.bits().and(signed.like(-0.0).bits())).bitcast(magnitude.type());
    }

    /** The bits without the sign, which order as magnitudes do. A GPU's own absolute value may leave a NaN its sign. */
    public static Node magnitudeBits(Node x) {
        return x.bits().and(x.type() == Type.F32 ? Integer.MAX_VALUE : Long.MAX_VALUE);
    }

    /** Whether a magnitude is over a limit, or is NaN. */
    public static Node isBeyond(Node x, double limit) {
        return x.like(limit).bits().isLess(magnitudeBits(x));
    }

    /** Whether a magnitude is under one limit, over another, or NaN. It takes one comparison, since the sum wraps around. */
    public static Node isOutside(Node x, double low, double high) {
        return isNotWithin(size(x), low, high);
    }

    /** The same for the value itself, and positive limits. */
    public static Node isNotWithin(Node x, double low, double high) {
        long shift = (x.type() == Type.F32 ? Integer.MIN_VALUE : Long.MIN_VALUE)
                - x.type().encode(low);
        return x.bits().add(shift).isGreater(x.type().encode(high) + shift);
    }

    /** The larger of a magnitude and a limit. It keeps subnormal numbers out of products, where some processors are slow. */
    public static Node sizeAtLeast(Node x, double limit) {
        return atLeast(size(x), limit);
    }

    /** The larger of a value and a positive limit. NaN may give either. */
    public static Node atLeast(Node x, double limit) {
        return x.bits().max(x.like(limit).bits()).bitcast(x.type());
    }

    /** The smaller of a value and a limit. NaN stays. */
    public static Node atMost(Node x, double limit) {
        Node bound = x.like(limit);
        return bound.isLess(x).select(bound, x);
    }

    public static Node size(Node x) {
        return magnitudeBits(x).bitcast(x.type());
    }

    /** The canonical NaN where a condition holds, and a result elsewhere. A compiler may take one float NaN for another. */
    public static Node nanIf(Node condition, Node result) {
        return condition.select(result.like(Double.NaN).bits(), result.bits()).bitcast(result.type());
    }

    public static Node not(Node condition) {
        return condition
                .select(Node.constant(Type.I32, 1), Node.constant(Type.I32, 0))
                .isEqual(0);
    }

    /** What a function gives far below zero or far above it, or NaN for NaN. */
    public static Node limit(Node x, double below, double above) {
        return unlessNaN(x, x.isLess(0).select(x.like(below), x.like(above)));
    }

    public static Node isNotFinite(Node x) {
        return isBeyond(x, x.type() == Type.F32 ? Float.MAX_VALUE : Double.MAX_VALUE);
    }

    /** Limits a value to a range. NaN stays. */
    public static Node clamp(Node x, double low, double high) {
        return x.isLess(low).select(x.like(low), x.isGreater(high).select(x.like(high), x));
    }

    /** A result, or the canonical NaN if the argument is NaN. */
    public static Node unlessNaN(Node x, Node result) {
        return nanIf(x.isNaN(), result);
    }

    /** The result of a function that has reached its limits on both sides of a range. */
    public static Node saturated(Node x, double reach, double below, double above, Node within) {
        return isBeyond(x, reach).rare(Node.Rarity.SPECIAL_INPUT, limit(x, below, above), within);
    }

    /** The f64 halfway between two floats. */
    public static Node midpoint(Node below, Node above) {
        return below.convert(Type.F64).add(above.convert(Type.F64)).mul(0.5);
    }
}
