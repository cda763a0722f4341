package dev.halfulp.internal.math.functions;

import static dev.halfulp.internal.ir.Node.Rarity.SPECIAL_INPUT;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.FineExp;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.PowerOfTwo;
import dev.halfulp.internal.math.tables.ExpConstants;
import java.util.Optional;

/**
 * 1 / (1 + e^-x). The infinities give 0 and 1.
 *
 * <p>The exact f32 form takes a {@link FineExp}, and divides by Newton's method. The fast form takes a {@link FastExp}, and
 * corrects the quotient by its remainder. The others take a {@link PowerOfTwo}.
 */
public final class Sigmoid implements Forms {
    private static final double REACH = 128;

    /** The relative error of the exact form's estimate. */
    private static final double F32_ERROR = 0x1.4p-35;

    /**
     * Taking a float's bits from those of a constant c gives a line through its reciprocal in each binade. The product of the
     * two then lies from c / 2 to (1 + c)^2 / 8, which is within 5.1% of 1 for c = 2 sqrt(6) - 3.
     */
    private static final int NEGATED_RECIPROCAL =
            Float.floatToRawIntBits((float) (3 - 2 * Math.sqrt(6)) / 2) + Float.floatToRawIntBits(1f);

    @Override
    public Node exact(Node x, Node y) {
        FineExp power = FineExp.of(x.like(Exp.NUDGE).sub(x));
        DoubleDouble sum = power.plus(DoubleDouble.onePlus(power.t()));
        // The reciprocal is negated, so that fmas give its shortfall e. The true one is 1 + e + e^2 + ... times as
        // large.
        Node rounded = sum.rounded();
        Node guess = rounded.bits().like(NEGATED_RECIPROCAL).sub(rounded.bits()).bitcast(Type.F32);
        Node first = guess.fma(rounded, x.like(1));
        Node negated = guess.fma(first.fma(first, first), guess);
        Node e = negated.fma(sum.low(), negated.fma(sum.high(), x.like(1)));
        Node excess = e.fma(e, e);
        var bracket =
                new Bracket(negated.fma(excess.sub(F32_ERROR), negated), negated.fma(excess.add(F32_ERROR), negated));

        Node denominator = PowerOfTwo.approximate(x.convert(Type.F64), -ExpConstants.LOG2_E[0], 1);
        return bracket.orElse(
                Node::neg,
                Floats.isBeyond(x, FineExp.REACH),
                Floats.isBeyond(x, REACH).or(x.isGreater(FineExp.REACH)),
                Floats.limit(x, 0, 1),
                round(denominator.like(1).div(denominator), x, x));
    }

    @Override
    public Optional<Node> fast(Node x) {
        FastExp power = FastExp.of(Exp.notTiny(x).neg());
        // Where e^-x would overflow it is scaled down, which leaves the 1 too small to count, and the result likewise.
        Node special = Floats.isBeyond(x, 87);
        Node whole = power.k().power();
        Node scale = special.rare(SPECIAL_INPUT, whole.bits().sub(64 << 23).bitcast(Type.F32), whole);
        Node excess = power.excess();
        Node base = scale.add(1);
        Node sum = scale.fma(excess, base);
        Node lost = scale.fma(excess, base.sub(sum)).add(scale.sub(base).add(1));

        Node quotient = x.like(1).div(sum);
        Node negated = quotient.neg();
        Node result = quotient.fma(negated.fma(lost, negated.fma(sum, x.like(1))), quotient);
        Node small = x.isLess(-REACH).select(x.like(0), result.mul(0x1p-64));
        return Optional.of(special.rare(
                SPECIAL_INPUT, Floats.unlessNaN(x, x.isLess(0).select(small, x.like(1))), result));
    }

    /** With e = e^-|x| it is 1 / (1 + e) or e / (1 + e). The latter is scaled last, since it may be subnormal. */
    @Override
    public Node inDouble(Node x, Node y) {
        PowerOfTwo power = PowerOfTwo.natural(x.abs().neg(), PowerOfTwo.Depth.DOUBLE);
        Node negative = x.isLess(0);
        DoubleDouble denominator =
                power.significand().scale(power.k().scale(x.like(1))).add(1);
        Node quotient = DoubleDouble.select(negative, power.significand(), DoubleDouble.of(x.like(1)))
                .div(denominator)
                .rounded();
        return Floats.unlessNaN(x, negative.select(power.k().scale(quotient), quotient));
    }

    /** Near 0, 1/2 + x/4 is often a midpoint, and only a form in which the 1/2 stands apart keeps what decides. */
    @Override
    public DoubleDouble precise(Node x, Node y) {
        PowerOfTwo power = PowerOfTwo.natural(x, PowerOfTwo.Depth.PRECISE);
        DoubleDouble minusOne = power.minusOne();
        Node near = x.abs().isLess(1);
        DoubleDouble quotient = DoubleDouble.select(near, minusOne.scale(x.like(0.5)), power.toDoubleDouble())
                .div(minusOne.add(2));
        return quotient.add(near.select(x.like(0.5), x.like(0)));
    }
}
