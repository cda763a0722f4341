package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.call;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.less;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;
import static dev.halfulp.internal.tensor.graph.Arithmetic.widened;

import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The operators that work on each element alone. */
final class ElementwiseOperators {
    /** The operators that are the math library's functions of the same names. */
    private static final List<String> FUNCTIONS = List.of(
            "Exp",
            "Log",
            "Sin",
            "Cos",
            "Tan",
            "Asin",
            "Acos",
            "Atan",
            "Sinh",
            "Cosh",
            "Tanh",
            "Asinh",
            "Acosh",
            "Atanh",
            "Sigmoid",
            "Softplus",
            "Erf",
            "Floor",
            "Ceil",
            "Sign");

    private ElementwiseOperators() {}

    static void addTo(Operators table) {
        binary(table, "Add", Arithmetic::add);
        binary(table, "Sub", Arithmetic::sub);
        binary(table, "Mul", Arithmetic::mul);
        binary(table, "Div", Arithmetic::div);
        binary(table, "Pow", ElementwiseOperators::pow);
        binary(table, "Equal", Arithmetic::equal);
        binary(table, "Less", Arithmetic::less);
        binary(table, "LessOrEqual", Arithmetic::atMost);
        binary(table, "Greater", (a, b) -> less(b, a));
        binary(table, "GreaterOrEqual", (a, b) -> Arithmetic.atMost(b, a));
        binary(table, "And", Arithmetic::min);
        binary(table, "Or", Arithmetic::max);
        binary(table, "Xor", Arithmetic::differs);
        binary(table, "PRelu", (x, slope) -> where(less(x, like(x, 0)), mul(x, slope), x));
        unary(table, "Not", x -> Arithmetic.equal(x, like(x, 0)));
        unary(table, "IsNaN", x -> Arithmetic.differs(x, x));
        unary(table, "Neg", Arithmetic::neg);
        unary(table, "Abs", Arithmetic::abs);
        unary(table, "Sqrt", Arithmetic::sqrt);
        unary(table, "Reciprocal", x -> Arithmetic.div(like(x, 1), x));
        unary(table, "Relu", x -> Arithmetic.max(x, like(x, 0)));
        compound(table, "HardSwish", x -> mul(x, hardSigmoid(x, 1.0 / 6, 0.5)));
        compound(table, "Mish", x -> mul(x, call(MathFunction.TANH, call(MathFunction.SOFTPLUS, x))));
        compound(table, "Softsign", x -> Arithmetic.div(x, add(Arithmetic.abs(x), like(x, 1))));
        table.add("Identity", 1, 1, _ -> Lowering.of(in -> in.value(0)));
        for (String name : FUNCTIONS) {
            function(table, name, MathFunction.valueOf(name.toUpperCase(Locale.ROOT)));
        }
        function(table, "Round", MathFunction.RINT);
        variadic(table, "Min", Arithmetic::min);
        variadic(table, "Max", Arithmetic::max);
        variadic(table, "Sum", Arithmetic::add);
        table.add("Where", 3, 3, _ -> Lowering.of(in -> where(in.get(0), in.get(1), in.get(2))));
        table.add("LeakyRelu", 1, 1, node -> belowZero(node.number("alpha", 0.01f), x -> x));
        table.add("Elu", 1, 1, node -> belowZero(node.number("alpha", 1), x -> call(MathFunction.EXPM1, x)));
        table.add("HardSigmoid", 1, 1, ElementwiseOperators::hardSigmoid);
        table.add("Selu", 1, 1, ElementwiseOperators::selu);
        table.add("Swish", 1, 1, node -> swish(node.number("alpha", 1)));
        table.add("IsInf", 1, 1, ElementwiseOperators::isInfinite);
        table.add("Mean", 1, Integer.MAX_VALUE, _ -> Lowering.of(in -> mean(in.all())));
        table.add("Mod", 2, 2, node -> {
            BinaryOperator<Term> remainder = node.flag("fmod", false) ? Remainders::truncated : Remainders::floored;
            return Lowering.of(in -> remainder.apply(in.get(0), in.get(1)));
        });
        table.add("CastLike", 2, 2, node -> {
            node.ignore("saturate", "round_mode");
            return Lowering.of(in -> cast(in.get(0), in.get(1).type));
        });
        table.add("Gelu", 1, 1, ElementwiseOperators::gelu);
        table.add("Clip", 1, 3, ElementwiseOperators::clip);
        table.add("Cast", 1, 1, ElementwiseOperators::castTo);
        table.add("Dropout", 1, 3, 2, ElementwiseOperators::dropout);
    }

    private static void function(Operators table, String name, MathFunction function) {
        unary(
                table,
                name,
                x -> x.type.isInteger() ? cast(call(function, cast(x, DataType.F64)), x.type) : call(function, x));
    }

    private static void unary(Operators table, String name, UnaryOperator<Term> function) {
        table.add(name, 1, 1, _ -> Lowering.of(in -> function.apply(in.get(0))));
    }

    /** Adds an operator of several operations. f16 values are converted to f32 first, and the result rounds once. */
    private static void compound(Operators table, String name, UnaryOperator<Term> function) {
        unary(table, name, x -> widened(x, function));
    }

