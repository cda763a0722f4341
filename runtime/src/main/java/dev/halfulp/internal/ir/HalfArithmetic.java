package dev.halfulp.internal.ir;

import static dev.halfulp.internal.ir.Type.F16;
import static dev.halfulp.internal.ir.Type.F32;

import java.util.List;

/**
 * Rewrites f16 arithmetic as f32 arithmetic, leaving only conversions and bit casts of f16. With 24 bits against 11,
 * rounding twice is harmless for every operation but fma.
 */
public final class HalfArithmetic {
    private HalfArithmetic() {}

    /** A rule for {@link Graphs#rewrite}. */
    public static Node lower(Node node) {
        if (!(node instanceof Node.Apply(Op op, Type type, List<Node> operands))) {
            return node;
        }
        Node last = operands.getLast();
        if (op == Op.CONVERT && type == F16 && last.type() == Type.F64) {
            return narrowedToOdd(last).convert(F16);
        } else if (op == Op.CONVERT && type == Type.F64 && last.type() == F16) {
            return last.convert(F32).convert(type);
        } else if (last.type() != F16 || op == Op.CONVERT || op == Op.BITCAST) {
            return node;
        } else if (op == Op.SELECT) {
            return operands.get(0)
                    .select(operands.get(1).convert(F32), last.convert(F32))
                    .convert(F16);
        }
        List<Node> wide = operands.stream().map(operand -> operand.convert(F32)).toList();
        if (op == Op.FMA) {
            return sumRoundedToOdd(wide.get(0).mul(wide.get(1)), wide.get(2)).convert(F16);
        }
        return new Node.Apply(op, type == F16 ? F32 : type, wide).convert(type);
    }

    /** The product of two halves is exact in f32. Rounding the sum to odd leaves no false tie for the narrowing. */
    private static Node sumRoundedToOdd(Node a, Node b) {
        Node sum = a.add(b);
        Node partOfB = sum.sub(a);
        Node error = a.sub(sum.sub(partOfB)).add(b.sub(partOfB));
        Node minusOneIfRoundedAway = sum.bits().xor(error.bits()).shiftRight(31);
        Node odd = sum.bits().add(minusOneIfRoundedAway).or(minusOneIfRoundedAway.like(1));
        return error.abs().isGreater(0).select(odd.bitcast(F32), sum);
    }

    /** Rounding to odd keeps the fact that bits were lost. What overflows here is an infinite half anyway. */
    private static Node narrowedToOdd(Node wide) {
        Node narrow = wide.convert(F32);
        Node back = narrow.convert(Type.F64).abs();
        Node bits = narrow.bits();
        Node ofSmaller = back.isLess(wide.abs()).select(bits.or(bits.like(1)), bits);
        Node odd = wide.abs().isLess(back).select(bits.sub(1).or(bits.like(1)), ofSmaller);
        return narrow.abs().isLess(Double.POSITIVE_INFINITY).select(odd.bitcast(F32), narrow);
    }
}
