package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.Piecewise;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.support.Tables;
import dev.halfulp.internal.math.tables.ArcConstants;
import dev.halfulp.internal.math.tables.CircleConstants;

/**
 * The arcsine or the arccosine. Magnitudes over 1 give NaN, and the arcsine's zeros keep their sign.
 *
 * <p>Either is a multiple of pi / 2 plus a multiple of asin(s), where s is at most 1/2: it is |x| itself, or for a larger |x| it is
 * sqrt((1 - |x|) / 2). In f32 asin(s) is {@link Piecewise}, and otherwise it is s times a polynomial in s^2.
 */
public record AsinAcos(boolean cosine) implements Forms {
    /** Up to this the f32 arcsine is the argument, and the arccosine the float nearest pi / 2. */
    private static final double TINY = 0x1p-30;

    private static final double PART_OF_VALUE = 0x1p-11;

    /** The result is quarters * pi / 2 + factor * asin(s). The arcsine's is that of |x|. */
    private record Reduced(Node steep, Node halfGap, Node quarters, Node factor) {}

    private Reduced reduce(Node x, Node size) {
        Node steep = x.like(0.5).isAtMost(size);
        Node halfGap = size.fma(-0.5, x.like(0.5));
        if (!cosine) {
            return new Reduced(steep, halfGap, steep.select(x.like(1), x.like(0)), steep.select(x.like(-2), x.like(1)));
        }
        Node sign = Floats.withSignOf(x.like(1), x);
        return new Reduced(
                steep,
                halfGap,
                steep.select(x.like(1).sub(sign), x.like(1)),
                sign.mul(steep.select(x.like(2), x.like(-1))));
    }

    @Override
    public Node exact(Node x, Node y) {
        var pieces = new Piecewise(
                Tables.ofRows("asin", Type.F32, Piecewise.COLUMNS, ArcConstants.PIECES),
                ArcConstants.ROW_OFFSET,
                ArcConstants.ROW_SHIFT,
                ArcConstants.SLOPE_EXCESS);
        Node size = Floats.sizeAtLeast(x, TINY);
        Reduced reduced = reduce(x, size);
        DoubleDouble root = DoubleDouble.of(reduced.halfGap).sqrt();
        Piecewise.Value value = pieces.atMost(reduced.steep.select(root.high(), size), 0.5);
        Node ofLow = reduced.steep.select(root.low(), x.like(0)).fma(value.slope(), value.tail());
        DoubleDouble sum =
                DoubleDouble.fma(reduced.factor, value.head(), reduced.quarters.mul(ArcConstants.HALF_PI[0]));
        Node tail = reduced.factor.fma(ofLow, reduced.quarters.fma(ArcConstants.HALF_PI[1], sum.low()));

        Node special = cosine ? Floats.isBeyond(x, Math.nextDown(1f)) : Floats.isOutside(x, TINY, Math.nextDown(1f));
        // Where asin(s) is tiny, the error of pi / 2 outweighs its own.
        Node scale = cosine ? value.negatedScale(PART_OF_VALUE).sub(0x1p-23) : value.negatedScale(PART_OF_VALUE);
        return Bracket.of(sum.high(), tail, scale, 2 * Piecewise.ERROR)
                .orElse(
                        result -> signed(result, x),
                        special,
                        special,
                        ofSpecial(x),
                        signed(round(approximate(x.convert(Type.F64)), x, x), x));
    }

    private Node approximate(Node x) {
        Reduced reduced = reduce(x, x.abs());
        Node s = reduced.steep.select(reduced.halfGap.apply(Op.SQRT), x.abs());
        Node square = reduced.steep.select(reduced.halfGap, x.mul(x));
        return s.mul(reduced.factor)
                .fma(Polynomials.evenAndOdd(square, ArcConstants.ARCSINE), reduced.quarters.mul(Math.PI / 2));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        Node special = Floats.isOutside(x, cosine ? 0 : Asinh.LINEAR, Math.nextDown(1.0));
        return special.select(ofSpecial(x), signed(of(x, 2).rounded(), x));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return of(x, 4);
    }

    private DoubleDouble of(Node x, int pairedTerms) {
        Reduced reduced = reduce(x, x.abs());
        DoubleDouble halfGap = DoubleDouble.of(reduced.halfGap);
        DoubleDouble s = DoubleDouble.select(reduced.steep, halfGap.sqrt(), DoubleDouble.of(x.abs()));
        DoubleDouble square = DoubleDouble.select(reduced.steep, halfGap, DoubleDouble.product(x, x));
        return s.mul(square.polynomial(
                        ArcConstants.PRECISE_ARCSINE, ArcConstants.PRECISE_ARCSINE.length / 2, pairedTerms))
                .scale(reduced.factor)
                .add(DoubleDouble.constant(CircleConstants.HALF_PI, 0).scale(reduced.quarters));
    }

    private Node signed(Node result, Node x) {
        return cosine ? result : Floats.withSignOf(result, x);
    }

    /** For magnitudes from 1 on, and for the arcsine of tiny ones. */
    private Node ofSpecial(Node x) {
        Node ofArcsine = x.abs().isEqual(1).select(Floats.withSignOf(x.like(Math.PI / 2), x), x);
        return Floats.nanIf(Floats.isBeyond(x, 1), cosine ? x.isLess(0).select(x.like(Math.PI), x.like(0)) : ofArcsine);
    }
}
