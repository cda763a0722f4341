package dev.halfulp.internal.math;

import dev.halfulp.Accuracy;
import dev.halfulp.Expr;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The functions of one argument. Each stores any NaN as the canonical one. */
@SuppressWarnings("ImmutableEnumChecker") // Routines are immutable.
public enum MathFunction {
    LOG(ExactLog::of, FastLog::of, WideLog::of);

    private final Routine half;
    private final Routine exact;
    private final Routine fast;
    private final Routine wide;

    MathFunction(UnaryOperator<Node> exact, UnaryOperator<Node> fast, UnaryOperator<Node> wide) {
        this.half = Routine.of(Type.F32, x -> HalfFunctions.readyToNarrow(x, exact, wide));
        this.exact = Routine.of(Type.F32, exact);
        this.fast = Routine.of(Type.F32, fast);
        this.wide = Routine.of(Type.F64, wide);
    }

    /** The function for f32 or f64. Only f32 has a fast form. */
    public Routine routine(Type type, Accuracy accuracy) {
        return switch (type) {
            case F32 -> accuracy == Accuracy.FAST ? fast : exact;
            case F64 -> wide;
            case BOOL, I32, I64, F16 -> throw new IllegalArgumentException(this + " is not defined on " + type);
        };
    }

    /** Its name in C, without a suffix for the type. */
    public String cName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public int arity() {
        return exact.inputs().size();
    }

    public boolean hasFastForm() {
        return !fast.fingerprint().equals(exact.fingerprint());
    }

    /** Finds a function by its name in C, for doubles or for floats. */
    public static Optional<MathFunction> named(String name) {
        return Stream.of(values())
                .filter(each -> name.equals(each.cName()) || name.equals(each.cName() + "f"))
                .findFirst();
    }

    /** The function of some expressions, through the public API. */
    public Expr applyTo(List<? extends Expr> arguments, Accuracy accuracy) {
        Expr x = arguments.getFirst();
        return switch (this) {
            case LOG -> x.log(accuracy);
        };
    }

    /** The function of some values of any float type. */
    public Node call(List<Node> arguments, Accuracy accuracy) {
        Type type = arguments.getFirst().type();
        return type == Type.F16
                ? new Node.Call(
                                half,
                                arguments.stream()
                                        .map(argument -> argument.convert(Type.F32))
                                        .toList())
                        .convert(Type.F16)
                : new Node.Call(routine(type, accuracy), arguments);
    }
}
