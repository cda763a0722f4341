package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.tables.ExpConstants;

/**
 * What the exponentials share: 2^t = 2^k * (1 + excess), where k is the integer nearest t and the excess is a polynomial in
 * f = t - k. The excess is accurate relative to itself, so subtracting 1 from 2^t loses nothing.
 */
public record PowerOfTwo(NearestInteger k, DoubleDouble excess) {
    /** Past this, every f64 power has overflowed or is zero. */
    private static final double REACH = 1100;

    /** How many terms of Taylor's series are taken, and how many of them are double-doubles. */
    public enum Depth {
        /** To 2^-57. */
        DOUBLE(14, 2),
        /** To 2^-72. */
        PRECISE(17, 6),
        /** To 2^-98. */
        UTMOST(22, 12);

        public final int terms;
        public final int pairedTerms;

        Depth(int terms, int pairedTerms) {
            this.terms = terms;
            this.pairedTerms = pairedTerms;
        }
    }

    /** Takes a finite exponent of any size. */
    public static PowerOfTwo of(DoubleDouble t, Depth depth) {
        Node high = Floats.clamp(t.high(), -REACH, REACH);
        NearestInteger k = NearestInteger.of(high, 1);
        DoubleDouble f = DoubleDouble.orderedSum(
                high.sub(k.value()), high.isEqual(t.high()).select(t.low(), high.like(0)));
        return new PowerOfTwo(k, f.mul(f.polynomial(ExpConstants.TAYLOR, depth.terms, depth.pairedTerms)));
    }

    /** e^x. */
    public static PowerOfTwo natural(Node x, Depth depth) {
        return of(DoubleDouble.constant(ExpConstants.LOG2_E, 0).mul(Floats.clamp(x, -REACH, REACH)), depth);
    }

    public DoubleDouble significand() {
        return excess.add(1);
    }

    public Node toDouble() {
        return k.scale(significand().rounded());
    }

    /** The power, which must be far from overflow and underflow, as for the next. */
    public DoubleDouble toDoubleDouble() {
        return significand().scale(k.power());
    }

    public DoubleDouble minusOne() {
        return DoubleDouble.sum(k.power(), k.power().like(-1)).add(excess.scale(k.power()));
    }

    /** 2^(x * factor) + addend in plain f64, for an exponent within 300. */
    public static Node approximate(Node x, double factor, double addend) {
        NearestInteger k = NearestInteger.of(x, factor);
        Node f = factor == 1 ? x.sub(k.value()) : x.fma(factor, k.value().neg());
        Node power = k.power();
        return power.mul(f).fma(Polynomials.evenAndOdd(f, ExpConstants.SLOPE), addend == 0 ? power : power.add(addend));
    }
}
