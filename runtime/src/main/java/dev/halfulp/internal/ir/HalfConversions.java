package dev.halfulp.internal.ir;

import static dev.halfulp.internal.ir.Type.F16;
import static dev.halfulp.internal.ir.Type.F32;

import java.util.List;

/** Rewrites conversions between f16 and f32 as integer and f32 arithmetic, for a target that has none. */
public final class HalfConversions {
    /** The difference of the two exponent biases, in an f32's exponent field. */
    private static final int REBIAS = (127 - 15) << 23;

    private static final int DROPPED_BITS = 13;
    private static final double MIN_NORMAL = 0x1p-14;

    private HalfConversions() {}

    /** A rule for {@link Graphs#rewrite}. */
    public static Node lower(Node node) {
        if (node instanceof Node.Apply(Op op, Type type, List<Node> operands) && op == Op.CONVERT) {
            Node value = operands.getFirst();
            if (value.type() == F16) {
                return widen(value.bits());
            } else if (type == F16) {
                return narrow(value).bitcast(F16);
            }
        }
        return node;
    }

    private static Node widen(Node half) {
        Node magnitude = half.and(0x7fff);
        Node normal = magnitude.shiftLeft(DROPPED_BITS).add(REBIAS);
        Node subnormal = magnitude.convert(F32).mul(0x1p-24).bits();
        Node finite = magnitude.isLess(0x0400).select(subnormal, normal);
        Node unsigned = magnitude.isLess(0x7c00).select(finite, normal.add(REBIAS));
        return unsigned.or(half.xor(magnitude).shiftLeft(16)).bitcast(F32);
    }

    private static Node narrow(Node value) {
        Node magnitude = value.abs();
        Node bits = magnitude.bits();
        Node tieToEven = bits.shiftRight(DROPPED_BITS).and(1);
        Node rounded = bits.add(0xfff - REBIAS).add(tieToEven).shiftRight(DROPPED_BITS);
        Node normal = rounded.apply(Op.MIN, rounded.like(0x7c00));
        // An ulp of 0.5f is the least subnormal half, so the addition does the rounding.
        Node subnormal = magnitude.add(0.5).bits().sub(Float.floatToRawIntBits(0.5f));
        Node number = magnitude.isLess(MIN_NORMAL).select(subnormal, normal);
        Node signed = number.or(value.bits().xor(bits).shiftRightUnsigned(16));
        return value.isNaN().select(signed.like(0x7e00), signed);
    }
}
