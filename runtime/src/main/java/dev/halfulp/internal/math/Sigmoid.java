package dev.halfulp.internal.math;

import static dev.halfulp.internal.ir.Node.Rarity.SPECIAL_INPUT;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import java.util.Optional;

/**
 * 1 / (1 + e^-x), from a {@link PowerOfTwo}. The infinities give 0 and 1. The fast form stays in f32: it takes a
 * {@link FastExp}, and corrects the quotient by its remainder.
 */
final class Sigmoid implements Forms {
    private static final double REACH = 128;

    @Override
    public Node exact(Node x, Node y) {
        Node denominator = PowerOfTwo.approximate(x.convert(Type.F64), -ExpConstants.LOG2_E[0], 1);
        return Floats.saturated(x, REACH, 0, 1, round(denominator.like(1).div(denominator), x, x));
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
        Wide denominator = power.significand().scale(power.k().scale(x.like(1))).add(1);
        Node quotient = Wide.select(negative, power.significand(), Wide.of(x.like(1)))
                .div(denominator)
                .rounded();
        return Floats.unlessNaN(x, negative.select(power.k().scale(quotient), quotient));
    }

    /** Near 0, 1/2 + x/4 is often a midpoint, and only a form in which the 1/2 stands apart keeps what decides. */
    @Override
    public Wide precise(Node x, Node y) {
        PowerOfTwo power = PowerOfTwo.natural(x, PowerOfTwo.Depth.PRECISE);
        Wide minusOne = power.minusOne();
        Node near = x.abs().isLess(1);
        Wide quotient =
                Wide.select(near, minusOne.scale(x.like(0.5)), power.toWide()).div(minusOne.add(2));
        return quotient.add(near.select(x.like(0.5), x.like(0)));
    }
}
