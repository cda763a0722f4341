package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;

/**
 * The integer nearest a product, found by adding a number whose ulp is 1. That also leaves the integer, plus a bias, in the
 * low bits of the sum.
 */
public record NearestInteger(Node shifted, Node shifter) {
    /** Takes a product below a quarter of 2^24 in f32, or of 2^53 in f64. The bias is that of an exponent. */
    public static NearestInteger of(Node x, double factor) {
        return of(x, factor, x.type() == Type.F32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT);
    }

    /** The same with another bias, which rules out {@link #power} and {@link #scale}. */
    public static NearestInteger of(Node x, double factor, int bias) {
        Node shifter = x.like((x.type() == Type.F32 ? 0x1.8p23 : 0x1.8p52) + bias);
        return new NearestInteger(factor == 1 ? x.add(shifter) : x.fma(factor, shifter), shifter);
    }

    /** The multiple of a power of two that is nearest an f32, with no bias. Its {@link #value} is that multiple. */
    public static NearestInteger inUnitsOf(Node x, double unit) {
        Node shifter = x.like(0x1.8p23 * unit);
        return new NearestInteger(x.add(shifter), shifter);
    }

    public Node value() {
        return shifted.sub(shifter);
    }

    /** Bits of which the lowest 22 are those of the integer plus the bias. */
    public Node biasedBits() {
        return shifted.bits();
    }

    /** Two to its power, which must be a normal number. */
    public Node power() {
        return shifted.bits().shiftLeft(Floats.fractionBits(shifted)).bitcast(shifted.type());
    }

    /** A number near 1 times two to its power, which may overflow or be subnormal. */
    public Node scale(Node x) {
        // With the bias twice, the low bits are the sum of two exponent fields. The higher bits are shifted out.
        Node fields = shifted.bits().add(shifted.type() == Type.F32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT);
        Node first = fields.shiftRightUnsigned(1).shiftLeft(Floats.fractionBits(shifted));
        Node second = fields.shiftLeft(Floats.fractionBits(shifted)).sub(first);
        return x.mul(first.bitcast(x.type())).mul(second.bitcast(x.type()));
    }

    /** The low bits of the integer. */
    public Node lowBits() {
        return shifted.bits().sub(shifter.bits());
    }
}
