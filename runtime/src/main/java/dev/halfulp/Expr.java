package dev.halfulp;

import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moments;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Objects;

/**
 * An elementwise expression over {@link Buffer}s. It is immutable and holds no memory: nothing is computed until {@link
 * Buffer#assign} or a reduction runs the whole of it as one kernel.
 *
 * <p>The operands of an operation share a device, a type and a shape. Each operation rounds once to that type, and so
 * does each number. A reduction along an {@link Axis} is an expression too, which runs as a kernel of its own and rounds
 * once to the type of its terms. A kernel may have up to 1,024 operations, 128 of them functions such as
 * {@link #log()}, and 64 buffers.
 */
public abstract sealed class Expr permits Buffer, Matrix, Computed, Untyped {
    /** The type and the term are null for an expression of numbers alone, which takes the type of its other operand. */
    final DataType type;

    final Term term;

    /** Null if there is no buffer in it. */
    final Extent extent;

    Expr(DataType type, Term term, Extent extent) {
        this.type = type;
        this.term = term;
        this.extent = extent;
    }

    /** This expression's term. An expression of numbers alone is first given the type {@code context}. */
    Term in(DataType context) {
        return term;
    }

    /** {@return a number as an expression, for forms such as {@code Expr.of(1).div(x)}} */
    public static Expr of(double value) {
        return new Untyped(value);
    }

    /**
     * {@return the format of the elements}
     *
     * @throws IllegalStateException if it is made of numbers alone, which take the type of what they meet
     */
    public DType dtype() {
        if (type == null) {
            throw new IllegalStateException("an expression of numbers alone has no type until it meets a buffer");
        }
        return DType.valueOf(type.name());
    }

    /**
     * {@return the length of a vector, the rows and columns of a matrix, or nothing for numbers alone} A side that a
     * broadcast leaves open is -1.
     */
    public final long[] shape() {
        return extent == null ? new long[0] : extent.shape();
    }

    /** {@return {@code this + other}} */
    public final Expr add(Expr other) {
        return Computed.of(Operator.ADD, this, other);
    }

    /** {@return {@code this + value}} */
    public final Expr add(double value) {
        return add(of(value));
    }

    /** {@return {@code this - other}} */
    public final Expr sub(Expr other) {
        return Computed.of(Operator.SUB, this, other);
    }

    /** {@return {@code this - value}} */
    public final Expr sub(double value) {
        return sub(of(value));
    }

    /** {@return {@code this * other}} */
    public final Expr mul(Expr other) {
        return Computed.of(Operator.MUL, this, other);
    }

    /** {@return {@code this * value}} */
    public final Expr mul(double value) {
        return mul(of(value));
    }

    /** {@return {@code this / other}} */
    public final Expr div(Expr other) {
        return Computed.of(Operator.DIV, this, other);
    }

    /** {@return {@code this / value}} */
    public final Expr div(double value) {
        return div(of(value));
    }

    /** {@return {@code this * factor + addend}, rounded once} */
    public final Expr fma(Expr factor, Expr addend) {
        return Computed.of(Operator.FMA, this, factor, addend);
    }

    /** {@return {@code this * factor + addend}, rounded once} */
    public final Expr fma(double factor, Expr addend) {
        return fma(of(factor), addend);
    }

    /** {@return {@code this * factor + addend}, rounded once} */
    public final Expr fma(Expr factor, double addend) {
        return fma(factor, of(addend));
    }

    /** {@return {@code this * factor + addend}, rounded once} */
    public final Expr fma(double factor, double addend) {
        return fma(of(factor), of(addend));
    }

    /** {@return {@code -this}} */
    public final Expr neg() {
        return Computed.of(Operator.NEG, this);
    }

    /** {@return the magnitude of each element} */
    public final Expr abs() {
        return Computed.of(Operator.ABS, this);
    }

    /** {@return the square root of each element} */
    public final Expr sqrt() {
        return Computed.of(Operator.SQRT, this);
    }

    /** {@return the natural logarithm of each element, to {@link Accuracy#EXACT}} */
    public final Expr log() {
        return log(Accuracy.EXACT);
    }

    /** {@return the natural logarithm of each element} */
    public final Expr log(Accuracy accuracy) {
        return Computed.of(MathFunction.LOG, accuracy, this);
    }

