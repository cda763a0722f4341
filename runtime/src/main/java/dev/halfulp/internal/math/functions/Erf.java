package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.support.Piecewise;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.support.PowerOfTwo;
import dev.halfulp.internal.math.support.Tables;
import dev.halfulp.internal.math.tables.ErfConstants;
import dev.halfulp.internal.math.tables.ExpConstants;

/**
 * The error function. Zeros keep their sign, and the infinities give 1 and -1.
 *
 * <p>In f32 it is {@link Piecewise}, and on the slow path one polynomial in x^2 covers all that does not round to 1. In f64 it
 * is Taylor's series below 1, and above that 1 - e^(-x^2) times a polynomial in (x - p) / (x + p).
 */
public final class Erf implements Forms {
    /** Past this even the f64 result is 1. */
    private static final double REACH = 6;

    @Override
    public Node exact(Node x, Node y) {
        var pieces = new Piecewise(
                Tables.ofRows("erf", Type.F32, Piecewise.COLUMNS, ErfConstants.PIECES),
                ErfConstants.ROW_OFFSET,
                ErfConstants.ROW_SHIFT,
                ErfConstants.SLOPE_EXCESS);
        Node wide = x.convert(Type.F64);
        Node approximation =
                wide.mul(Polynomials.evenAndOdd(wide.fma(wide, wide.like(-ErfConstants.CENTRE)), ErfConstants.WHOLE));
        // Large arguments are common, as in GELU, so they take no branch. Tiny ones and NaN fail the rounding test.
        Node size = Floats.atMost(Floats.sizeAtLeast(x, ErfConstants.HARD_CASE), ErfConstants.SATURATION);
        return pieces.at(size)
                .bracket(0x1.8p-12)
                .orElse(
                        result -> Floats.withSignOf(result, x),
                        Floats.isOutside(x, ErfConstants.HARD_CASE, ErfConstants.SATURATION),
                        Floats.unlessNaN(x, wide.mul(ErfConstants.TAYLOR[0]).convert(Type.F32)),
                        round(approximation, x, x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        Node ofTiny = x.mul(ErfConstants.TAYLOR[0]);
        Node result = x.abs().isLess(0x1p-900).select(ofTiny, of(x).rounded());
        return Floats.saturated(x, REACH, -1, 1, result);
    }

    /** Taylor's series at the nearest eighth. It has few constants, which a GPU's compiler would hold in registers. */
    @Override
    public DoubleDouble precise(Node x, Node y) {
        Table table = Table.of(
                "erf_precise",
                Type.F64,
                DoubleDouble.parts(ErfConstants.EIGHTHS, 0),
                DoubleDouble.parts(ErfConstants.EIGHTHS, 1),
                DoubleDouble.parts(ErfConstants.SLOPES, 0),
                DoubleDouble.parts(ErfConstants.SLOPES, 1));
        NearestInteger eighths = NearestInteger.of(x.abs(), 8);
        Node row = eighths.lowBits().convert(Type.I32);
        Node h = eighths.value().fma(-0.125, x.abs());
        // Over the linear term, the next is -ch for the centre c, and the others follow from f'' = -2x f'.
        Node second = eighths.value().mul(-0.125).mul(h);
        Node square = h.mul(h);
        Node before = x.like(1);
        Node term = second;
        Node higher = x.like(0);
        for (int n = 1; n < 13; n++) {
            Node next = second.mul(term).fma(2.0 / (n + 2), square.mul(before).mul(-2.0 * n / ((n + 1) * (n + 2))));
            before = term;
            term = next;
            higher = higher.add(term);
        }
        return DoubleDouble.lookup(table, row, 2)
                .mul(h)
                .mul(DoubleDouble.orderedSum(x.like(1), second).add(higher))
                .add(DoubleDouble.lookup(table, row, 0))
                .scale(Floats.withSignOf(x.like(1), x));
    }

    private static DoubleDouble of(Node x) {
        DoubleDouble square = DoubleDouble.product(x, x);
        DoubleDouble near = square.polynomial(ErfConstants.TAYLOR, ErfConstants.TAYLOR.length / 2, 2)
                .mul(x);
        DoubleDouble u = DoubleDouble.sum(x.abs(), x.like(-ErfConstants.POLE))
                .div(DoubleDouble.sum(x.abs(), x.like(ErfConstants.POLE)));
        DoubleDouble gaussian = PowerOfTwo.of(
                        square.mul(DoubleDouble.constant(ExpConstants.LOG2_E, 0).scale(x.like(-1))),
                        PowerOfTwo.Depth.DOUBLE)
                .toDoubleDouble();
        DoubleDouble far = gaussian.mul(u.polynomial(ErfConstants.TAIL, ErfConstants.TAIL.length / 2, 1))
                .add(-1);
        return DoubleDouble.select(
                x.abs().isLess(1),
                near,
                far.scale(Floats.withSignOf(x.like(1), x).neg()));
    }
}
