package dev.halfulp.internal.bridge;

import dev.halfulp.Accuracy;
import dev.halfulp.Expr;
import dev.halfulp.Precision;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.math.MathFunction;
import java.util.List;

/** The method of {@link Expr} for each function of the math library. */
public final class PublicFunctions {
    private PublicFunctions() {}

    /** The function of some expressions, through the public API. */
    public static Expr apply(MathFunction function, List<? extends Expr> arguments, Accuracy accuracy) {
        Expr x = arguments.getFirst();
        return switch (function) {
            case LOG -> x.log(accuracy);
            case LOG2 -> x.log2(accuracy);
            case LOG10 -> x.log10(accuracy);
            case LOG1P -> x.log1p(accuracy);
            case EXP -> x.exp(accuracy);
            case EXP2 -> x.exp2(accuracy);
            case EXPM1 -> x.expm1(accuracy);
            case SIN -> x.sin(accuracy);
            case COS -> x.cos(accuracy);
            case TANH -> x.tanh(accuracy);
            case ERF -> x.erf(accuracy);
            case SIGMOID -> x.sigmoid(accuracy);
            case POW -> x.pow(arguments.getLast());
            case ATAN2 -> x.atan2(arguments.getLast());
            case TAN -> x.tan(accuracy);
            case ASIN -> x.asin(accuracy);
            case ACOS -> x.acos(accuracy);
            case ATAN -> x.atan(accuracy);
            case SINH -> x.sinh(accuracy);
            case COSH -> x.cosh(accuracy);
            case ASINH -> x.asinh(accuracy);
            case ACOSH -> x.acosh(accuracy);
            case ATANH -> x.atanh(accuracy);
            case EXP10 -> x.exp10(accuracy);
            case CBRT -> x.cbrt(accuracy);
            case ERFC -> x.erfc(accuracy);
            case RSQRT -> x.rsqrt(accuracy);
            case SOFTPLUS -> x.softplus(accuracy);
            case FLOOR -> x.floor();
            case CEIL -> x.ceil();
            case TRUNC -> x.trunc();
            case RINT -> x.rint();
            case SIGN -> x.sign();
            case HYPOT -> x.hypot(arguments.getLast());
            case COPYSIGN -> x.copysign(arguments.getLast());
        };
    }

    /** The order of the products in a precision. */
    public static Contraction.Order order(Precision precision) {
        return precision == Precision.FIXED16 ? Contraction.Order.FIXED16 : Contraction.Order.CHAINS;
    }
}
