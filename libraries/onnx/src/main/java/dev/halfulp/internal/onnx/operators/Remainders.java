package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.abs;
import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.call;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.differs;
import static dev.halfulp.internal.tensor.graph.Arithmetic.div;
import static dev.halfulp.internal.tensor.graph.Arithmetic.equal;
import static dev.halfulp.internal.tensor.graph.Arithmetic.less;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.neg;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;

import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.List;

/** The remainders of divisions. Those of floats are exact. */
final class Remainders {
    /** The bits of the quotient that one step of a long division in f64 finds. */
    private static final int STEP = 50;

    private Remainders() {}

    /** With the sign of the dividend, as C's {@code fmod}. */
    static Term truncated(Term x, Term y) {
        x.requireTypeOf(y);
        if (!x.type.isFloat()) {
            return sub(x, mul(div(x, y), y));
        }
        int quotientBits = x.type == DataType.F64
                ? Double.MAX_EXPONENT - Double.MIN_EXPONENT + Double.PRECISION
                : Float.MAX_EXPONENT - Float.MIN_EXPONENT + Float.PRECISION;
        var divisors = new ArrayList<>(List.of(abs(cast(y, DataType.F64))));
        while (divisors.size() * STEP < quotientBits) {
            divisors.add(mul(divisors.getLast(), Term.scalar(DataType.F64, Math.scalb(1.0, STEP))));
        }
        Term wide = cast(x, DataType.F64);
        Term zero = like(wide, 0);
        Term rest = abs(wide);
        for (Term divisor : divisors.reversed()) {
            // A quotient that has rounded up to an integer leaves a negative rest, which is exact too.
            Term digits = call(MathFunction.TRUNC, div(rest, divisor));
            rest = where(equal(digits, zero), rest, Arithmetic.apply(Operator.FMA, neg(digits), divisor, rest));
        }
        rest = where(less(rest, zero), add(rest, divisors.getFirst()), rest);
        return cast(mul(rest, call(MathFunction.SIGN, wide)), x.type);
    }

    /** With the sign of the divisor, as Python's {@code %}. */
    static Term floored(Term x, Term y) {
        Term rest = truncated(x, y);
        Term zero = like(rest, 0);
        Term signsDiffer = differs(less(rest, zero), less(y, zero));
        return where(Arithmetic.min(signsDiffer, differs(rest, zero)), add(rest, y), rest);
    }
}
