package dev.halfulp.internal.tensor.graph;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.less;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;

/** The operations on UINT64 that differ from those on the INT64 of the same bits, written in those. */
final class Unsigned {
    private static final double TOP_BIT = 0x1p63;

    private Unsigned() {}

    /** The INT64s that have the same order. */
    static Term ordered(Term x) {
        return add(cast(x, DataType.INT64), Term.scalar(DataType.INT64, -TOP_BIT));
    }

    static Term ofOrdered(Term x) {
        return cast(add(x, like(x, -TOP_BIT)), DataType.UINT64);
    }

    /** Null for an operator that does not depend on the sign. */
    static Term apply(Operator operator, Term a, Term b) {
        return switch (operator) {
            case LESS, AT_MOST -> Arithmetic.apply(operator, ordered(a), ordered(b));
            case MIN, MAX -> ofOrdered(Arithmetic.apply(operator, ordered(a), ordered(b)));
            case DIV -> quotient(a, b);
            default -> null;
        };
    }

    /** Twice the quotient of half the dividend is at most 1 too small. A divisor with its top bit set goes into it once at most. */
    private static Term quotient(Term a, Term b) {
        Term divisor = cast(b, DataType.INT64);
        Term ofHalf = where(
                less(divisor, like(divisor, 0)), like(divisor, 0), Arithmetic.apply(Operator.DIV, half(a), divisor));
        Term estimate = cast(add(ofHalf, ofHalf), a.type);
        return add(estimate, cast(Arithmetic.atMost(b, sub(a, mul(estimate, b))), a.type));
    }

    private static Term half(Term x) {
        Term bits = cast(x, DataType.INT64);
        return Arithmetic.apply(
                Operator.AND,
                Arithmetic.apply(Operator.SHIFT_RIGHT, bits, like(bits, 1)),
                like(bits, Double.POSITIVE_INFINITY));
    }

    /** A large value is halved first. That keeps its lowest bit, so the rounding sees no false tie. */
    static Term toFloat(Term x, DataType type) {
        Term bits = cast(x, DataType.INT64);
        Term halved =
                cast(Arithmetic.apply(Operator.OR, half(x), Arithmetic.apply(Operator.AND, bits, like(bits, 1))), type);
        return where(less(bits, like(bits, 0)), add(halved, halved), cast(bits, type));
    }

    static Term ofFloat(Term value) {
        Term x = cast(value, DataType.F64);
        return where(
                Arithmetic.atMost(like(x, TOP_BIT), x),
                ofOrdered(cast(sub(x, like(x, TOP_BIT)), DataType.INT64)),
                cast(cast(x, DataType.INT64), DataType.UINT64));
    }
}
