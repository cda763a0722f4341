package dev.halfulp.internal.bench;

import dev.halfulp.internal.math.MathFunction;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.incubator.vector.VectorOperators;

/** The Vector API's functions, as contenders. */
public final class VectorApi {
    /** Each is made once, so that it is compiled once. */
    private static final Map<VectorOperators.Operator, HostWorkload.Loop> LOOPS = new ConcurrentHashMap<>();

    private VectorApi() {}

    /** The same function, or the nearest in cost where the API lacks it. */
    public static Contender.OnHost nearest(MathFunction function) {
        VectorOperators.Operator operator = operator(function);
        return new Contender.OnHost(
                "Vector API " + operator.name(), function.arity(), LOOPS.computeIfAbsent(operator, VectorApi::loop));
    }

    /** Whether {@link #nearest} is the function itself. */
    public static boolean has(MathFunction function) {
        return operator(function).name().equals(function.name());
    }

    private static VectorOperators.Operator operator(MathFunction function) {
        return switch (function) {
            case LOG, LOG2 -> VectorOperators.LOG;
            case EXP, EXP2 -> VectorOperators.EXP;
            case TANH, ERF, SIGMOID -> VectorOperators.TANH;
            case LOG10 -> VectorOperators.LOG10;
            case LOG1P -> VectorOperators.LOG1P;
            case EXPM1 -> VectorOperators.EXPM1;
            case SIN -> VectorOperators.SIN;
            case COS -> VectorOperators.COS;
            case POW -> VectorOperators.POW;
            case ATAN2 -> VectorOperators.ATAN2;
        };
    }

    private static HostWorkload.Loop loop(VectorOperators.Operator operator) {
        return Specialized.copyOf(OperatorLoop.class, HostWorkload.Loop.class, List.of(operator));
    }
}
