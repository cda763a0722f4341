package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.tables.CircleConstants;

/**
 * The angle of the point (x, y), with y first and the special values of C99. In f32 it is tested, not proven: the precise
 * form is good to 2^-98.
 *
 * <p>Symmetry leaves the arctangent of a / b, with a the smaller magnitude. That is the one of a known c, plus that of
 * (a - cb) / (b + ca). The approximation takes 0 or 1 for c, and the double-double forms the nearest eighth.
 */
public final class Atan2 implements Forms {
    private static final Table EIGHTHS = Table.of(
            "atan",
            Type.F64,
            DoubleDouble.parts(CircleConstants.EIGHTHS, 0),
            DoubleDouble.parts(CircleConstants.EIGHTHS, 1));

    @Override
    public Node exact(Node y, Node x) {
        Node inQuadrant = approximate(Floats.magnitudeBits(y), Floats.magnitudeBits(x));
        Node angle = x.bits().isLess(0).select(inQuadrant.like(Math.PI).sub(inQuadrant), inQuadrant);
        return finish(y, x, round(angle, y, x));
    }

    /** In plain f64, from the bits of two positive floats. */
    static Node approximate(Node ySize, Node xSize) {
        Node a = ySize.apply(Op.MIN, xSize).bitcast(Type.F32).convert(Type.F64);
        Node b = ySize.max(xSize).bitcast(Type.F32).convert(Type.F64);
        Node c = b.mul(Math.sqrt(2) - 1).isLess(a).select(a.like(1), a.like(0));
        Node t = c.neg().fma(b, a).div(c.fma(a, b));
        Node inOctant = t.fma(Polynomials.evenAndOdd(t.mul(t), CircleConstants.ARCTANGENT), c.mul(Math.PI / 4));
        return xSize.isLess(ySize).select(a.like(Math.PI / 2).sub(inOctant), inOctant);
    }

    @Override
    public Node inDouble(Node y, Node x) {
        // Scaled, so that no sum overflows and no remainder underflows.
        Node scale = y.abs().isLess(0x1p500).and(x.abs().isLess(0x1p500)).select(x.like(0x1p300), x.like(0x1p-100));
        return finish(y, x, angle(y.mul(scale), x.mul(scale), 8, 1).rounded());
    }

    /** Of |y|. */
    @Override
    public DoubleDouble precise(Node y, Node x) {
        return angle(y, x, 13, 6);
    }

    private static DoubleDouble angle(Node y, Node x, int terms, int pairedTerms) {
        Node steep = x.abs().isLess(y.abs());
        Node a = steep.select(x.abs(), y.abs());
        Node b = steep.select(y.abs(), x.abs());
        NearestInteger row = NearestInteger.of(Floats.clamp(a.div(b), 0, 0.875), 8);
        Node c = row.value().mul(0.125);
        DoubleDouble t = DoubleDouble.product(c.neg(), b)
                .add(a)
                .div(DoubleDouble.product(c, a).add(b));
        Node index = row.lowBits().convert(Type.I32);
        DoubleDouble inOctant = DoubleDouble.lookup(EIGHTHS, index, 0)
                .add(t.mul(t.mul(t).polynomial(CircleConstants.ARCTANGENT_TAYLOR, terms, pairedTerms)));
        Node left = x.bits().isLess(0);
        Node quarterTurns = steep.select(x.like(1), left.select(x.like(2), x.like(0)));
        Node sense = left.select(x.like(-1), x.like(1));
        return DoubleDouble.constant(CircleConstants.HALF_PI, 0)
                .scale(quarterTurns)
                .add(inOctant.scale(steep.select(sense.neg(), sense)));
    }

    /** Where a side is infinite or both are zero, the angle is a multiple of pi / 4. */
    private static Node finish(Node y, Node x, Node magnitude) {
        Node left = x.bits().isLess(0);
        Node diagonal = left.select(x.like(3 * Math.PI / 4), x.like(Math.PI / 4));
        Node upright = Floats.isNotFinite(x).select(diagonal, x.like(Math.PI / 2));
        Node limit = Floats.isNotFinite(y).select(upright, left.select(x.like(Math.PI), x.like(0)));
        Node special = Floats.unlessNaN(x, Floats.unlessNaN(y, Floats.withSignOf(limit, y)));
        Node larger = Floats.magnitudeBits(y).max(Floats.magnitudeBits(x)).bitcast(x.type());
        return LogArgument.isNotPositiveAndFinite(larger)
                .rare(Node.Rarity.SPECIAL_INPUT, special, Floats.withSignOf(magnitude, y));
    }
}
