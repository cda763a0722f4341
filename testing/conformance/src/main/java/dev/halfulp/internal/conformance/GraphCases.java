package dev.halfulp.internal.conformance;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.spi.Tiling;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.Batching;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.plan.Constants;
import dev.halfulp.internal.tensor.plan.Executor;
import dev.halfulp.internal.tensor.plan.Plan;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The tensor graph beyond two axes and beyond floats: strided and masked reads, integers, tiles, and batches of rows. */
final class GraphCases {
    private static final long[] EDGES = {
        0,
        1,
        2,
        3,
        7,
        4097,
        (1L << 24) + 1,
        Integer.MAX_VALUE,
        1L << 31,
        (1L << 32) + 1,
        (1L << 53) + 1,
        (1L << 60) + (1L << 36) + 1,
        (1L << 62) + 3,
        Long.MAX_VALUE - 1,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    private GraphCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        cases.add(new Case("strided and masked reads, a tile at a time", GraphCases::stridesAndMasks));
        cases.add(new Case("division and powers of integers", GraphCases::division, false));
        cases.add(new Case("casts and sums of integers", GraphCases::castsAndSums));
        for (int seed = 0; seed < scale.expressions / 6; seed++) {
            long own = seed;
            cases.add(new Case("random tensor graph " + seed, buffers -> random(buffers.device, own, 300), false));
        }
        return cases;
    }

    private static List<HostTensor> run(Device device, Tiling tiling, List<Term> outputs, List<HostTensor> inputs) {
        Executor executor = Internals.executor(device).withTiling(tiling);
        try (var constants = new Constants(executor.engine)) {
            return Plan.of(executor, constants, outputs).run(inputs);
        }
    }

    private static HostTensor run(Buffers buffers, Function<Term[], Term> function, HostTensor... inputs) {
        var terms = new Term[inputs.length];
        Arrays.setAll(terms, slot -> Term.input(slot, inputs[slot].type(), inputs[slot].shape()));
        return run(buffers.device, new Tiling(64, 1, 1), List.of(function.apply(terms)), List.of(inputs))
                .getFirst();
    }

    /** A graph gives the same elements whole, in tiles, and for each of a batch of rows. */
    static void random(Device device, long seed, int mostElements) {
        var tensors = new RandomTensors(seed, mostElements);
        List<RandomTensors.Sample> samples = tensors.outputs(3 + (int) (seed % 10));
        List<Term> outputs = samples.stream().map(RandomTensors.Sample::term).toList();
        var tiling = new Tiling(64L << seed % 7, 1 + (int) (seed % 3), 1 + (int) (seed % 2));
        List<HostTensor> whole = run(device, Tiling.NONE, outputs, tensors.inputs);
        List<HostTensor> tiled = run(device, tiling, outputs, tensors.inputs);

        // The middle row is the sample, and the others differ from it.
        List<HostTensor> batch = tensors.inputs.stream()
                .map(row -> {
                    HostTensor other = HostTensor.blank(row.type(), row.shape());
                    return HostTensor.join(Shapes.splice(row.shape(), 0, 0, 3), 0, List.of(other, row, other));
                })
                .toList();
        List<HostTensor> rows = run(device, tiling, Batching.of(outputs, _ -> true, 3), batch);
        for (int k = 0; k < outputs.size(); k++) {
            double[] expected = samples.get(k).values();
            same(expected, whole.get(k).doubles(), "graph " + seed);
            same(expected, tiled.get(k).doubles(), "graph " + seed + " in tiles");
            same(
                    expected,
                    Arrays.copyOfRange(rows.get(k).doubles(), expected.length, 2 * expected.length),
                    "graph " + seed + " in a batch");
        }
    }

    private static void same(double[] expected, double[] found, String what) {
        same(
                Arrays.stream(expected)
                        .mapToLong(value -> Double.doubleToLongBits(value + 0))
                        .toArray(),
                Arrays.stream(found)
                        .mapToLong(value -> Double.doubleToLongBits(value + 0))
                        .toArray(),
                what);
    }

    private static void same(long[] expected, long[] found, String what) {
        int at = Arrays.mismatch(expected, found);
        if (at >= 0) {
            throw new AssertionError(
                    what + ": element " + at + " of " + expected.length + " is " + found[at] + ", not " + expected[at]);
        }
    }