    /** {@return the logarithm to base 2 of each element, to {@link Accuracy#EXACT}} */
    public final Expr log2() {
        return log2(Accuracy.EXACT);
    }

    /** {@return the logarithm to base 2 of each element} */
    public final Expr log2(Accuracy accuracy) {
        return Computed.of(MathFunction.LOG2, accuracy, this);
    }

    /** {@return the logarithm to base 10 of each element, to {@link Accuracy#EXACT}} */
    public final Expr log10() {
        return log10(Accuracy.EXACT);
    }

    /** {@return the logarithm to base 10 of each element} */
    public final Expr log10(Accuracy accuracy) {
        return Computed.of(MathFunction.LOG10, accuracy, this);
    }

    /** {@return {@code log(1 + x)} of each element, to {@link Accuracy#EXACT}} */
    public final Expr log1p() {
        return log1p(Accuracy.EXACT);
    }

    /** {@return {@code log(1 + x)} of each element} */
    public final Expr log1p(Accuracy accuracy) {
        return Computed.of(MathFunction.LOG1P, accuracy, this);
    }

    /** {@return e to the power of each element, to {@link Accuracy#EXACT}} */
    public final Expr exp() {
        return exp(Accuracy.EXACT);
    }

    /** {@return e to the power of each element} */
    public final Expr exp(Accuracy accuracy) {
        return Computed.of(MathFunction.EXP, accuracy, this);
    }

    /** {@return 2 to the power of each element, to {@link Accuracy#EXACT}} */
    public final Expr exp2() {
        return exp2(Accuracy.EXACT);
    }

    /** {@return 2 to the power of each element} */
    public final Expr exp2(Accuracy accuracy) {
        return Computed.of(MathFunction.EXP2, accuracy, this);
    }

    /** {@return {@code exp(x) - 1} of each element, to {@link Accuracy#EXACT}} */
    public final Expr expm1() {
        return expm1(Accuracy.EXACT);
    }

    /** {@return {@code exp(x) - 1} of each element} */
    public final Expr expm1(Accuracy accuracy) {
        return Computed.of(MathFunction.EXPM1, accuracy, this);
    }

    /** {@return the sine of each element, to {@link Accuracy#EXACT}} */
    public final Expr sin() {
        return sin(Accuracy.EXACT);
    }

    /** {@return the sine of each element} */
    public final Expr sin(Accuracy accuracy) {
        return Computed.of(MathFunction.SIN, accuracy, this);
    }

    /** {@return the cosine of each element, to {@link Accuracy#EXACT}} */
    public final Expr cos() {
        return cos(Accuracy.EXACT);
    }

    /** {@return the cosine of each element} */
    public final Expr cos(Accuracy accuracy) {
        return Computed.of(MathFunction.COS, accuracy, this);
    }

    /** {@return the hyperbolic tangent of each element, to {@link Accuracy#EXACT}} */
    public final Expr tanh() {
        return tanh(Accuracy.EXACT);
    }

    /** {@return the hyperbolic tangent of each element} */
    public final Expr tanh(Accuracy accuracy) {
        return Computed.of(MathFunction.TANH, accuracy, this);
    }

    /** {@return the error function of each element, to {@link Accuracy#EXACT}} */
    public final Expr erf() {
        return erf(Accuracy.EXACT);
    }

    /** {@return the error function of each element} */
    public final Expr erf(Accuracy accuracy) {
        return Computed.of(MathFunction.ERF, accuracy, this);
    }

    /** {@return {@code 1 / (1 + exp(-x))} of each element, to {@link Accuracy#EXACT}} */
    public final Expr sigmoid() {
        return sigmoid(Accuracy.EXACT);
    }

    /** {@return {@code 1 / (1 + exp(-x))} of each element} */
    public final Expr sigmoid(Accuracy accuracy) {
        return Computed.of(MathFunction.SIGMOID, accuracy, this);
    }

    /** {@return the tangent of each element, to {@link Accuracy#EXACT}} */
    public final Expr tan() {
        return tan(Accuracy.EXACT);
    }

    /** {@return the tangent of each element} */
    public final Expr tan(Accuracy accuracy) {
        return Computed.of(MathFunction.TAN, accuracy, this);
    }

