package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.HalfTurns;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.tables.CircleConstants;
import java.util.function.UnaryOperator;

/**
 * The tangent, for arguments of any size. Zeros keep their sign, and the infinities give NaN.
 *
 * <p>In f32, {@link Steps} gives x = a + s, and with t = tan(s) the result is (sin(a) + t cos(a)) / (cos(a) - t sin(a)). The other
 * forms divide a sine by a cosine, as {@link SinCos} computes them.
 */
public final class Tan implements Forms {
    /** The error of t in f32 is this share of its small terms. A part of the value stands for the other errors. */
    private static final double TAIL_ERROR = 0x1p-21;

    private static final double PART_OF_VALUE = 0x1p-19;

    @Override
    public Node exact(Node x, Node y) {
        Steps angle = Steps.of(x, 0);
        Node s = angle.r().add(angle.small());
        Node square = s.mul(s);
        Node higher = square.mul(s).mul(Polynomials.horner(square, CircleConstants.STEP_TANGENT));
        var t = new DoubleDouble(angle.r(), higher.add(angle.small()));
        DoubleDouble sine = angle.sine();
        DoubleDouble cosine = angle.cosine();

        // The denominator is negated, so that fmas give the quotient's remainder.
        DoubleDouble numerator = plusProduct(sine, cosine, t, s);
        DoubleDouble denominator =
                plusProduct(new DoubleDouble(cosine.high().neg(), cosine.low().neg()), sine, t, s);
        Node inverse = x.like(-1).div(denominator.rounded());
        Node quotient = numerator.rounded().mul(inverse);
        Node remainder = quotient.fma(denominator.high(), numerator.high())
                .add(quotient.fma(denominator.low(), numerator.low()));
        Node ofAngle = higher.abs().add(angle.small().abs());
        Node scale =
                quotient.fma(quotient, x.like(1)).fma(ofAngle, quotient.abs().mul(PART_OF_VALUE));

        Node approximation = HalfTurns.of(x, 0).sine().div(HalfTurns.of(x, 1).sine());
        Bracket estimate = Bracket.of(quotient, remainder.mul(inverse), scale, TAIL_ERROR);
        return Steps.result(x, true, estimate, UnaryOperator.identity(), round(approximation, x, x));
    }

    /** a + b t, where s is close to t. */
    private static DoubleDouble plusProduct(DoubleDouble a, DoubleDouble b, DoubleDouble t, Node s) {
        DoubleDouble leading = DoubleDouble.fma(b.high(), t.high(), a.high());
        return new DoubleDouble(
                leading.high(), b.high().fma(t.low(), b.low().fma(s, a.low()).add(leading.low())));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return QuarterTurns.inDouble(
                this, x, x, QuarterTurns.ofModerate(x).tangent(9, 2).rounded());
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return QuarterTurns.ofAny(x).tangent(11, 4);
    }
}
