package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.functions.Acosh;
import dev.halfulp.internal.math.functions.AsinAcos;
import dev.halfulp.internal.math.functions.Asinh;
import dev.halfulp.internal.math.functions.Atan;
import dev.halfulp.internal.math.functions.Atan2;
import dev.halfulp.internal.math.functions.Atanh;
import dev.halfulp.internal.math.functions.Cbrt;
import dev.halfulp.internal.math.functions.Erf;
import dev.halfulp.internal.math.functions.Erfc;
import dev.halfulp.internal.math.functions.Exp;
import dev.halfulp.internal.math.functions.Exp10;
import dev.halfulp.internal.math.functions.Exp2;
import dev.halfulp.internal.math.functions.Expm1;
import dev.halfulp.internal.math.functions.Forms;
import dev.halfulp.internal.math.functions.Hypot;
import dev.halfulp.internal.math.functions.Log;
import dev.halfulp.internal.math.functions.Log10;
import dev.halfulp.internal.math.functions.Log1p;
import dev.halfulp.internal.math.functions.Log2;
import dev.halfulp.internal.math.functions.Pow;
import dev.halfulp.internal.math.functions.Rsqrt;
import dev.halfulp.internal.math.functions.Sigmoid;
import dev.halfulp.internal.math.functions.SinCos;
import dev.halfulp.internal.math.functions.SinhCosh;
import dev.halfulp.internal.math.functions.Softplus;
import dev.halfulp.internal.math.functions.Tan;
import dev.halfulp.internal.math.functions.Tanh;
import dev.halfulp.internal.math.functions.Unrounded;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The functions. Each stores any NaN as the canonical one. */
@SuppressWarnings("ImmutableEnumChecker") // Routines are made on first use, and never change.
public enum MathFunction {
    LOG,
    LOG2,
    LOG10,
    LOG1P,
    EXP,
    EXP2,
    EXPM1,
    SIN,
    COS,
    TANH,
    ERF,
    SIGMOID,
    POW,
    ATAN2,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    SINH,
    COSH,
    ASINH,
    ACOSH,
    ATANH,
    EXP10,
    CBRT,
    ERFC,
    RSQRT,
    SOFTPLUS,
    HYPOT,
    FLOOR,
    CEIL,
    TRUNC,
    RINT,
    SIGN,
    COPYSIGN;

    private final Map<List<Object>, Routine> routines = new ConcurrentHashMap<>();

    Forms forms() {
        return switch (this) {
            case LOG -> new Log();
            case LOG2 -> new Log2();
            case LOG10 -> new Log10();
            case LOG1P -> new Log1p();
            case EXP -> new Exp();
            case EXP2 -> new Exp2();
            case EXPM1 -> new Expm1();
            case SIN -> new SinCos(0);
            case COS -> new SinCos(1);
            case TANH -> new Tanh();
            case ERF -> new Erf();
            case SIGMOID -> new Sigmoid();
            case POW -> new Pow();
            case ATAN2 -> new Atan2();
            case TAN -> new Tan();
            case ASIN -> new AsinAcos(false);
            case ACOS -> new AsinAcos(true);
            case ATAN -> new Atan();
            case SINH -> new SinhCosh(true);
            case COSH -> new SinhCosh(false);
            case ASINH -> new Asinh();
            case ACOSH -> new Acosh();
            case ATANH -> new Atanh();
            case EXP10 -> new Exp10();
            case CBRT -> new Cbrt();
            case ERFC -> new Erfc();
            case RSQRT -> new Rsqrt();
            case SOFTPLUS -> new Softplus();
            case HYPOT -> new Hypot();
            case FLOOR -> Unrounded.FLOOR;
            case CEIL -> Unrounded.CEIL;
            case TRUNC -> Unrounded.TRUNC;
            case RINT -> Unrounded.RINT;
            case SIGN -> Unrounded.SIGN;
            case COPYSIGN -> Unrounded.COPYSIGN;
        };
    }

    /** The function for a float type. Halves have no fast forms. That for f16 takes floats, and gives one that is to be narrowed. */
    public Routine routine(Type type, Form form) {
        return routines.computeIfAbsent(
                List.of(type, form),
                _ -> Routine.of(type == Type.F16 ? Type.F32 : type, arity(), arguments -> {
                    Forms forms = forms();
                    Node x = arguments.getFirst();
                    Node y = arguments.getLast();
                    return switch (type) {
                        case F16 -> forms.forHalves(x, y);
                        case F32 ->
                            (form == Form.FAST ? forms.fast(x) : Optional.<Node>empty())
                                    .orElseGet(() -> forms.exact(x, y));
                        case F64 ->
                            (form == Form.FAST ? forms.fastInDouble(x) : Optional.<Node>empty())
                                    .orElseGet(() -> forms.inDouble(x, y));
                        case BOOL, I8, U8, I32, I64 ->
                            throw new IllegalArgumentException(this + " is not defined on " + type);
                    };
                }));
    }

    /** The function of some values of any float type. */
    public Node call(List<Node> arguments, Form form) {
        Type type = arguments.getFirst().type();
        Routine routine = routine(type, form);
        return new Node.Call(
                        routine,
                        arguments.stream()
                                .map(argument ->
                                        argument.convert(routine.inputs().getFirst()))
                                .toList())
                .convert(type);
    }

    /** Its name in C, without a suffix for the type. */
    public String cName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public int arity() {
        return this == POW || this == ATAN2 || this == HYPOT || this == COPYSIGN ? 2 : 1;
    }

    /** Whether the exact form is correctly rounded in f64 too. */
    public boolean isExactInDouble() {
        return forms().exactInDouble().isPresent();
    }

    /** Whether there is a fast form in f32. */
    public boolean hasFastForm() {
        return forms().fast(new Node.Input(Type.F32, 0)).isPresent();
    }

    /** Whether there is a fast form in f64. */
    public boolean hasFastFormInDouble() {
        return forms().fastInDouble(new Node.Input(Type.F64, 0)).isPresent();
    }

    /** Finds a function by its name in C, for doubles or for floats. */
    public static Optional<MathFunction> named(String name) {
        return Stream.of(values())
                .filter(each -> name.equals(each.cName()) || name.equals(each.cName() + "f"))
                .findFirst();
    }
}