    /** {@return the arcsine of each element, to {@link Accuracy#EXACT}} */
    public final Expr asin() {
        return asin(Accuracy.EXACT);
    }

    /** {@return the arcsine of each element} */
    public final Expr asin(Accuracy accuracy) {
        return Computed.of(MathFunction.ASIN, accuracy, this);
    }

    /** {@return the arccosine of each element, to {@link Accuracy#EXACT}} */
    public final Expr acos() {
        return acos(Accuracy.EXACT);
    }

    /** {@return the arccosine of each element} */
    public final Expr acos(Accuracy accuracy) {
        return Computed.of(MathFunction.ACOS, accuracy, this);
    }

    /** {@return the arctangent of each element, to {@link Accuracy#EXACT}} */
    public final Expr atan() {
        return atan(Accuracy.EXACT);
    }

    /** {@return the arctangent of each element} */
    public final Expr atan(Accuracy accuracy) {
        return Computed.of(MathFunction.ATAN, accuracy, this);
    }

    /** {@return the hyperbolic sine of each element, to {@link Accuracy#EXACT}} */
    public final Expr sinh() {
        return sinh(Accuracy.EXACT);
    }

    /** {@return the hyperbolic sine of each element} */
    public final Expr sinh(Accuracy accuracy) {
        return Computed.of(MathFunction.SINH, accuracy, this);
    }

    /** {@return the hyperbolic cosine of each element, to {@link Accuracy#EXACT}} */
    public final Expr cosh() {
        return cosh(Accuracy.EXACT);
    }

    /** {@return the hyperbolic cosine of each element} */
    public final Expr cosh(Accuracy accuracy) {
        return Computed.of(MathFunction.COSH, accuracy, this);
    }

    /** {@return the inverse hyperbolic sine of each element, to {@link Accuracy#EXACT}} */
    public final Expr asinh() {
        return asinh(Accuracy.EXACT);
    }

    /** {@return the inverse hyperbolic sine of each element} */
    public final Expr asinh(Accuracy accuracy) {
        return Computed.of(MathFunction.ASINH, accuracy, this);
    }

    /** {@return the inverse hyperbolic cosine of each element, to {@link Accuracy#EXACT}} */
    public final Expr acosh() {
        return acosh(Accuracy.EXACT);
    }

    /** {@return the inverse hyperbolic cosine of each element} */
    public final Expr acosh(Accuracy accuracy) {
        return Computed.of(MathFunction.ACOSH, accuracy, this);
    }

    /** {@return the inverse hyperbolic tangent of each element, to {@link Accuracy#EXACT}} */
    public final Expr atanh() {
        return atanh(Accuracy.EXACT);
    }

    /** {@return the inverse hyperbolic tangent of each element} */
    public final Expr atanh(Accuracy accuracy) {
        return Computed.of(MathFunction.ATANH, accuracy, this);
    }

    /** {@return 10 to the power of each element, to {@link Accuracy#EXACT}} */
    public final Expr exp10() {
        return exp10(Accuracy.EXACT);
    }

    /** {@return 10 to the power of each element} */
    public final Expr exp10(Accuracy accuracy) {
        return Computed.of(MathFunction.EXP10, accuracy, this);
    }

    /** {@return the cube root of each element, to {@link Accuracy#EXACT}} */
    public final Expr cbrt() {
        return cbrt(Accuracy.EXACT);
    }

    /** {@return the cube root of each element} */
    public final Expr cbrt(Accuracy accuracy) {
        return Computed.of(MathFunction.CBRT, accuracy, this);
    }

    /** {@return the complementary error function of each element, to {@link Accuracy#EXACT}} */
    public final Expr erfc() {
        return erfc(Accuracy.EXACT);
    }

    /** {@return the complementary error function of each element} */
    public final Expr erfc(Accuracy accuracy) {
        return Computed.of(MathFunction.ERFC, accuracy, this);
    }

    /** {@return {@code 1 / sqrt(x)} of each element, to {@link Accuracy#EXACT}} */
    public final Expr rsqrt() {
        return rsqrt(Accuracy.EXACT);
    }

    /** {@return {@code 1 / sqrt(x)} of each element} */
    public final Expr rsqrt(Accuracy accuracy) {
        return Computed.of(MathFunction.RSQRT, accuracy, this);
    }

