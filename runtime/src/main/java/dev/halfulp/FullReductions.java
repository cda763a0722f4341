package dev.halfulp;

import dev.halfulp.internal.ir.Interpreter;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.math.OrderKeys;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moments;
import dev.halfulp.internal.tensor.graph.Reductions;
import java.util.List;

/** The reductions of all the elements of an {@link Expr} to one number on the host, some of them in several passes. */
final class FullReductions {
    private FullReductions() {}

    static double sum(Expr value) {
        Extent.of(value).length();
        return Double.longBitsToDouble(value.extent.executor().reduce(Kernel.Kind.SUM, value.term));
    }

    static double dot(Expr a, Expr b) {
        Expr product = a.mul(b);
        Extent.of(product).length();
        return Double.longBitsToDouble(
                product.extent.executor().reduce(Kernel.Kind.SUM, a.in(product.type), b.in(product.type)));
    }

    /** The differences that a squared distance is made of. f16 values are converted to f32 before they are subtracted. */
    static Expr difference(Expr a, Expr b) {
        DataType type = Computed.common(a.type, b.type);
        return type == DataType.F16 ? a.as(type).cast(DType.F32).sub(b.as(type).cast(DType.F32)) : a.sub(b);
    }

    static double extreme(Expr value, boolean largest) {
        long key = ofKeys(Kernel.Kind.MAX, value, largest);
        return OrderKeys.value(value.type.arithmetic().storage(), key, largest);
    }

    static long positionOfExtreme(Expr value, boolean largest) {
        return ofKeys(Kernel.Kind.ARGMAX, value, largest);
    }

    private static long ofKeys(Kernel.Kind kind, Expr value, boolean largest) {
        long length = Extent.of(value).length();
        long result = value.extent.executor().reduce(kind, Reductions.keys(value.term, largest));
        requireTerms(length, kind == Kernel.Kind.MAX ? (largest ? "max" : "min") : largest ? "argmax" : "argmin");
        return result;
    }

    static void requireTerms(long count, String reduction) {
        if (count == 0) {
            throw new IllegalArgumentException(reduction + " of no elements is undefined");
        }
    }

    /** Divides a sum by a count. A NaN result is the canonical one, which 0 / 0 does not give on every processor. */
    static double quotient(double sum, long count) {
        return count == 0 ? Double.NaN : sum / (double) count;
    }

    static double logSumExp(Expr value) {
        double largest = value.max();
        if (!Double.isFinite(largest)) {
            return largest;
        }
        return largest
                + Logarithm.of(
                        value.as(value.type.arithmetic()).sub(largest).exp().sum());
    }

    /** The correctly rounded logarithm of one double. */
    private static final class Logarithm {
        private static final Interpreter INTERPRETER =
                new Interpreter(Routine.of(Type.F64, x -> MathFunction.LOG.call(List.of(x), Form.EXACT)));

        static synchronized double of(double x) {
            INTERPRETER.evaluate(_ -> Double.doubleToRawLongBits(x), null);
            return Double.longBitsToDouble(INTERPRETER.output(0));
        }
    }

    /** The Euclidean norm. f64 data is scaled against overflow and underflow, as in {@link Moments}. */
    static double norm(Expr value) {
        Expr wide = value.cast(DType.F64);
        double squares = wide.dot(wide);
        boolean overflows = squares == Double.POSITIVE_INFINITY;
        if (value.type != DataType.F64 || !(overflows || squares < Moments.leastSum(value.extent.length()))) {
            return Math.sqrt(squares);
        }
        double scale = overflows ? Moments.SHRINK : 1 / Moments.SHRINK;
        Expr scaled = wide.mul(scale);
        return Math.sqrt(scaled.dot(scaled)) / scale;
    }

    static double variance(Expr value) {
        double variance = unscaledVariance(value);
        return Double.isFinite(variance) || value.type != DataType.F64
                ? variance
                : unscaledVariance(value.mul(Moments.SHRINK)) / Moments.SHRINK / Moments.SHRINK;
    }

    /** The two-pass variance. For f64 data, a third pass corrects for the rounding error of the mean. */
    private static double unscaledVariance(Expr value) {
        Expr wide = value.cast(DType.F64);
        Expr deviations = wide.sub(wide.mean());
        double residue = value.type == DataType.F64 ? deviations.mean() : 0;
        Expr centred = residue == 0 ? deviations : deviations.sub(residue);
        return quotient(centred.dot(centred), value.extent.length());
    }
}
