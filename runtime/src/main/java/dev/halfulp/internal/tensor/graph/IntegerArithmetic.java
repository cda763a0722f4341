package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import java.util.List;

/** The operations on integers that vector instruction sets lack, written in those that they have. */
final class IntegerArithmetic {
    /** Adding this to an integer below 2^51 leaves it, in two's complement, in the low bits of the sum. */
    private static final double SHIFTER = 0x1.8p52;

    private IntegerArithmetic() {}

    /** An integer rounds once to a float. A float truncates and saturates, and NaN becomes the least integer. */
    static Node convert(Node value, Type target) {
        Type type = value.type();
        if (type.isFloat() == target.isFloat()) {
            return value.convert(target);
        } else if (type.isFloat()) {
            return truncated(value.convert(Type.F64), target);
        } else if (type == Type.I32) {
            // An integer that f32 cannot hold is far beyond the largest half.
            return value.convert(target.arithmetic()).convert(target);
        }
        return toDouble(target == Type.F64 ? value : roundedToOdd(value)).convert(target);
    }

    /** Both halves are exact in f64, so the fma rounds once. */
    private static Node toDouble(Node x) {
        Node high = x.shiftRight(Integer.SIZE).convert(Type.I32).convert(Type.F64);
        Node low = x.convert(Type.I32).add(Integer.MIN_VALUE).convert(Type.F64).add(0x1p31);
        return high.fma(0x1p32, low);
    }

    /** Leaves at most 53 bits. Rounding to odd keeps the fact that some were lost, so a later rounding sees no false tie. */
    private static Node roundedToOdd(Node x) {
        Node fits = x.add(1L << 53).shiftRightUnsigned(54).isEqual(0);
        return fits.select(x, x.or(x.and(0x7ff).add(0x7ff)).and(~0x7ffL));
    }

    private static Node truncated(Node x, Type target) {
        long least = target == Type.I32 ? Integer.MIN_VALUE : Long.MIN_VALUE;
        Node whole = call(MathFunction.TRUNC, x);
        Node inRange;
        if (target == Type.I32) {
            inRange = lowBits(whole).convert(Type.I32);
        } else {
            Node high = call(MathFunction.FLOOR, whole.mul(0x1p-32));
            inRange = lowBits(high)
                    .shiftLeft(Integer.SIZE)
                    .or(lowBits(high.fma(-0x1p32, whole)).and(0xffffffffL));
        }
        Node saturated = x.isLess(-(double) least).select(inRange, inRange.like(~least));
        return x.isGreater((double) least).select(saturated, inRange.like(least));
    }

    private static Node lowBits(Node whole) {
        return whole.add(SHIFTER).bits();
    }

    private static Node call(MathFunction function, Node x) {
        return function.call(List.of(x), Form.EXACT);
    }

    /** The quotient of i32s is exact enough in f64. That of i64s is estimated there twice, and is then off by at most 1. */
    static Node quotient(Node a, Node b) {
        if (a.type() == Type.I32) {
            return lowBits(call(MathFunction.TRUNC, a.convert(Type.F64).div(b.convert(Type.F64))))
                    .convert(Type.I32);
        }
        Node divisor = toDouble(b);
        Node coarse = truncated(toDouble(a).div(divisor), Type.I64);
        Node estimate = coarse.add(truncated(toDouble(a.sub(coarse.mul(b))).div(divisor), Type.I64));
        Node remainder = a.sub(estimate.mul(b));
        Node sign = a.xor(b).shiftRight(Long.SIZE - 1).or(a.like(1));
        Node isTooFar = remainder.xor(a).isLess(0).and(remainder.differs(a.like(0)));
        Node isTooNear = negativeMagnitude(remainder).isAtMost(negativeMagnitude(b));
        return isTooFar.select(estimate.sub(sign), isTooNear.select(estimate.add(sign), estimate));
    }

    /** Unlike the magnitude, this cannot overflow. */
    private static Node negativeMagnitude(Node x) {
        return x.isLess(0).select(x, x.like(0).sub(x));
    }

    /** By repeated squaring. A negative exponent truncates towards zero. */
    static Node power(Node base, Node exponent) {
        Node result = base.like(1);
        Node square = base;
        for (int bit = 0; bit < Long.SIZE - 1; bit++) {
            result = exponent.and(1L << bit).isEqual(0).select(result, result.mul(square));
            square = square.mul(square);
        }
        Node isUnit = base.isEqual(1).or(base.isEqual(-1));
        return exponent.isLess(0).select(isUnit.select(result, base.like(0)), result);
    }
}