    private static void binary(Operators table, String name, BinaryOperator<Term> function) {
        table.add(name, 2, 2, _ -> Lowering.of(in -> function.apply(in.get(0), in.get(1))));
    }

    private static void variadic(Operators table, String name, BinaryOperator<Term> function) {
        table.add(
                name,
                1,
                Integer.MAX_VALUE,
                _ -> Lowering.of(in -> in.all().stream().reduce(function).orElseThrow()));
    }

    private static Term pow(Term x, Term y) {
        if (x.type.isInteger() && y.type.isInteger()) {
            return cast(Arithmetic.apply(Operator.POWER, cast(x, DataType.INT64), cast(y, DataType.INT64)), x.type);
        } else if (y.length == 1
                && y.rank() <= x.rank()
                && y.constant().filter(exponent -> exponent.doubles()[0] == 2).isPresent()) {
            // The product is the correctly rounded square.
            return mul(x, x);
        }
        DataType type = x.type == y.type ? x.type : DataType.F64;
        return cast(call(MathFunction.POW, cast(x, type), cast(y, type)), x.type);
    }

    private static Lowering belowZero(double alpha, UnaryOperator<Term> function) {
        return Lowering.of(in ->
                widened(in.get(0), x -> where(less(x, like(x, 0)), mul(function.apply(x), like(x, alpha)), x)));
    }

    private static Lowering hardSigmoid(Node node) {
        double alpha = node.number("alpha", 0.2f);
        double beta = node.number("beta", 0.5f);
        return Lowering.of(in -> widened(in.get(0), x -> hardSigmoid(x, alpha, beta)));
    }

    private static Term hardSigmoid(Term x, double alpha, double beta) {
        Term line = add(mul(x, like(x, alpha)), like(x, beta));
        return Arithmetic.min(Arithmetic.max(line, like(x, 0)), like(x, 1));
    }

    private static Lowering selu(Node node) {
        double gamma = node.number("gamma", 1.050701f);
        double alpha = node.number("alpha", 1.6732632f);
        return Lowering.of(in -> widened(in.get(0), x -> {
            Term below = mul(call(MathFunction.EXPM1, x), like(x, alpha));
            return mul(where(less(x, like(x, 0)), below, x), like(x, gamma));
        }));
    }

    static Lowering swish(double alpha) {
        return Lowering.of(in -> widened(in.get(0), x -> mul(x, call(MathFunction.SIGMOID, mul(x, like(x, alpha))))));
    }

    private static Lowering isInfinite(Node node) {
        // Nothing equals NaN.
        double low = node.flag("detect_negative", true) ? Double.NEGATIVE_INFINITY : Double.NaN;
        double high = node.flag("detect_positive", true) ? Double.POSITIVE_INFINITY : Double.NaN;
        return Lowering.of(in -> {
            Term x = in.get(0);
            return Arithmetic.max(Arithmetic.equal(x, like(x, low)), Arithmetic.equal(x, like(x, high)));
        });
    }

    private static Term mean(List<Term> terms) {
        Term sum = terms.stream()
                .map(x -> cast(x, x.type.arithmetic()))
                .reduce(Arithmetic::add)
                .orElseThrow();
        return cast(Arithmetic.div(sum, like(sum, terms.size())), terms.getFirst().type);
    }

    private static Lowering gelu(Node node) {
        boolean byTanh = node.choice("approximate", "none", "tanh").equals("tanh");
        return Lowering.of(in -> Activations.gelu(in.get(0), byTanh));
    }

    private static Lowering clip(Node node) {
        Optional<Term> least = node.find("min").map(Term::weights);
        Optional<Term> most = node.find("max").map(Term::weights);
        return Lowering.of(in -> {
            Term x = in.get(0);
            Term raised = (in.has(1) ? Optional.of(in.get(1)) : least)
                    .map(bound -> Arithmetic.max(x, cast(bound, x.type)))
                    .orElse(x);
            return (in.has(2) ? Optional.of(in.get(2)) : most)
                    .map(bound -> Arithmetic.min(raised, cast(bound, x.type)))
                    .orElse(raised);
        });
    }

    private static Lowering castTo(Node node) {
        // These two concern only 8-bit floats.
        node.ignore("saturate", "round_mode");
        DataType type = node.type("to");
        return Lowering.of(in -> cast(in.get(0), type));
    }

    /** Outside training, nothing is dropped. */
    private static Lowering dropout(Node node) {
        node.ignore("ratio", "seed");
        if (node.opset < 7 && !node.flag("is_test", false)) {
            node.refuse("is_test = 0");
        }
        return in -> {
            Term x = in.get(0);
            if (in.has(2)
                    && in.single(2).longs()[0] != 0
                    && !(in.has(1) && in.single(1).doubles()[0] == 0)) {
                throw new IllegalArgumentException("training_mode is not supported");
            }
            return List.of(x, Moves.expand(Term.scalar(node.opset < 10 ? x.type : DataType.BOOL, 1), x.shape));
        };
    }
}
