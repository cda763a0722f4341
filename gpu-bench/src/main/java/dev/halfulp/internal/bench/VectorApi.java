package dev.halfulp.internal.bench;

import dev.halfulp.internal.conformance.Descriptor;
import dev.halfulp.internal.math.MathFunction;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jdk.incubator.vector.VectorOperators;

/** The Vector API's functions, as contenders. */
public final class VectorApi {
    /** Each is made once, so that it is compiled once. */
    private static final Map<String, HostWorkload.Loop> LOOPS = new ConcurrentHashMap<>();

    private VectorApi() {}

    /** The same function, or the nearest in cost where the API lacks it. */
    public static Contender.OnHost nearest(MathFunction function) {
        String operators = Descriptor.of(function).peer().operators();
        return new Contender.OnHost(
                "Vector API " + operators.replace(" ", ", then "),
                function.arity(),
                LOOPS.computeIfAbsent(operators, VectorApi::loop));
    }

    /** Whether {@link #nearest} is the function itself. */
    public static boolean has(MathFunction function) {
        return Descriptor.of(function).peer().operators().equals(function.name());
    }

    private static HostWorkload.Loop loop(String operators) {
        return Specialized.copyOf(
                OperatorLoop.class,
                HostWorkload.Loop.class,
                Stream.of(operators.split(" ")).map(VectorApi::operator).toList());
    }

    private static Object operator(String name) {
        try {
            return VectorOperators.class.getField(name).get(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("the Vector API has no operator " + name, e);
        }
    }
}
