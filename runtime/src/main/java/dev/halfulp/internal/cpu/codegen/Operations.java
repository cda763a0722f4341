package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;

/** A processor's instructions for each operation that works lane by lane, on one register. */
public interface Operations {
    /** An operation on one or two operands of a type. */
    Value apply(Op op, Type type, Value a, Value b);

    /** a * b + c, where the product or else c may be negated. */
    Value fma(Type type, Value a, Value b, Value c, boolean negatesProduct, boolean negatesAddend);

    /** A shift by a constant. */
    Value shift(Op op, Type type, Value a, int count);

    Value select(Type type, Value condition, Value ifTrue, Value ifFalse);

    /** {@code a < b ? a : b}, of floats. */
    default Value lesser(Type type, Value a, Value b) {
        return select(type, apply(Op.LESS, type, a, b), a, b);
    }

    /** {@code a > b ? a : b}, of floats. */
    default Value greater(Type type, Value a, Value b) {
        return select(type, apply(Op.LESS, type, b, a), a, b);
    }

    /** A condition in the form that a {@link Step.Branch} tests for any true lane. */
    default Value testable(Value condition) {
        return condition;
    }
}