    private static void stridesAndMasks(Buffers buffers) {
        HostTensor counted = HostTensor.ofLongs(
                DataType.F32, new long[] {5, 3, 3}, LongStream.range(0, 45).toArray());
        HostTensor result = run(
                buffers,
                x -> {
                    Term shifted = Moves.pad(x[0], 2, 1, -1);
                    Term sums = Arithmetic.add(
                            Arithmetic.add(shifted, Moves.transpose(x[0], 0, 2, 1)), Moves.slice(x[0], 1, 2, 1, 1));
                    return Moves.concat(List.of(sums, Moves.slice(x[0], 2, 0, 2, 1)), 2);
                },
                counted);
        var expected = new double[5 * 3 * 5];
        Arrays.setAll(expected, k -> {
            int first = k / 15 * 9;
            int row = k / 5 % 3;
            int column = k % 5;
            return column >= 3
                    ? first + 3 * row + column - 3
                    : (column == 0 ? 0 : first + 3 * row + column - 1)
                            + (first + 3 * column + row)
                            + (first + 6 + column);
        });
        same(expected, result.doubles(), "the joined sums");
    }

    /** Both signs of each edge, and integers of every length. */
    private static long[] integers() {
        var random = new SplittableRandom(1);
        return LongStream.concat(
                        Arrays.stream(EDGES).flatMap(edge -> LongStream.of(edge, -edge)),
                        IntStream.range(0, 24).mapToLong(k -> random.nextLong() >> random.nextInt(Long.SIZE)))
                .toArray();
    }

    private static void division(Buffers buffers) {
        long[] values = integers();
        for (DataType type : List.of(DataType.INT32, DataType.INT64)) {
            LongUnaryOperator wrap = value -> type == DataType.INT32 ? (int) value : value;
            long[] divisors =
                    Arrays.stream(values).map(wrap).filter(value -> value != 0).toArray();
            var expected = new long[values.length * divisors.length];
            Arrays.setAll(
                    expected,
                    k -> wrap.applyAsLong(
                            wrap.applyAsLong(values[k / divisors.length]) / divisors[k % divisors.length]));
            HostTensor quotients = run(
                    buffers,
                    x -> Arithmetic.div(x[0], x[1]),
                    HostTensor.ofLongs(type, new long[] {values.length, 1}, values),
                    HostTensor.ofLongs(type, new long[] {divisors.length}, divisors));
            same(expected, quotients.longs(), "quotients of " + type);
        }
        long[] bases = {3, -3, 2, -1, 5, 0};
        long[] exponents = {41, 3, 64, -3, -1, 0};
        same(
                new long[] {BigInteger.valueOf(3).pow(41).longValue(), -27, 0, -1, 0, 1},
                run(
                                buffers,
                                x -> Arithmetic.apply(Operator.POWER, x),
                                HostTensor.vector(DataType.INT64, bases),
                                HostTensor.vector(DataType.INT64, exponents))
                        .longs(),
                "powers");
    }

    private static void castsAndSums(Buffers buffers) {
        long[] values = integers();
        HostTensor integers = HostTensor.vector(DataType.INT64, values);
        for (DataType type : List.of(DataType.F16, DataType.F32, DataType.F64)) {
            same(
                    integers.cast(type).doubles(),
                    run(buffers, x -> Arithmetic.cast(x[0], type), integers).doubles(),
                    "integers as " + type);
        }
        double[] reals = DoubleStream.concat(
                        Arrays.stream(values).mapToDouble(value -> (double) value * 1.0625),
                        DoubleStream.of(
                                Double.NaN,
                                Double.POSITIVE_INFINITY,
                                -1e300,
                                -0.99,
                                0x1p63,
                                0x1p31,
                                0x1p31 - 0.5,
                                -0x1p31 - 0.5))
                .toArray();
        HostTensor doubles = HostTensor.vector(DataType.F64, reals);
        same(
                Arrays.stream(reals)
                        .mapToLong(value -> Double.isNaN(value) ? Long.MIN_VALUE : (long) value)
                        .toArray(),
                run(buffers, x -> Arithmetic.cast(x[0], DataType.INT64), doubles)
                        .longs(),
                "doubles as INT64");
        same(
                Arrays.stream(reals)
                        .mapToLong(value -> Double.isNaN(value) ? Integer.MIN_VALUE : (int) value)
                        .toArray(),
                run(buffers, x -> Arithmetic.cast(x[0], DataType.INT32), doubles)
                        .longs(),
                "doubles as INT32");
        same(
                new long[] {Arrays.stream(values).sum()},
                run(buffers, x -> Reductions.sum(x[0], 0), integers).longs(),
                "a sum that wraps");
    }
}
