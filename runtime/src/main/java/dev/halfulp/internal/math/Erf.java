package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;

/**
 * The error function. Zeros keep their sign, and the infinities give 1 and -1.
 *
 * <p>In f32 one polynomial in x^2 covers all that does not round to 1. The wide forms take Taylor's series below 1, and above
 * that 1 - e^(-x^2) times a polynomial in (x - p) / (x + p).
 */
final class Erf implements Forms {
    /** Past this even the f64 result is 1. */
    private static final double REACH = 6;

    @Override
    public Node exact(Node x, Node y) {
        Node wide = x.convert(Type.F64);
        Node approximation =
                wide.mul(Polynomials.evenAndOdd(wide.fma(wide, wide.like(-ErfConstants.CENTRE)), ErfConstants.WHOLE));
        return Floats.saturated(x, ErfConstants.SATURATION, -1, 1, round(approximation, x, x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        Node ofTiny = x.mul(ErfConstants.TAYLOR[0]);
        Node result = x.abs()
                .isLess(0x1p-900)
                .select(ofTiny, of(x, PowerOfTwo.Depth.DOUBLE, 2, 1).rounded());
        return Floats.saturated(x, REACH, -1, 1, result);
    }

    @Override
    public Wide precise(Node x, Node y) {
        return of(x, PowerOfTwo.Depth.PRECISE, 8, 7);
    }

    private static Wide of(Node x, PowerOfTwo.Depth depth, int wideNear, int wideFar) {
        Wide square = Wide.product(x, x);
        Wide near = square.polynomial(ErfConstants.TAYLOR, ErfConstants.TAYLOR.length / 2, wideNear)
                .mul(x);
        Wide u = Wide.sum(x.abs(), x.like(-ErfConstants.POLE)).div(Wide.sum(x.abs(), x.like(ErfConstants.POLE)));
        Wide gaussian = PowerOfTwo.of(
                        square.mul(Wide.constant(ExpConstants.LOG2_E, 0).scale(x.like(-1))), depth)
                .toWide();
        Wide far = gaussian.mul(u.polynomial(ErfConstants.TAIL, ErfConstants.TAIL.length / 2, wideFar))
                .add(-1);
        return Wide.select(
                x.abs().isLess(1),
                near,
                far.scale(Floats.withSignOf(x.like(1), x).neg()));
    }
}
