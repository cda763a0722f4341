package dev.halfulp.internal.conformance;

import dev.halfulp.Accuracy;
import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The math library. {@link Digests} covers all of f32; these are the inputs that every device can afford. */
final class FunctionCases {
    private FunctionCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        for (MathFunction function :
                scale == Scale.TINY ? List.of(MathFunction.SIN, MathFunction.POW) : List.of(MathFunction.values())) {
            for (DType dtype : scale == Scale.TINY ? List.of(DType.F32) : List.of(DType.values())) {
                cases.add(new Case(
                        function.cName() + " in " + dtype,
                        buffers -> likeReference(buffers, function, Accuracy.EXACT, dtype, scale),
                        dtype == DType.F32 || function == MathFunction.LOG || function == MathFunction.EXP));
            }
            if (function.hasFastFormInDouble() && scale != Scale.TINY) {
                cases.add(new Case(
                        "fast " + function.cName() + " in F64",
                        buffers -> likeReference(buffers, function, Accuracy.FAST, DType.F64, scale),
                        false));
            }
            if (function.hasFastForm()) {
                cases.add(new Case(
                        "fast " + function.cName(),
                        buffers -> likeReference(buffers, function, Accuracy.FAST, DType.F32, scale)));
            }
        }
        if (scale != Scale.TINY) {
            cases.add(new Case("softmax, logSumExp and gelu", FunctionCases::activations));
        }
        return cases;
    }

    /** What the reference gives, by its inputs. It is slow, and one process may check many devices. */
    private static final Map<List<Object>, long[]> DEFINED = new ConcurrentHashMap<>();

    private static void likeReference(
            Buffers buffers, MathFunction function, Accuracy accuracy, DType dtype, Scale scale) {
        long[] x = arguments(function, dtype, scale, 0);
        long[] y = arguments(function, dtype, scale, 1);
        Function<Buffers, long[]> compute = on -> {
            List<Buffer> arguments = List.of(on.ofBits(dtype, x), on.ofBits(dtype, y));
            return on.evaluate(
                    arguments.getFirst(),
                    PublicFunctions.apply(function, arguments.subList(0, function.arity()), accuracy));
        };
        long[] expected = DEFINED.computeIfAbsent(List.of(function, accuracy, dtype, x.length), _ -> {
            try (Device reference = Device.open("reference");
                    var defining = new Buffers(reference)) {
                return compute.apply(defining);
            }
        });
        long[] results = compute.apply(buffers);
        Expect.same(expected, results, function.cName());
        Type type = Internals.type(dtype);
        long[] limits = Descriptor.of(function).limits().stream()
                .mapToLong(type::encode)
                .toArray();
        Expect.same(limits, Arrays.copyOf(results, limits.length), "the limits of " + function.cName());
    }

    /** The arguments of the limits, every pair of special values, the hardest inputs, seeded ones, and a stride that on a real device takes every half. */
    private static long[] arguments(MathFunction function, DType dtype, Scale scale, int argument) {
        long[] special = Samples.special(dtype);
        LongStream pairs = IntStream.range(0, special.length * special.length)
                .mapToLong(i -> special[argument == 0 ? i / special.length : i % special.length]);
        List<Double> hardest = Descriptor.of(function).hardest();
        LongStream hard = IntStream.range(0, hardest.size() / function.arity())
                .mapToLong(i ->
                        Internals.type(dtype).encode(hardest.get(i * function.arity() + argument % function.arity())));
        int count = scale == Scale.TINY ? 64 : dtype == DType.F16 && scale == Scale.NORMAL ? 1 << 16 : 4096;
        long stride = (Internals.type(dtype).truncate(-1) >>> Integer.numberOfTrailingZeros(count)) | 1;
        LongStream strided = LongStream.range(0, count)
                .map(i -> Internals.type(dtype).truncate(i * stride * (1 + 40_502L * argument)));
        return Stream.of(
                        DoubleStream.of(Double.NEGATIVE_INFINITY, -0.0, 0, Double.POSITIVE_INFINITY)
                                .mapToLong(Internals.type(dtype)::encode),
                        pairs,
                        hard,
                        dtype == DType.F16 && function.arity() == 1
                                ? halvesNearAMidpoint(function)
                                : LongStream.empty(),
                        Arrays.stream(Samples.mixed(dtype, Math.min(scale.length, 3000), argument)),
                        strided)
                .flatMapToLong(part -> part)
                .toArray();
    }

    /** The halves whose f32 results may round in two ways. */
    private static LongStream halvesNearAMidpoint(MathFunction function) {
        DoubleBinaryOperator reference = Descriptor.of(function).reference().inDouble();
        return LongStream.range(0, 1 << 16).filter(bits -> {
            double value = reference.applyAsDouble(Type.F16.decode(bits), 0);
            return Type.F16.encode(value * (1 - 0x1p-22)) != Type.F16.encode(value * (1 + 0x1p-22));
        });
    }

    private static void activations(Buffers buffers) {
        double[] x = new Plain(DType.F32).map(2 * 700, i -> 1e4 * (i < 700 ? 1 : -1) + 30 * Math.sin(i));
        Buffer values = buffers.of(DType.F32, x);
        double[] softmax = Buffers.valuesOf(
                buffers.computed(values, values.asMatrix(2, 700).softmax(Axis.PER_ROW)));
        double[] logs = Buffers.valuesOf(
                buffers.computed(values.slice(0, 2), values.asMatrix(2, 700).logSumExp(Axis.PER_ROW)));
        for (int row = 0; row < 2; row++) {
            double[] line = Arrays.copyOfRange(x, 700 * row, 700 * (row + 1));
            double largest = Arrays.stream(line).max().orElseThrow();
            double total =
                    Arrays.stream(line).map(value -> Math.exp(value - largest)).sum();
            Buffer vector = values.slice(700L * row, 700);
            Expect.that(
                    Math.abs(vector.logSumExp() - (largest + Math.log(total))) < 0x1p-18,
                    "logSumExp is within its bound");
            Expect.same((float) vector.logSumExp(), logs[row], "logSumExp of a row");
            Expect.same(
                    Arrays.copyOfRange(softmax, 700 * row, 700 * (row + 1)),
                    buffers.computed(vector, vector.softmax()),
                    "softmax of a vector");
            for (int i = 0; i < line.length; i++) {
                double error = softmax[700 * row + i] * total / Math.exp(line[i] - largest) - 1;
                Expect.that(Math.abs(error) < (largest - line[i] + 64) * 0x1p-24, "softmax is within its bound");
            }
        }
        double lowest = Double.NEGATIVE_INFINITY;
        Expect.same(lowest, buffers.of(DType.F32, lowest, lowest).logSumExp(), "logSumExp of -Inf");
        Buffer points = buffers.of(DType.F32, lowest, 0, 0x1p127, Double.NaN, 1, -1);
        Buffer gelu = buffers.computed(points, points.gelu());
        Expect.same(new double[] {-0.0, 0, 0x1p127, Double.NaN}, gelu.slice(0, 4), "gelu at the ends");
        double[] ofOnes = Buffers.valuesOf(gelu.slice(4, 2));
        Expect.that(
                Math.abs(ofOnes[0] - 0.8413447460685429) + Math.abs(ofOnes[1] + 0.1586552539314571) < 0x3p-24,
                "gelu is within its bound");
    }
}
