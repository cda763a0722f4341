package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.support.Roots;

/**
 * The cube root: an approximation from {@link Roots}, and steps of Newton's method, the last with an exact residual. Zeros and
 * infinities give themselves.
 */
public final class Cbrt implements Forms {
    private static final double F32_ERROR = 0x1p-38;

    /** Below this the residual could be subnormal in f32. */
    private static final double F32_LEAST = 0x1p-80;

    @Override
    public Node exact(Node x, Node y) {
        Node size = Floats.sizeAtLeast(x, F32_LEAST);
        Node inverse = Roots.inverseCube(size);
        Node inverseSquare = inverse.mul(inverse);
        Node root = size.mul(inverseSquare);
        Node slow = precise(x.convert(Type.F64), y).rounded().convert(Type.F32);
        return Bracket.relative(root, excess(root, size).mul(inverseSquare.mul(-1.0 / 3)), F32_ERROR)
                .orElse(
                        value -> Floats.withSignOf(value, x),
                        Floats.isOutside(x, F32_LEAST, Float.MAX_VALUE),
                        isZeroOrNotFinite(x),
                        Floats.unlessNaN(x, x),
                        Node.Rarity.SPECIAL_INPUT,
                        Floats.withSignOf(slow, x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return isZeroOrNotFinite(x)
                .select(Floats.unlessNaN(x, x), Floats.withSignOf(precise(x, y).rounded(), x));
    }

    /** Of |x|, for any finite x but zero, to 2^-78. */
    @Override
    public DoubleDouble precise(Node x, Node y) {
        // x = 8^k * reduced, with the latter from 1/2 to 4.
        var argument = new LogArgument(Floats.size(x), Double.doubleToRawLongBits(1));
        Node e = argument.doubleExponent();
        NearestInteger k = NearestInteger.of(e, 1.0 / 3);
        Node reduced = argument.mantissa()
                .mul(NearestInteger.of(k.value().fma(-3, e), 1).power());

        Node inverse = Roots.inverseCube(reduced.convert(Type.F32)).convert(Type.F64);
        Node inverseSquare = inverse.mul(inverse);
        Node first = reduced.mul(inverseSquare);
        Node root = first.mul(first).fma(first, reduced.neg()).fma(inverseSquare.mul(-1.0 / 3), first);
        return new DoubleDouble(root, excess(root, reduced).div(root.mul(root).mul(-3))).scale(k.power());
    }

    /** root^3 - x. */
    private static Node excess(Node root, Node x) {
        DoubleDouble square = DoubleDouble.product(root, root);
        return square.low().fma(root, square.high().fma(root, x.neg()));
    }

    private static Node isZeroOrNotFinite(Node x) {
        return LogArgument.isNotPositiveAndFinite(Floats.size(x));
    }
}
