package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Elementwise operations on terms that broadcast. Each rounds once, and integers wrap. */
public final class Arithmetic {
    private static final Map<Operator, Definition.Elementwise> PLAIN = new EnumMap<>(Operator.class);

    static {
        for (Operator operator : Operator.values()) {
            PLAIN.put(operator, new Definition.Elementwise(operator, null, null, null));
        }
    }

    private Arithmetic() {}

    /** Applies an operator to operands of one type, which is that of the result unless it compares. */
    public static Term apply(Operator operator, Term... operands) {
        for (Term operand : operands) {
            operands[0].requireTypeOf(operand);
        }
        Term unsigned = operands[0].type == DataType.UINT64
                ? Unsigned.apply(operator, operands[0], operands[operands.length - 1])
                : null;
        return unsigned != null
                ? unsigned
                : apply(operator, operator.compares() ? DataType.BOOL : operands[0].type, operands);
    }

    static Term apply(Operator operator, DataType type, Term... operands) {
        return apply(PLAIN.get(operator), type, operands);
    }

    /** Computes nothing twice for a view that repeats its elements, and puts off a reshape or a transposition so that it parts no kernel. */
    public static Term apply(Definition.Elementwise operation, DataType type, Term... operands) {
        long[] shape = Shapes.broadcast(operands);
        boolean hasView = false;
        for (Term operand : operands) {
            operand.type.storage();
            hasView |= operand.definition instanceof Definition.View;
        }
        if (!hasView) {
            return new Term(type, shape, operation, operands).folded();
        }
        MemoryOrder order = MemoryOrder.of(operands, shape.length, Shapes.size(shape));
        if (order != null) {
            return order.apply(operands, arranged -> apply(operation, type, arranged));
        }
        var distinct = new Term[operands.length];
        for (int k = 0; k < operands.length; k++) {
            distinct[k] = Moves.withoutRepeats(operands[k]);
        }
        long[] distinctShape = Shapes.broadcast(distinct);
        // Keys belong in the kernel of the reduction that reads them.
        boolean isKey = operation.operator() == Operator.KEY || operation.operator() == Operator.FALLING_KEY;
        Term[] before = isKey ? null : beforeReshape(distinct, distinctShape);
        Term result = before == null
                ? new Term(type, distinctShape, operation, distinct).folded()
                : Moves.reshape(new Term(type, Shapes.broadcast(before), operation, before), distinctShape);
        return Moves.expand(result, shape);
    }

    /** The operands in the shape that a computed one had before it was reshaped; or null if one of the others cannot follow for free. */
    private static Term[] beforeReshape(Term[] operands, long[] shape) {
        long length = Shapes.size(shape);
        Term computed = null;
        for (Term operand : operands) {
            if (operand.length == length && operand.isWhole() && operand.source().operands.length > 0) {
                computed =
                        computed == null && operand.definition instanceof Definition.View ? operand.source() : computed;
            }
        }
        if (computed == null || length == 0) {
            return null;
        }
        var before = new Term[operands.length];
        for (int k = 0; k < operands.length; k++) {
            Term operand = operands[k];
            boolean isRow = operand.rank() > 0
                    && computed.rank() > 0
                    && operand.length == operand.shape[operand.rank() - 1]
                    && operand.length == computed.shape[computed.rank() - 1];
            boolean isFused = operand.source().operands.length > 0 && operand.isWhole();
            long[] own = operand.length == length
                    ? computed.shape
                    : operand.length == 1 ? Term.NO_AXES : isRow ? new long[] {operand.length} : null;
            if (own == null
                    || operand.layout().reshape(own) == null
                    || (isFused && operand.length == length && !Arrays.equals(operand.source().shape, own))) {
                return null;
            }
            before[k] = Moves.reshape(operand, own);
        }
        return before;
    }

    /** A copy of all the elements, which is stored where nothing else has to be. */
    public static Term copy(Term x) {
        return new Term(x.type, x.shape, PLAIN.get(Operator.COPY), x);
    }

    /** The values of a term, on which the host runs a check before it gives any result that needs them. */
    public static Term checked(Term x, Consumer<HostTensor> check) {
        return apply(new Definition.Elementwise(Operator.COPY, null, null, check), x.type, x);
    }

    /** A number in the type of a term. For integers, the infinities stand for the least and the largest. */
    public static Term like(Term x, double value) {
        if (x.type.isInteger() && Double.isInfinite(value)) {
            return Term.known(
                    HostTensor.ofLongs(x.type, Term.NO_AXES, new long[] {value < 0 ? x.type.least() : x.type.most()}));
        }
        return Term.scalar(x.type, value);
    }

    public static Term add(Term a, Term b) {
        return apply(Operator.ADD, a, b);
    }

