package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.support.Tables;
import dev.halfulp.internal.math.tables.ArcConstants;

/**
 * The arctangent. Zeros keep their sign, and the infinities give pi / 2 and its negative.
 *
 * <p>In f32 the direction (1, |x|) is turned back by a nearby one from a table, which leaves a small slope t, and the table's
 * angle is added to atan(t). The other forms are those of {@link Atan2}.
 */
public final class Atan implements Forms {
    /** Up to this the f32 result is the argument. */
    private static final double LINEAR = 0x1p-13;

    /** Past this it is the float nearest pi / 2. */
    private static final double SATURATION = 0x1p27;

    /** The error in f32 is this share of t^3, and of a part of the value. */
    private static final double TAIL_ERROR = 0x1.8p-23;

    private static final double PART_OF_VALUE = 0x1p-19;

    @Override
    public Node exact(Node x, Node y) {
        Table table = Tables.ofRows("directions", Type.F32, 4, ArcConstants.DIRECTIONS);
        Node size = Floats.sizeAtLeast(x, LINEAR);
        Node row = size.bits()
                .apply(Op.MIN, x.like(ArcConstants.LAST_DIRECTION).bits())
                .bitcast(Type.F32)
                .add(ArcConstants.DIRECTION_OFFSET)
                .bits()
                .shiftRightUnsigned(ArcConstants.DIRECTION_SHIFT);
        Node run = table.lookup(row, 0);
        Node rise = table.lookup(row, 1);

        // The numerator is exact. It is negated, like the inverse, so that fmas give the quotient's remainder.
        Node numerator = size.neg().fma(run, rise);
        DoubleDouble denominator = DoubleDouble.fma(size, rise, run);
        Node inverse = x.like(-1).div(denominator.high());
        Node t = numerator.mul(inverse);
        Node remainder = t.fma(denominator.low(), t.fma(denominator.high(), numerator));
        Node square = t.mul(t);
        Node cube = square.mul(t);
        DoubleDouble sum = DoubleDouble.orderedSum(table.lookup(row, 2), t);
        Node linear = remainder.fma(inverse, sum.low().add(table.lookup(row, 3)));
        Node tail = cube.fma(Polynomials.horner(square, ArcConstants.ARCTANGENT), linear);

        Node saturated = Floats.isBeyond(x, SATURATION);
        return Bracket.of(sum.high(), tail, sum.high().fma(PART_OF_VALUE, cube.abs()), TAIL_ERROR)
                .orElse(
                        value -> Floats.withSignOf(
                                value.bits()
                                        .apply(Op.MIN, Floats.magnitudeBits(x))
                                        .bitcast(Type.F32),
                                x),
                        saturated,
                        saturated,
                        Floats.limit(x, -Math.PI / 2, Math.PI / 2),
                        Floats.withSignOf(
                                round(Atan2.approximate(size.bits(), x.like(1).bits()), x, x), x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return new Atan2().inDouble(x, x.like(1));
    }

    /** Of |x|. */
    @Override
    public DoubleDouble precise(Node x, Node y) {
        return new Atan2().precise(x, x.like(1));
    }
}