    /** {@return {@code log(1 + exp(x))} of each element, to {@link Accuracy#EXACT}} */
    public final Expr softplus() {
        return softplus(Accuracy.EXACT);
    }

    /** {@return {@code log(1 + exp(x))} of each element} */
    public final Expr softplus(Accuracy accuracy) {
        return Computed.of(MathFunction.SOFTPLUS, accuracy, this);
    }

    /** {@return each element rounded down to an integer} */
    public final Expr floor() {
        return Computed.of(MathFunction.FLOOR, Accuracy.EXACT, this);
    }

    /** {@return each element rounded up to an integer} */
    public final Expr ceil() {
        return Computed.of(MathFunction.CEIL, Accuracy.EXACT, this);
    }

    /** {@return each element rounded toward zero to an integer} */
    public final Expr trunc() {
        return Computed.of(MathFunction.TRUNC, Accuracy.EXACT, this);
    }

    /** {@return the integer nearest each element, and the even one of two that are as near} */
    public final Expr rint() {
        return Computed.of(MathFunction.RINT, Accuracy.EXACT, this);
    }

    /** {@return 1 or -1 by the sign of each element, or the element itself if it is zero or NaN} */
    public final Expr sign() {
        return Computed.of(MathFunction.SIGN, Accuracy.EXACT, this);
    }

    /** {@return {@code sqrt(x * x + y * y)} of each element x, with no overflow or underflow on the way} */
    public final Expr hypot(Expr y) {
        return Computed.of(MathFunction.HYPOT, Accuracy.EXACT, this, y);
    }

    /** {@return {@code sqrt(x * x + y * y)} of each element x, with no overflow or underflow on the way} */
    public final Expr hypot(double y) {
        return hypot(of(y));
    }

    /** {@return the magnitude of each element with the sign of another} A NaN counts as positive. */
    public final Expr copysign(Expr sign) {
        return Computed.of(MathFunction.COPYSIGN, Accuracy.EXACT, this, sign);
    }

    /** {@return the magnitude of each element with the sign of another} A NaN counts as positive. */
    public final Expr copysign(double sign) {
        return copysign(of(sign));
    }

    /** {@return each element to a power} */
    public final Expr pow(Expr exponent) {
        return Computed.of(MathFunction.POW, Accuracy.EXACT, this, exponent);
    }

    /** {@return each element to a power} */
    public final Expr pow(double exponent) {
        return pow(of(exponent));
    }

    /** {@return the angle of each point whose y is this} */
    public final Expr atan2(Expr x) {
        return Computed.of(MathFunction.ATAN2, Accuracy.EXACT, this, x);
    }

    /** {@return the angle of each point whose y is this} */
    public final Expr atan2(double x) {
        return atan2(of(x));
    }

    /** {@return {@code x / 2 * (1 + erf(x / sqrt(2)))}} Its absolute error is under 3 |x| 2^-24 in f32, and 4 |x| 2^-53 in f64. */
    public final Expr gelu() {
        return Computed.of(terms -> Activations.gelu(terms[0], false), this);
    }

    /** {@return {@code exp(x - max) / sum(exp(x - max))} of a vector} In f32, the relative error of a normal result is under (max - x + 64) 2^-24. */
    public final Expr softmax() {
        return AxisReductions.softmax(this);
    }

    /** {@return the {@link #softmax()} of each row or column of a matrix} */
    public final Expr softmax(Axis axis) {
        return AxisReductions.softmax(this, axis);
    }

    /** {@return {@code log(sum(exp(x)))}, free of overflow} For f32 its absolute error is under 2^-18.
     *
     * @throws IllegalArgumentException if there are no elements
     */
    public final double logSumExp() {
        return FullReductions.logSumExp(this);
    }

    /** {@return the {@link #logSumExp()} of each row or column of a matrix} */
    public final Expr logSumExp(Axis axis) {
        return AxisReductions.reduce(
                AxisReductions.filled(this, axis, "max"),
                axis,
                (x, along) -> Activations.logSumExp(x, along, DataType.F64));
    }

    /** {@return the smaller of each pair of elements, as {@link Math#min} has it} */
    public final Expr min(Expr other) {
        return Computed.of(Operator.MIN, this, other);
    }

    /** {@return the smaller of each element and the value, as {@link Math#min} has it} */
    public final Expr min(double value) {
        return min(of(value));
    }

