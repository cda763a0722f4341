package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.tables.CircleConstants;

/**
 * An f32 angle of any size as a whole number of half turns and a fraction of one, in plain f64. It is Payne and Hanek's
 * reduction: the exponent picks a table's row, which has 1 / pi without the bits that could give only whole turns.
 */
public record HalfTurns(NearestInteger count, Node fraction) {
    private static final Table TURNS = Tables.ofRows("turns", Type.F64, 3, CircleConstants.TURNS);

    /** Of the angle plus some quarter turns. The fraction is at most about 1/2, and its relative error under 2^-51. */
    public static HalfTurns of(Node x, int quarterTurns) {
        Node row = Floats.sizeAtLeast(x, 1).bits().sub(x.like(1).bits()).shiftRightUnsigned(23 + 4);
        Node wide = x.convert(Type.F64);
        Node leading = TURNS.lookup(row, 0);
        NearestInteger count = NearestInteger.of(wide.fma(leading, wide.like(quarterTurns / 2.0)), 1, 0);
        // This difference is exact wherever it cancels.
        Node fraction = wide.fma(leading, wide.like(quarterTurns / 2.0).sub(count.value()));
        return new HalfTurns(count, wide.fma(TURNS.lookup(row, 2), wide.fma(TURNS.lookup(row, 1), fraction)));
    }

    /** To 2^-42. */
    public Node sine() {
        Node signed = fraction.bits().xor(count.biasedBits().shiftLeft(63)).bitcast(Type.F64);
        return signed.mul(Polynomials.evenAndOdd(fraction.mul(fraction), CircleConstants.SINE));
    }
}
