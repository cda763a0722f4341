package dev.halfulp.internal.math;

import static dev.halfulp.internal.ir.Type.F32;
import static dev.halfulp.internal.ir.Type.F64;

import dev.halfulp.internal.ir.Node;
import java.util.function.UnaryOperator;

/** Correctly rounded f16 functions, made from their wider forms. */
final class HalfFunctions {
    private HalfFunctions() {}

    /**
     * Narrows the correctly rounded f32 result. That goes wrong only where the f32 lies halfway between two halves; the
     * f64 form then says to which side the true value is. Results must not be subnormal in f16.
     */
    static Node readyToNarrow(Node argument, UnaryOperator<Node> exact, UnaryOperator<Node> wide) {

        Node result = exact.apply(argument);
        Node halfway = result.bits().and(0x1fff).isEqual(0x1000);
        Node isLarger = result.convert(F64)
                .abs()
                .isLess(wide.apply(argument.convert(F64)).abs());
        Node nudged =
                isLarger.select(result.bits().add(1), result.bits().sub(1)).bitcast(F32);
        return halfway.rare(Node.Rarity.HARD_TO_ROUND, nudged, result);
    }
}
