package dev.halfulp;

/**
 * An elementwise expression over {@link Buffer}s. It is immutable and holds no memory: nothing is computed until {@link
 * Buffer#assign} or a reduction runs the whole of it as one kernel.
 *
 * <p>The buffers of an expression share a device, a type and a length. Each operation rounds once to that type, and so
 * does each number. An expression may have up to 1,024 operations and 64 buffers.
 */
public abstract sealed class Expr permits Buffer, Literal, Operation {
    Expr() {}

    /** A buffer that has this expression's device, type and length, or null if it is made of numbers alone. */
    abstract Buffer sample();

    /** {@return a number as an expression, for forms such as {@code Expr.of(1).div(x)}} */
    public static Expr of(double value) {
        return new Literal(value);
    }

    /** {@return {@code this + other}} */
    public final Expr add(Expr other) {
        return new Operation(Operator.ADD, this, other);
    }

    /** {@return {@code this + value}} */
    public final Expr add(double value) {
        return add(of(value));
    }

    /** {@return {@code this - other}} */
    public final Expr sub(Expr other) {
        return new Operation(Operator.SUB, this, other);
    }

    /** {@return {@code this - value}} */
    public final Expr sub(double value) {
        return sub(of(value));
    }

    /** {@return {@code this * other}} */
    public final Expr mul(Expr other) {
        return new Operation(Operator.MUL, this, other);
    }

    /** {@return {@code this * value}} */
    public final Expr mul(double value) {
        return mul(of(value));
    }

    /** {@return {@code this / other}} */
    public final Expr div(Expr other) {
        return new Operation(Operator.DIV, this, other);
    }

    /** {@return {@code this / value}} */
    public final Expr div(double value) {
        return div(of(value));
    }

    /** {@return {@code this * factor + addend}, rounded once} */
    public final Expr fma(Expr factor, Expr addend) {
        return new Operation(Operator.FMA, this, factor, addend);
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
        return new Operation(Operator.NEG, this);
    }

    /** {@return the magnitude of each element} */
    public final Expr abs() {
        return new Operation(Operator.ABS, this);
    }

    /** {@return the square root of each element} */
    public final Expr sqrt() {
        return new Operation(Operator.SQRT, this);
    }

    /** {@return the natural logarithm of each element, to {@link Accuracy#EXACT}} */
    public final Expr log() {
        return log(Accuracy.EXACT);
    }

    /** {@return the natural logarithm of each element} */
    public final Expr log(Accuracy accuracy) {
        Operator form = switch (accuracy) {
            case EXACT -> Operator.LOG;
            case FAST -> Operator.FAST_LOG;
        };
        return new Operation(form, this);
    }

    /** {@return the smaller of each pair of elements, as {@link Math#min} has it} */
    public final Expr min(Expr other) {
        return new Operation(Operator.MIN, this, other);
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
        return Evaluation.reduce(Goal.MIN, this);
    }

    /** {@return the larger of each pair of elements, as {@link Math#max} has it} */
    public final Expr max(Expr other) {
        return new Operation(Operator.MAX, this, other);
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
        return Evaluation.reduce(Goal.MAX, this);
    }

    /**
     * {@return the index of the first NaN, or else of the first largest element}
     *
     * @throws IllegalArgumentException if there are no elements
     */
    public final long argmax() {
        return Evaluation.run(Goal.ARGMAX, this);
    }

    /** {@return the sum of the elements, added in one order on every device; 0 if there are none} */
    public final double sum() {
        return Evaluation.reduce(Goal.SUM, this);
    }
}
