package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;

/**
 * The sine, or with a quarter turn added the cosine, for arguments of any size. The infinities give NaN.
 *
 * <p>In f32, x less the nearest zero of the function is found in f64, and one odd polynomial covers the half turn around it.
 * Huge arguments, and f64, go by {@link QuarterTurns}.
 */
record SinCos(int quarterTurns) implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        Node wide = x.convert(Type.F64);
        NearestInteger halfTurns = quarterTurns == 0
                ? NearestInteger.of(wide, 1 / Math.PI)
                : NearestInteger.of(wide.fma(1 / Math.PI, wide.like(0.5)), 1);
        Node zero = quarterTurns == 0 ? halfTurns.value() : halfTurns.value().sub(0.5);
        Node r = zero.fma(-2 * CircleConstants.HALF_PI[1], zero.fma(-2 * CircleConstants.HALF_PI[0], wide));
        Node signed = r.bits().xor(halfTurns.lowBits().shiftLeft(63)).bitcast(Type.F64);
        Node approximation = signed.mul(Polynomials.evenAndOdd(r.mul(r), CircleConstants.SINE));
        return finish(x, round(approximation, x, x, failed -> failed.or(isHuge(x))));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        Node huge = Routine.of(
                        Type.F64,
                        2,
                        wide -> precise(wide.getFirst(), wide.getLast()).rounded())
                .call(x, x);
        Node moderate = QuarterTurns.ofModerate(x).sine(quarterTurns, 9, 2).rounded();
        Node ofTiny = quarterTurns == 0 ? x : x.like(1);
        return finish(
                x,
                isHuge(x)
                        .rare(
                                Node.Rarity.HARD_TO_ROUND,
                                huge,
                                x.abs().isLess(Expm1.TINY).select(ofTiny, moderate)));
    }

    @Override
    public Wide precise(Node x, Node y) {
        return QuarterTurns.ofAny(x).sine(quarterTurns, 11, 4);
    }

    private static Node isHuge(Node x) {
        return x.abs().isGreater(QuarterTurns.MODERATE).and(x.abs().isLess(Double.POSITIVE_INFINITY));
    }

    private static Node finish(Node x, Node result) {
        return Floats.isNotFinite(x)
                .rare(Node.Rarity.SPECIAL_INPUT, x.like(Double.NaN).bits(), result.bits())
                .bitcast(x.type());
    }
}
