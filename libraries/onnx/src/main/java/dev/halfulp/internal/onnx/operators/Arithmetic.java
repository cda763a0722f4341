package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.engine.Literal;
import dev.halfulp.internal.engine.Operation;
import dev.halfulp.internal.engine.Operator;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.onnx.plan.Moves;
import dev.halfulp.internal.onnx.plan.Primitives;
import dev.halfulp.internal.onnx.plan.Term;
import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Elementwise operations on terms of any type. Each rounds once, and integers wrap. */
final class Arithmetic {
    private Arithmetic() {}

    static Term add(Term a, Term b) {
        return binary(Operator.ADD, Long::sum, a, b);
    }

    static Term sub(Term a, Term b) {
        return binary(Operator.SUB, (x, y) -> x - y, a, b);
    }

    static Term mul(Term a, Term b) {
        return binary(Operator.MUL, (x, y) -> x * y, a, b);
    }

    static Term div(Term a, Term b) {
        return binary(Operator.DIV, Arithmetic::quotient, a, b);
    }

    private static long quotient(long x, long y) {
        if (y == 0) {
            throw new IllegalArgumentException("the model divides an integer by zero");
        }
        return x / y;
    }

    static Term min(Term a, Term b) {
        return binary(Operator.MIN, Math::min, a, b);
    }

    static Term max(Term a, Term b) {
        return binary(Operator.MAX, Math::max, a, b);
    }

    /** A number in the type of a term. */
    static Term like(Term x, double value) {
        return Term.scalar(x.type, value);
    }

    static Term neg(Term x) {
        return x.type.isInteger() ? sub(like(x, 0), x) : unary(Operator.NEG, x);
    }

    static Term abs(Term x) {
        return x.type.isInteger() ? max(x, neg(x)) : unary(Operator.ABS, x);
    }

    static Term sqrt(Term x) {
        return unary(Operator.SQRT, x);
    }

    private static Term unary(Operator operator, Term x) {
        return Primitives.map(x.type, values -> new Operation(operator, values), x);
    }

    static Term call(MathFunction function, Term... arguments) {
        return Primitives.map(arguments[0].type, values -> new Operation(function, Form.EXACT, values), arguments);
    }

    private static Term binary(Operator operator, LongBinaryOperator onIntegers, Term a, Term b) {
        a.requireTypeOf(List.of(b));
        return a.staysOnHost() && b.staysOnHost()
                ? onIntegers(a.type, onIntegers, a, b)
                : Primitives.map(a.type, values -> new Operation(operator, values), a, b);
    }

    static Term onIntegers(DataType type, LongBinaryOperator operator, Term a, Term b) {
        long[] shape = Shapes.broadcast(a.shape, b.shape);
        return Term.onHost(type, shape, List.of(Moves.expand(a, shape), Moves.expand(b, shape)), tensors -> {
            long[] x = tensors.getFirst().longs();
            long[] y = tensors.getLast().longs();
            Arrays.setAll(x, k -> operator.applyAsLong(x[k], y[k]));
            return HostTensor.ofLongs(type, shape, x);
        });
    }

    static Term equal(Term a, Term b) {
        if (a.type != DataType.STRING || b.type != DataType.STRING) {
            return compare(Operator.EQUAL, (x, y) -> x == y ? 1 : 0, a, b);
        }
        long[] shape = Shapes.broadcast(a.shape, b.shape);
        return Term.onHost(DataType.BOOL, shape, List.of(Moves.expand(a, shape), Moves.expand(b, shape)), tensors -> {
            String[] x = tensors.getFirst().strings();
            String[] y = tensors.getLast().strings();
            return HostTensor.ofLongs(
                    DataType.BOOL,
                    shape,
                    IntStream.range(0, x.length)
                            .mapToLong(k -> x[k].equals(y[k]) ? 1 : 0)
                            .toArray());
        });
    }

    static Term differs(Term a, Term b) {
        return compare(Operator.NOT_EQUAL, (x, y) -> x != y ? 1 : 0, a, b);
    }

    static Term less(Term a, Term b) {
        return compare(Operator.LESS, (x, y) -> x < y ? 1 : 0, a, b);
    }

    static Term atMost(Term a, Term b) {
        return compare(Operator.AT_MOST, (x, y) -> x <= y ? 1 : 0, a, b);
    }

    private static Term compare(Operator operator, LongBinaryOperator onIntegers, Term a, Term b) {
        a.requireTypeOf(List.of(b));
        return a.staysOnHost() && b.staysOnHost()
                ? onIntegers(DataType.BOOL, onIntegers, a, b)
                : Primitives.map(
                        DataType.BOOL,
                        values -> new Operation(
                                Operator.WHERE,
                                Type.F32,
                                new Operation(operator, values),
                                new Literal(1),
                                new Literal(0)),
                        a,
                        b);
    }

    static Term where(Term condition, Term yes, Term no) {
        yes.requireTypeOf(List.of(no));
        if (condition.type != DataType.BOOL) {
            throw new IllegalArgumentException("a condition must be BOOL, not " + condition.type);
        } else if (!yes.staysOnHost() || !no.staysOnHost()) {
            return Primitives.map(
                    yes.type,
                    values -> new Operation(
                            Operator.WHERE,
                            new Operation(Operator.NOT_EQUAL, values[0], new Literal(0)),
                            values[1],
                            values[2]),
                    condition,
                    yes,
                    no);
        }
        long[] shape = Shapes.broadcast(condition.shape, Shapes.broadcast(yes.shape, no.shape));
        return Term.onHost(
                yes.type,
                shape,
                Stream.of(condition, yes, no)
                        .map(term -> Moves.expand(term, shape))
                        .toList(),
                tensors -> {
                    long[] positions = tensors.getFirst().longs();
                    Arrays.setAll(positions, k -> positions[k] != 0 ? k : positions.length + k);
                    return HostTensor.join(new long[] {2, positions.length}, tensors.subList(1, 3))
                            .take(positions, shape);
                });
    }

    static Term cast(Term x, DataType type) {
        if (x.type == type) {
            return x;
        } else if (x.staysOnHost()
                || type.isInteger()
                || (x.length == 1 && x.constant().isPresent())) {
            return x.onHost(type, x.shape, tensor -> tensor.cast(type));
        }
        Type target = type.onDevice();
        return type == DataType.BOOL
                ? differs(x, like(x, 0))
                : Primitives.map(type, values -> new Operation(Operator.CAST, target, values), x);
    }

    /** Computes a compound function of f16 values in f32, and rounds its result once. */
    static Term widened(Term x, UnaryOperator<Term> function) {
        return cast(function.apply(cast(x, x.type.arithmetic())), x.type);
    }
}
