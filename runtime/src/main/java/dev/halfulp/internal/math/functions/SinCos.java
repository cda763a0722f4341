package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.HalfTurns;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.tables.CircleConstants;
import java.util.Optional;

/**
 * The sine, or with a quarter turn added the cosine, for arguments of any size. The infinities give NaN.
 *
 * <p>In f32, {@link Steps} gives x = a + s, and the result is sin(a) cos(s) + cos(a) sin(s). The slow path, which large arguments
 * take too, is one odd polynomial in the fraction of {@link HalfTurns}. The exact f64 form is a {@link DoubleSinCos}, and the
 * precise one goes by {@link QuarterTurns}.
 */
public record SinCos(int quarterTurns) implements Forms {
    /** The error in f32 is this share of the terms above the linear one, of the angle's small term, and of a part of the value. */
    private static final double TAIL_ERROR = 0x1.4p-22;

    private static final double PART_OF_VALUE = 0x1p-20;

    @Override
    public Node exact(Node x, Node y) {
        Steps angle = Steps.of(x, quarterTurns);
        DoubleDouble sine = angle.sine();
        DoubleDouble cosine = angle.cosine();
        Node s = angle.r().add(angle.small());
        Node square = s.mul(s);
        DoubleDouble tangent = DoubleDouble.fma(cosine.high(), angle.r(), sine.high());
        Node linear = cosine.high()
                .fma(angle.small(), cosine.low().fma(s, sine.low()))
                .add(tangent.low());
        Node curvature = sine.high()
                .fma(
                        Polynomials.horner(square, CircleConstants.STEP_COSINE),
                        cosine.high().mul(s).mul(Polynomials.horner(square, CircleConstants.STEP_SINE)));
        Node scale = square.fma(
                curvature.abs(),
                tangent.high().abs().fma(PART_OF_VALUE, angle.small().abs()));

        Bracket estimate = Bracket.of(tangent.high(), square.fma(curvature, linear), scale, TAIL_ERROR);
        return Steps.result(
                x,
                quarterTurns == 0,
                estimate,
                angle::signed,
                round(HalfTurns.of(x, quarterTurns).sine(), x, x));
    }

    @Override
    public Optional<ExactDouble> exactInDouble() {
        return Optional.of(new DoubleSinCos(quarterTurns));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return QuarterTurns.ofAny(x).sine(quarterTurns, 11, 4);
    }
}
