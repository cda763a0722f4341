package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The ways in which a function is computed. Those of one argument ignore any second.
 *
 * <p>An exact f32 form has up to three levels. The first, where there is one, estimates the result in f32 as a
 * {@link Bracket}. The second approximates it in f64, to about 2^-41, and keeps it if it rounds the same way when moved up and
 * down by its error. For the rest, about one input in 20,000, the precise form is called.
 */
public interface Forms {
    /** What covers the error of those approximations. The sweep of all inputs shows that it does. */
    double ERROR = 0x1p-40;

    /** Correctly rounded in f32. */
    Node exact(Node first, Node second);

    /** An f32 that narrows to the correctly rounded f16. */
    default Node forHalves(Node first, Node second) {
        return HalfFunctions.readyToNarrow(this, first, second);
    }

    /** Under 1 ulp in f32, if there is such a form that is faster on every device. */
    default Optional<Node> fast(Node x) {
        return Optional.empty();
    }

    /** Under 1 ulp in f64. Only a function that has no {@link #exactInDouble} form needs another. */
    default Node inDouble(Node first, Node second) {
        return exactInDouble().orElseThrow().of(first);
    }

    /** Under 1 ulp in f64, if there is such a form that is faster than the correctly rounded one. */
    default Optional<Node> fastInDouble(Node x) {
        return Optional.empty();
    }

    /** Correctly rounded in f64, if there is such a form. */
    default Optional<ExactDouble> exactInDouble() {
        return Optional.empty();
    }

    /** For f32 arguments as f64, whose result is finite and not zero: a value good enough to round to f32 or f16. */
    DoubleDouble precise(Node first, Node second);

    /** That value as one f64. It is a call, so that a back end can keep so much rare code out of its loop. */
    default Node callPrecise(Node first, Node second) {
        return Routine.of(
                        Type.F64,
                        2,
                        wide -> precise(wide.getFirst(), wide.getLast()).roundedToOdd())
                .call(first.convert(Type.F64), second.convert(Type.F64));
    }

    /** Rounds an approximation to f32. */
    default Node round(Node approximation, Node first, Node second) {
        return round(approximation, first, second, UnaryOperator.identity());
    }

    /** The same, where there is more than the rounding test to say that it is in doubt. */
    default Node round(Node approximation, Node first, Node second, UnaryOperator<Node> inDoubt) {
        Node smaller = approximation.mul(1 - ERROR).convert(Type.F32);
        Node larger = approximation.mul(1 + ERROR).convert(Type.F32);
        return inDoubt.apply(smaller.bits().isLess(larger.bits()))
                .rare(Node.Rarity.HARD_TO_ROUND, callPrecise(first, second).convert(Type.F32), smaller);
    }
}