    /**
     * {@return the smallest element, or NaN if any is NaN}
     *
     * @throws IllegalArgumentException if there are no elements
     */
    public final double min() {
        return FullReductions.extreme(this, false);
    }

    /** {@return the larger of each pair of elements, as {@link Math#max} has it} */
    public final Expr max(Expr other) {
        return Computed.of(Operator.MAX, this, other);
    }

    /** {@return the larger of each element and the value, as {@link Math#max} has it} */
    public final Expr max(double value) {
        return max(of(value));
    }

    /**
     * {@return the largest element, or NaN if any is NaN}
     *
     * @throws IllegalArgumentException if there are no elements
     */
    public final double max() {
        return FullReductions.extreme(this, true);
    }

    /**
     * {@return the index of the first NaN, or else of the first largest element}
     *
     * @throws IllegalArgumentException if there are no elements
     */
    public final long argmax() {
        return FullReductions.positionOfExtreme(this, true);
    }

    /** {@return the sum of the elements, added in one order on every device; 0 if there are none} */
    public final double sum() {
        return FullReductions.sum(this);
    }

    /** {@return where {@code this < other}} */
    public final Condition lessThan(Expr other) {
        return new Condition(Operator.LESS, this, other);
    }

    /** {@return where {@code this < value}} */
    public final Condition lessThan(double value) {
        return lessThan(of(value));
    }

    /** {@return where {@code this <= other}} */
    public final Condition atMost(Expr other) {
        return new Condition(Operator.AT_MOST, this, other);
    }

    /** {@return where {@code this <= value}} */
    public final Condition atMost(double value) {
        return atMost(of(value));
    }

    /** {@return where {@code this > other}} */
    public final Condition greaterThan(Expr other) {
        return other.lessThan(this);
    }

    /** {@return where {@code this > value}} */
    public final Condition greaterThan(double value) {
        return greaterThan(of(value));
    }

    /** {@return where {@code this >= other}} */
    public final Condition atLeast(Expr other) {
        return other.atMost(this);
    }

    /** {@return where {@code this >= value}} */
    public final Condition atLeast(double value) {
        return atLeast(of(value));
    }

    /** {@return where {@code this == other}} */
    public final Condition equalTo(Expr other) {
        return new Condition(Operator.EQUAL, this, other);
    }

    /** {@return where {@code this == value}} */
    public final Condition equalTo(double value) {
        return equalTo(of(value));
    }

    /** {@return where {@code this != other}} */
    public final Condition notEqualTo(Expr other) {
        return new Condition(Operator.NOT_EQUAL, this, other);
    }

    /** {@return where {@code this != value}} */
    public final Condition notEqualTo(double value) {
        return notEqualTo(of(value));
    }

    /** {@return where an element is NaN} */
    public final Condition isNaN() {
        return notEqualTo(this);
    }

    /** {@return {@code max(low).min(high)}} */
    public final Expr clamp(Expr low, Expr high) {
        return max(low).min(high);
    }

    /** {@return {@code max(low).min(high)}} */
    public final Expr clamp(double low, double high) {
        return max(low).min(high);
    }

    /** {@return each element moved towards 0 by a threshold, or 0 if it is no further from there} */
    public final Expr shrink(double threshold) {
        return greaterThan(threshold).where(sub(threshold), lessThan(-threshold).where(add(threshold), 0));
    }

    /** {@return each element rounded once to a type} */
    public final Expr cast(DType target) {
        return as(Objects.requireNonNull(target, "target").type);
    }

    final Expr as(DataType target) {
        return target == type ? this : new Computed(Arithmetic.cast(in(target), target), extent);
    }

    /** {@return this vector as a matrix that has one of its elements for each row or column} The other side is that of whatever matrix it meets. */
    public final Expr broadcast(Axis axis) {
        return extent == null ? this : AxisReductions.broadcast(this, axis);
    }

    /** {@return the index of the first NaN, or else of the first smallest element}
     *
     * @throws IllegalArgumentException if there are no elements
     */
    public final long argmin() {
        return FullReductions.positionOfExtreme(this, false);
    }

    /** {@return the largest magnitude, NaN if any element is NaN, or 0 if there are none} */
    public final double maxAbs() {
        return Extent.of(this).length() == 0 ? sum() : abs().max();
    }

