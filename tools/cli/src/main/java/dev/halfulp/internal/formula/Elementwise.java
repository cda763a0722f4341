package dev.halfulp.internal.formula;

import dev.halfulp.Accuracy;
import dev.halfulp.Condition;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.math.MathFunction;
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
public record Elementwise(int arity, BiFunction<List<Expr>, Accuracy, Expr> body, Optional<DType> castsTo) {
    /** By name. */
    static final Map<String, Elementwise> ALL = table();

    private static Map<String, Elementwise> table() {
        var all = new TreeMap<String, Elementwise>();
        all.put("negative", unary(Expr::neg));
        all.put("abs", unary(Expr::abs));
        all.put("sqrt", unary(Expr::sqrt));
        all.put("gelu", unary(Expr::gelu));
        all.put("square", unary(x -> x.mul(x)));
        all.put("isnan", unary(x -> x.isNaN().where(1, 0)));
        all.put("logical_not", unary(x -> x.equalTo(0).where(1, 0)));
        all.put("add", binary(Expr::add));
        all.put("subtract", binary(Expr::sub));
        all.put("multiply", binary(Expr::mul));
        all.put("divide", binary(Expr::div));
        all.put("minimum", binary(Expr::min));
        all.put("maximum", binary(Expr::max));
        all.put("less", test(Expr::lessThan));
        all.put("less_equal", test(Expr::atMost));
        all.put("greater", test(Expr::greaterThan));
        all.put("greater_equal", test(Expr::atLeast));
        all.put("equal", test(Expr::equalTo));
        all.put("not_equal", test(Expr::notEqualTo));
        all.put("logical_and", test((a, b) -> a.notEqualTo(0).and(b.notEqualTo(0))));
        all.put("logical_or", test((a, b) -> a.notEqualTo(0).or(b.notEqualTo(0))));
        all.put("fma", of(3, x -> x.get(0).fma(x.get(1), x.get(2))));
        all.put("clip", of(3, x -> x.get(0).clamp(x.get(1), x.get(2))));
        all.put("where", of(3, x -> x.get(0).notEqualTo(0).where(x.get(1), x.get(2))));
        for (DType dtype : DType.values()) {
            all.put(
                    "float" + 8 * dtype.bytes(),
                    new Elementwise(1, (x, _) -> x.getFirst().cast(dtype), Optional.of(dtype)));
        }
        for (MathFunction function : MathFunction.values()) {
            all.put(
                    function.cName(),
                    new Elementwise(
                            function.arity(),
                            (x, accuracy) -> PublicFunctions.apply(function, x, accuracy),
                            Optional.empty()));
        }
        return Collections.unmodifiableMap(all);
    }

    private static Elementwise of(int arity, Function<List<Expr>, Expr> body) {
        return new Elementwise(arity, (arguments, _) -> body.apply(arguments), Optional.empty());
    }

    private static Elementwise unary(UnaryOperator<Expr> body) {
        return of(1, x -> body.apply(x.getFirst()));
    }

    private static Elementwise binary(BinaryOperator<Expr> body) {
        return of(2, x -> body.apply(x.getFirst(), x.getLast()));
    }

    private static Elementwise test(BiFunction<Expr, Expr, Condition> body) {
        return binary((a, b) -> body.apply(a, b).where(1, 0));
    }

    /** The arguments whose type the result has. The condition of a where may have any. */
    <T> List<T> values(List<T> arguments) {
        return equals(ALL.get("where")) ? arguments.subList(1, arguments.size()) : arguments;
    }
}
