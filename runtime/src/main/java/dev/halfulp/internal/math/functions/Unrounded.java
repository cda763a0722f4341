package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;

/** The functions whose results need no rounding in any type. They follow {@link Math}, and zeros keep their sign. */
public enum Unrounded implements Forms {
    FLOOR,
    CEIL,
    TRUNC,
    /** Ties go to the even integer. */
    RINT,
    SIGN,
    /** A NaN counts as positive, since devices differ in the sign of one that they compute. */
    COPYSIGN;

    @Override
    public Node exact(Node x, Node y) {
        Node size = Floats.size(x);
        // A sum with this number has no bits for a fraction, and nor has anything larger.
        double whole = Math.scalb(1.0, Floats.fractionBits(x));
        Node nearest = size.isLess(whole).select(size.add(whole).sub(whole), size);
        Node signed = Floats.withSignOf(nearest, x);
        Node result = switch (this) {
            case FLOOR -> x.isLess(signed).select(signed.sub(1), signed);
            case CEIL -> Floats.withSignOf(signed.isLess(x).select(signed.add(1), signed), x);
            case TRUNC -> Floats.withSignOf(size.isLess(nearest).select(nearest.sub(1), nearest), x);
            case RINT -> signed;
            case SIGN -> x.isEqual(0).select(x, Floats.withSignOf(x.like(1), x));
            case COPYSIGN -> Floats.withSignOf(size, Floats.unlessNaN(y, y));
        };
        return Floats.unlessNaN(x, result);
    }

    @Override
    public Node forHalves(Node x, Node y) {
        return exact(x, y);
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return exact(x, y);
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return DoubleDouble.of(exact(x, y));
    }
}