    public static Term sub(Term a, Term b) {
        return apply(Operator.SUB, a, b);
    }

    public static Term mul(Term a, Term b) {
        return apply(Operator.MUL, a, b);
    }

    public static Term div(Term a, Term b) {
        return apply(Operator.DIV, a, b.type.isFloat() ? b : checked(b, Arithmetic::requireNoZero));
    }

    private static void requireNoZero(HostTensor divisors) {
        for (long divisor : divisors.longs()) {
            if (divisor == 0) {
                throw new IllegalArgumentException("the model divides an integer by zero");
            }
        }
    }

    public static Term min(Term a, Term b) {
        return apply(a.type == DataType.BOOL ? Operator.AND : Operator.MIN, a, b);
    }

    public static Term max(Term a, Term b) {
        return apply(a.type == DataType.BOOL ? Operator.OR : Operator.MAX, a, b);
    }

    public static Term neg(Term x) {
        return x.type.isFloat() ? apply(Operator.NEG, x) : sub(like(x, 0), x);
    }

    public static Term abs(Term x) {
        return x.type.isFloat() ? apply(Operator.ABS, x) : x.type.isUnsigned() ? x : max(x, neg(x));
    }

    public static Term sqrt(Term x) {
        return apply(Operator.SQRT, requireFloats(x));
    }

    /** The exact form of a function. */
    public static Term call(MathFunction function, Term... arguments) {
        return call(function, Form.EXACT, arguments);
    }

    public static Term call(MathFunction function, Form form, Term... arguments) {
        arguments[0].requireTypeOf(requireFloats(arguments[arguments.length - 1]));
        return apply(new Definition.Elementwise(Operator.FUNCTION, function, form, null), arguments[0].type, arguments);
    }

    static Term requireFloats(Term x) {
        if (!x.type.isFloat()) {
            throw new IllegalArgumentException("it needs floating-point values, not " + x.type);
        }
        return x;
    }

    public static Term equal(Term a, Term b) {
        if (a.type != DataType.STRING || b.type != DataType.STRING) {
            return apply(Operator.EQUAL, a, b);
        }
        return Term.onHost(DataType.BOOL, Arithmetic::equalStrings, a, b);
    }

    private static HostTensor equalStrings(List<HostTensor> tensors) {
        var x = (String[]) tensors.getFirst().array();
        var y = (String[]) tensors.getLast().array();
        var equal = new boolean[x.length];
        for (int k = 0; k < x.length; k++) {
            equal[k] = x[k].equals(y[k]);
        }
        return HostTensor.vector(DataType.BOOL, equal);
    }

    public static Term differs(Term a, Term b) {
        return apply(Operator.NOT_EQUAL, a, b);
    }

    public static Term less(Term a, Term b) {
        return apply(Operator.LESS, a, b);
    }

    public static Term atMost(Term a, Term b) {
        return apply(Operator.AT_MOST, a, b);
    }

    public static Term where(Term condition, Term yes, Term no) {
        yes.requireTypeOf(no);
        if (condition.type != DataType.BOOL) {
            throw new IllegalArgumentException("a condition must be BOOL, not " + condition.type);
        }
        return yes.type == DataType.STRING
                ? Term.onHost(yes.type, Arithmetic::chosenStrings, condition, yes, no)
                : apply(Operator.WHERE, yes.type, condition, yes, no);
    }

    private static HostTensor chosenStrings(List<HostTensor> tensors) {
        var holds = (boolean[]) tensors.getFirst().array();
        var chosen = new String[holds.length];
        for (int k = 0; k < holds.length; k++) {
            chosen[k] = ((String[]) tensors.get(holds[k] ? 1 : 2).array())[k];
        }
        return HostTensor.vector(DataType.STRING, chosen);
    }

    /** An integer rounds once to a float. A float truncates and saturates, and NaN becomes the least integer. */
    public static Term cast(Term x, DataType type) {
        if (x.type == type) {
            return x;
        }
        type.storage();
        if (x.type == DataType.UINT64 && type.isFloat()) {
            return Unsigned.toFloat(x, type);
        } else if (x.type.isFloat() && type == DataType.UINT64) {
            return Unsigned.ofFloat(x);
        }
        return type == DataType.BOOL ? differs(x, like(x, 0)) : apply(Operator.CAST, type, x);
    }

    /** The i32 nearest to each f32, with ties to even. Their magnitudes are below 2^22. */
    public static Term nearest(Term x) {
        return apply(Operator.NEAREST, DataType.INT32, x);
    }

    /** Computes a compound function of f16 values in f32, and rounds its result once. */
    public static Term widened(Term x, UnaryOperator<Term> function) {
        return cast(function.apply(cast(x, x.type.arithmetic())), x.type);
    }
}