    /** {@return the sum over the count; NaN if there are no elements} */
    public final double mean() {
        return FullReductions.quotient(sum(), extent.length());
    }

    /** {@return the mean squared distance from the mean, computed in f64 with no cancellation; NaN if there are no elements} */
    public final double variance() {
        return FullReductions.variance(this);
    }

    /** {@return the square root of the sum of squares, which is computed in f64 and scaled where it would overflow or underflow} */
    public final double norm() {
        return FullReductions.norm(this);
    }

    /** {@return the sum of the products of the elements, accumulated by fma} */
    public final double dot(Expr other) {
        return FullReductions.dot(this, other);
    }

    /**
     * {@return the product of this matrix and another} An element is summed by fma in blocks of 256 terms, whatever the
     * device and the number of rows, and rounds once to the type. What is elementwise after it runs in the same kernel.
     *
     * @throws IllegalArgumentException unless both are matrices, and this has as many columns as the other has rows
     */
    public final Expr matmul(Expr other) {
        return matmul(other, Precision.FULL);
    }

    /**
     * {@return the product of this matrix and another, in some precision}
     *
     * @throws IllegalArgumentException as {@link #matmul(Expr)} does, or for {@link Precision#FIXED16} of f64 values
     */
    public final Expr matmul(Expr other, Precision precision) {
        Extent a = Extent.of(this);
        Extent b = Extent.of(other);
        if (!a.isMatrix() || !b.isMatrix() || a.columns() != b.rows()) {
            throw new IllegalArgumentException("cannot multiply " + a + " by " + b + ": "
                    + (a.isMatrix() && b.isMatrix()
                            ? "the first must have as many columns as the second has rows"
                            : "both must be matrices"));
        }
        a.requireDeviceOf(b);
        return new Computed(
                        Products.multiply(term, other.term, precision.order),
                        Extent.matrix(a.executor(), a.rows(), b.columns()))
                .as(type);
    }

    /** {@return the sum of the squared differences of the elements, accumulated by fma} */
    public final double squaredDistance(Expr other) {
        Expr difference = FullReductions.difference(this, other);
        return difference.dot(difference);
    }

    /** {@return the {@link #sum()} of each row or column of a matrix} */
    public final Expr sum(Axis axis) {
        return AxisReductions.reduce(this, axis, Reductions::sum);
    }

    /** {@return the {@link #mean()} of each row or column of a matrix} */
    public final Expr mean(Axis axis) {
        return AxisReductions.reduce(this, axis, Reductions::mean);
    }

    /** {@return the {@link #variance()} of each row or column of a matrix} */
    public final Expr variance(Axis axis) {
        return AxisReductions.reduce(this, axis, Moments::variance);
    }

    /** {@return the {@link #min()} of each row or column of a matrix} */
    public final Expr min(Axis axis) {
        return AxisReductions.reduce(AxisReductions.filled(this, axis, "min"), axis, Reductions::min);
    }

    /** {@return the {@link #max()} of each row or column of a matrix} */
    public final Expr max(Axis axis) {
        return AxisReductions.reduce(AxisReductions.filled(this, axis, "max"), axis, Reductions::max);
    }

    /** {@return the {@link #norm()} of each row or column of a matrix} */
    public final Expr norm(Axis axis) {
        return AxisReductions.reduce(this, axis, Moments::norm);
    }

    /** {@return the {@link #dot(Expr)} of each row or column of two matrices} */
    public final Expr dot(Expr other, Axis axis) {
        return AxisReductions.dot(this, other, axis, Computed.common(type, other.type));
    }

    /** {@return the {@link #squaredDistance(Expr)} of each row or column of two matrices} */
    public final Expr squaredDistance(Expr other, Axis axis) {
        Expr difference = FullReductions.difference(this, other);
        return AxisReductions.dot(difference, difference, axis, Computed.common(type, other.type));
    }

    /** {@return the {@link #argmin()} of each row or column of a matrix} */
    public final long[] argmin(Axis axis) {
        return AxisReductions.positionsOfExtremes(this, axis, false);
    }

    /** {@return the {@link #argmax()} of each row or column of a matrix} */
    public final long[] argmax(Axis axis) {
        return AxisReductions.positionsOfExtremes(this, axis, true);
    }
}
