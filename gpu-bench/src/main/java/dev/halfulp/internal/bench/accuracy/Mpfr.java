package dev.halfulp.internal.bench.accuracy;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** GNU MPFR's functions, correctly rounded to a precision. Not thread-safe. */
@SuppressWarnings("restricted")
final class Mpfr {
    private static final int STRUCT_BYTES = 32;
    private static final int NEAREST = 0;

    private final SymbolLookup library = SymbolLookup.libraryLookup(Tool.MPFR.require(), Arena.global());
    private final Map<String, MethodHandle> handles = new HashMap<>();
    private final MemorySegment x = number(53);
    private final MemorySegment y = number(53);
    private final MemorySegment result;

    /** Works to a number of bits, which should be well beyond those of the results that it is to judge. */
    Mpfr(long bits) {
        result = number(bits);
    }

    private MemorySegment number(long bits) {
        MemorySegment number = Arena.global().allocate(STRUCT_BYTES, Long.BYTES);
        call("init2", JAVA_INT, number, bits);
        return number;
    }

    /** Computes a function. One of one argument ignores the second. */
    Mpfr of(MathFunction function, double first, double second) {
        call("set_d", JAVA_INT, x, first, NEAREST);
        call("set_d", JAVA_INT, y, second, NEAREST);
        switch (function) {
            case SIGMOID -> {
                call("neg", JAVA_INT, result, x, NEAREST);
                call("exp", JAVA_INT, result, result, NEAREST);
                call("add_d", JAVA_INT, result, result, 1.0, NEAREST);
                call("d_div", JAVA_INT, result, 1.0, result, NEAREST);
            }
            case SOFTPLUS -> {
                call("set_d", JAVA_INT, result, -Math.abs(first), NEAREST);
                call("exp", JAVA_INT, result, result, NEAREST);
                call("log1p", JAVA_INT, result, result, NEAREST);
                call("add_d", JAVA_INT, result, result, Math.max(first, 0), NEAREST);
            }
            // MPFR's own gives +Inf for -0.
            case RSQRT -> {
                call("sqrt", JAVA_INT, result, x, NEAREST);
                call("d_div", JAVA_INT, result, 1.0, result, NEAREST);
            }
            case SIGN -> call("set_d", JAVA_INT, result, Math.signum(first), NEAREST);
            case COPYSIGN -> call("set_d", JAVA_INT, result, StrictMath.copySign(first, second), NEAREST);
            case FLOOR, CEIL, TRUNC -> call("rint_" + function.cName(), JAVA_INT, result, x, NEAREST);
            default -> {
                if (function.arity() == 2) {
                    call(function.cName(), JAVA_INT, result, x, y, NEAREST);
                } else {
                    call(function.cName(), JAVA_INT, result, x, NEAREST);
                }
            }
        }
        return this;
    }

    float toFloat() {
        return (float) call("get_flt", JAVA_FLOAT, result, NEAREST);
    }

    double toDouble() {
        return (double) call("get_d", JAVA_DOUBLE, result, NEAREST);
    }

    /** How far a double is from the result, in units in the last place of the result. */
    double ulpsFrom(double value) {
        double rounded = toDouble();
        if (!Double.isFinite(rounded) || !Double.isFinite(value) || (rounded == 0 && value == 0)) {
            return Double.compare(rounded, value) == 0 ? 0 : Double.POSITIVE_INFINITY;
        }
        int towardZero = 1;
        int unit =
                Math.max(Math.getExponent((double) call("get_d", JAVA_DOUBLE, result, towardZero)), Double.MIN_EXPONENT)
                        - 52;
        call("sub_d", JAVA_INT, x, result, value, NEAREST);
        call("mul_2si", JAVA_INT, x, x, (long) -unit, NEAREST);
        return Math.abs((double) call("get_d", JAVA_DOUBLE, x, NEAREST));
    }

    private Object call(String name, MemoryLayout returned, Object... arguments) {
        MethodHandle handle = handles.computeIfAbsent(name, _ -> {
            MemoryLayout[] layouts = Stream.of(arguments)
                    .map(argument -> switch (argument) {
                        case Integer _ -> JAVA_INT;
                        case Long _ -> JAVA_LONG;
                        case Double _ -> JAVA_DOUBLE;
                        default -> ADDRESS;
                    })
                    .toArray(MemoryLayout[]::new);
            return Linker.nativeLinker()
                    .downcallHandle(library.findOrThrow("mpfr_" + name), FunctionDescriptor.of(returned, layouts))
                    .asSpreader(Object[].class, layouts.length)
                    .asType(MethodType.methodType(Object.class, Object[].class));
        });
        try {
            return handle.invokeExact(arguments);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
