package dev.halfulp.internal.formula;

import dev.halfulp.DType;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The operators and functions that work element by element, under NumPy's names. A comparison gives 1 or 0. */
public record Elementwise(int arity, BiFunction<Term[], Form, Term> body, Optional<DType> castsTo) {
    /** By name. */
    static final Map<String, Elementwise> ALL = table();

    private static Map<String, Elementwise> table() {
        var all = new TreeMap<String, Elementwise>();
        all.put("negative", unary(Arithmetic::neg));
        all.put("abs", unary(Arithmetic::abs));
        all.put("sqrt", unary(Arithmetic::sqrt));
        all.put("gelu", unary(x -> Activations.gelu(x, false)));
        all.put("square", unary(x -> Arithmetic.mul(x, x)));
        all.put("isnan", unary(x -> Arithmetic.cast(Arithmetic.differs(x, x), x.type)));
        all.put("logical_not", unary(x -> Arithmetic.cast(Arithmetic.equal(x, Arithmetic.like(x, 0)), x.type)));
        all.put("add", binary(Arithmetic::add));
        all.put("subtract", binary(Arithmetic::sub));
        all.put("multiply", binary(Arithmetic::mul));
        all.put("divide", binary(Arithmetic::div));
        all.put("minimum", binary(Arithmetic::min));
        all.put("maximum", binary(Arithmetic::max));
        all.put("less", test(Arithmetic::less));
        all.put("less_equal", test(Arithmetic::atMost));
        all.put("greater", test((a, b) -> Arithmetic.less(b, a)));
        all.put("greater_equal", test((a, b) -> Arithmetic.atMost(b, a)));
        all.put("equal", test(Arithmetic::equal));
        all.put("not_equal", test(Arithmetic::differs));
        all.put("logical_and", test((a, b) -> Arithmetic.min(truth(a), truth(b))));
        all.put("logical_or", test((a, b) -> Arithmetic.max(truth(a), truth(b))));
        all.put("fma", of(3, x -> Arithmetic.apply(Operator.FMA, x)));
        all.put("clip", of(3, x -> Arithmetic.min(Arithmetic.max(x[0], x[1]), x[2])));
        all.put("where", of(3, x -> Arithmetic.where(truth(x[0]), x[1], x[2])));
        for (DType dtype : DType.values()) {
            all.put(
                    "float" + 8 * dtype.bytes(),
                    new Elementwise(1, (x, _) -> Arithmetic.cast(x[0], HostArrays.typeOf(dtype)), Optional.of(dtype)));
        }
        for (MathFunction function : MathFunction.values()) {
            all.put(
                    function.cName(),
                    new Elementwise(
                            function.arity(), (x, form) -> Arithmetic.call(function, form, x), Optional.empty()));
        }
        return Collections.unmodifiableMap(all);
    }

    private static Elementwise of(int arity, Function<Term[], Term> body) {
        return new Elementwise(arity, (arguments, _) -> body.apply(arguments), Optional.empty());
    }

    private static Elementwise unary(UnaryOperator<Term> body) {
        return of(1, x -> body.apply(x[0]));
    }

    private static Elementwise binary(BinaryOperator<Term> body) {
        return of(2, x -> body.apply(x[0], x[1]));
    }

    private static Elementwise test(BinaryOperator<Term> body) {
        return binary((a, b) -> Arithmetic.cast(body.apply(a, b), a.type));
    }

    private static Term truth(Term x) {
        return Arithmetic.cast(x, DataType.BOOL);
    }

    /** The arguments whose type the result has. The condition of a where may have any. */
    <T> List<T> values(List<T> arguments) {
        return equals(ALL.get("where")) ? arguments.subList(1, arguments.size()) : arguments;
    }
}
