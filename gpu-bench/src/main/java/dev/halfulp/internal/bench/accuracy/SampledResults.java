package dev.halfulp.internal.bench.accuracy;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.DType;
import dev.halfulp.internal.bench.OrdinaryInputs;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.Descriptor;
import dev.halfulp.internal.conformance.Reference;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Workload;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/** Some inputs of a function, and each contender's results for them. */
final class SampledResults {
    private static final int MPFR_BITS = 256;
    private static final ThreadLocal<Mpfr> MPFR = ThreadLocal.withInitial(() -> new Mpfr(MPFR_BITS));

    private final MathFunction function;
    private final DType dtype;
    private final NdArray[] arguments;
    private final NdArray[] results;

    SampledResults(MathFunction function, DType dtype, int contenders) {
        this.function = function;
        this.dtype = dtype;
        arguments = arrays(2);
        results = arrays(contenders);
    }

    private NdArray[] arrays(int count) {
        return Stream.generate(() -> NdArray.allocate(List.of((long) AccuracySuite.CHUNK), dtype))
                .limit(count)
                .toArray(NdArray[]::new);
    }

    /** Draws an input from each of some of the equal parts of a range. */
    void fill(Range range, long start, int length, long parts) {
        var random = new SplittableRandom(start);
        Function<SplittableRandom, Float> ordinary = OrdinaryInputs.of(function).second();
        Type type = Internals.type(dtype);
        for (int i = 0; i < length; i++) {
            long offset = (long) i * type.bytes();
            type.write(arguments[0].data(), offset, range.draw(start + i, parts, random));
            if (function.arity() > 1) {
                type.write(
                        arguments[1].data(),
                        offset,
                        i % 4 == 0
                                ? range.draw(random.nextLong(parts), parts, random)
                                : type.encode(ordinary.apply(random)));
            }
        }
    }

    void compute(Workload workload, int contender) {
        for (int argument = 0; argument < function.arity(); argument++) {
            workload.upload(argument, arguments[argument].data());
        }
        workload.run();
        workload.download(results[contender].data());
    }

    Errors[] compare(int from, int to) {
        Errors[] errors =
                Stream.generate(() -> new Errors(dtype)).limit(results.length).toArray(Errors[]::new);
        Reference reference = Descriptor.of(function).reference();
        for (int i = from; i < to; i++) {
            if (dtype == DType.F64) {
                compareDoubles(i, errors);
            } else {
                compareFloats(i, reference, errors);
            }
        }
        return errors;
    }

    private void compareFloats(int i, Reference reference, Errors[] errors) {
        float x = arguments[0].data().getAtIndex(JAVA_FLOAT, i);
        float y = arguments[1].data().getAtIndex(JAVA_FLOAT, i);
        double value = reference.inDouble().applyAsDouble(x, y);
        float rounded = reference.round(value, x, y);
        for (int k = 0; k < errors.length; k++) {
            float result = results[k].data().getAtIndex(JAVA_FLOAT, i);
            errors[k].add(x, y, Float.compare(result, rounded) == 0, Reference.ulps(result, rounded, value));
        }
    }

    private void compareDoubles(int i, Errors[] errors) {
        double x = arguments[0].get(i);
        double y = arguments[1].get(i);
        Mpfr exact = MPFR.get().of(function, x, y);
        for (int k = 0; k < errors.length; k++) {
            double result = results[k].get(i);
            errors[k].add(x, y, Double.compare(result, exact.toDouble()) == 0, exact.ulpsFrom(result));
        }
    }
}
