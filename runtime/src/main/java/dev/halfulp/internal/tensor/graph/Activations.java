package dev.halfulp.internal.tensor.graph;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.call;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;

import dev.halfulp.internal.math.MathFunction;

/** The functions of neural networks that are made of others. f16 values are converted to f32 first, and the result rounds once. */
public final class Activations {
    /** Below this the result of GELU is zero in every type. */
    private static final double GELU_FLOOR = -40;

    private Activations() {}

    /** GELU, by the error function or by its approximation with tanh. */
    public static Term gelu(Term value, boolean byTanh) {
        Term wide = cast(value, value.type.arithmetic());
        // Unlike max, this choice need not order the two zeros, and so is one instruction on x86 and not five.
        Term floor = like(wide, GELU_FLOOR);
        Term x = Arithmetic.where(Arithmetic.less(wide, floor), floor, wide);
        Term curve = byTanh
                ? call(
                        MathFunction.TANH,
                        mul(add(x, mul(mul(mul(x, x), x), like(x, 0.044715))), like(x, Math.sqrt(2 / Math.PI))))
                : call(MathFunction.ERF, mul(x, like(x, Math.sqrt(0.5))));
        return cast(mul(mul(x, like(x, 0.5)), add(curve, like(x, 1))), value.type);
    }

    public static Term softmax(Term logits, int axis) {
        Term powers = call(MathFunction.EXP, belowLargest(logits, axis));
        return cast(Arithmetic.div(powers, Reductions.sum(powers, axis)), logits.type);
    }

    public static Term logSoftmax(Term logits, int axis) {
        Term shifted = belowLargest(logits, axis);
        return cast(
                sub(shifted, call(MathFunction.LOG, Reductions.sum(call(MathFunction.EXP, shifted), axis))),
                logits.type);
    }

    private static Term belowLargest(Term logits, int axis) {
        Term x = cast(logits, logits.type.arithmetic());
        return sub(x, Reductions.max(x, axis));
    }

    /**
     * The logarithm of the sum of the exponentials along an axis, free of overflow.
     *
     * @param finishing the type that the sum is rounded to, and that its logarithm is taken and shifted back in
     */
    public static Term logSumExp(Term logits, int axis, DataType finishing) {
        Term x = cast(logits, logits.type.isFloat() ? logits.type.arithmetic() : DataType.F64);
        Term largest = Reductions.max(x, axis);
        Term isFinite = Arithmetic.less(Arithmetic.abs(largest), like(x, Double.POSITIVE_INFINITY));
        Term shift = Arithmetic.where(isFinite, largest, like(x, 0));
        Term sum = cast(Reductions.wideSum(call(MathFunction.EXP, sub(x, shift)), axis), finishing);
        return cast(add(call(MathFunction.LOG, sum), cast(shift, finishing)), logits.type);
    }
}
