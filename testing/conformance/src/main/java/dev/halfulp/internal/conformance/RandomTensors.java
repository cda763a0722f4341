package dev.halfulp.internal.conformance;

import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Builds random graphs of any rank, and beside each term its elements, which it finds one by one from their coordinates. They are all small
 * integers, so every type holds them exactly and any order of addition gives the same sum.
 */
final class RandomTensors {
    private static final List<DataType> TYPES =
            List.of(DataType.F32, DataType.F32, DataType.F64, DataType.F16, DataType.INT32, DataType.INT64);
    private static final int[] SIZES = {1, 2, 3, 4, 6, 8, 9, 12, 17, 40};
    private static final int BOUND = 3;
    private static final int KINDS = 14;

    /** The tensors that the graph's inputs name. */
    final List<HostTensor> inputs = new ArrayList<>();

    private final SplittableRandom random;
    private final int mostElements;
    private final List<Sample> made = new ArrayList<>();

    /** A term, and its elements in row-major order. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Sample(Term term, double[] values) {
        /** The element at some coordinates, to which it broadcasts. */
        double at(long[] coordinates) {
            long index = 0;
            for (int axis = 0; axis < term.rank(); axis++) {
                index = index * term.shape[axis]
                        + coordinates[coordinates.length - term.rank() + axis] % term.shape[axis];
            }
            return values[(int) index];
        }
    }

    RandomTensors(long seed, int mostElements) {
        random = new SplittableRandom(seed);
        this.mostElements = mostElements;
    }

    /** The last term of a chain of some steps, and one from its middle. */
    List<Sample> outputs(int steps) {
        long[] shape;
        do {
            shape = LongStream.generate(this::size).limit(random.nextInt(1, 5)).toArray();
        } while (Shapes.size(shape) > mostElements || Shapes.size(shape) < mostElements / 16);
        made.add(input(TYPES.get(random.nextInt(TYPES.size())), shape));
        while (made.size() <= steps) {
            Sample next = step(random.nextInt(4) > 0 ? made.getLast() : made.get(random.nextInt(made.size())));
            if (next.term.length <= 4L * mostElements && next.term.rank() <= 5) {
                made.add(next);
            }
        }
        return List.of(made.getLast(), made.get(random.nextInt(made.size())));
    }

    private long size() {
        return SIZES[random.nextInt(SIZES.length)];
    }

    private static Sample of(Term term, ToDoubleFunction<long[]> element) {
        var values = new double[(int) term.length];
        for (int index = 0; index < values.length; index++) {
            var coordinates = new long[term.rank()];
            for (int axis = term.rank() - 1, rest = index; axis >= 0; rest /= (int) term.shape[axis--]) {
                coordinates[axis] = rest % term.shape[axis];
            }
            values[index] = element.applyAsDouble(coordinates);
        }
        return new Sample(term, values);
    }

    private Sample input(DataType type, long[] shape) {
        return leaf(type, shape, -BOUND, BOUND + 1);
    }

    private Sample leaf(DataType type, long[] shape, long least, long end) {
        double[] values =
                random.longs(Shapes.size(shape), least, end).asDoubleStream().toArray();
        HostTensor tensor = HostTensor.ofDoubles(type, shape, values);
        if (!made.isEmpty() && random.nextInt(3) == 0) {
            return new Sample(Term.weights(tensor), values);
        }
        inputs.add(tensor);
        return new Sample(Term.input(inputs.size() - 1, type, shape), values);
    }

    private Sample step(Sample x) {
        Term term = x.term;
        int axis = random.nextInt(term.rank());
        long size = term.shape[axis];
        return switch (random.nextInt(KINDS)) {
            case 0 -> transposed(x, axis, random.nextInt(term.rank()));
            case 1 -> {
                long step = new long[] {1, 1, 2, -1, -3}[random.nextInt(5)];
                long start = step > 0 ? random.nextLong(size / 2 + 1) : size - 1;
                long count = Math.ceilDiv(step > 0 ? size - start : size, Math.abs(step));
                yield of(
                        Moves.slice(term, axis, start, count, step),
                        at -> x.at(Shapes.with(at, axis, start + step * at[axis])));
            }
            case 2 -> {
                long before = random.nextLong(size > 1 ? -1 : 0, 3);
                yield of(
                        Moves.pad(term, axis, before, random.nextLong(3)),
                        at -> at[axis] < before || at[axis] >= before + size
                                ? 0
                                : x.at(Shapes.with(at, axis, at[axis] - before)));
            }
            case 3 -> new Sample(Moves.reshape(term, regrouped(term.shape, axis)), x.values);
            case 4 ->
                of(
                        Moves.expand(
                                term,
                                size == 1 ? Shapes.with(term.shape, axis, size()) : Shapes.splice(term.shape, 0, 0, 2)),
                        x::at);
            case 5 -> {
                Sample y = random.nextBoolean() ? combined(x) : input(term.type, Shapes.with(term.shape, axis, size()));
                yield of(
                        Moves.concat(List.of(term, y.term), axis),
                        at -> at[axis] < size ? x.at(at) : y.at(Shapes.with(at, axis, at[axis] - size)));
            }
            case 6 -> {
                Sample indices = leaf(DataType.INT64, new long[] {size()}, -size, size);
                yield of(
                        Moves.gather(term, axis, indices.term),
                        at -> x.at(Shapes.with(at, axis, Math.floorMod((long) indices.values[(int) at[axis]], size))));
            }
            case 7 -> {
                Sample indices = leaf(DataType.INT32, Shapes.with(term.shape, axis, size()), 0, size);
                yield of(
                        Moves.takeAlong(term, axis, indices.term),
                        at -> x.at(Shapes.with(at, axis, (long) indices.at(at))));
            }
            case 8 -> new Sample(Arithmetic.cast(term, TYPES.get(random.nextInt(TYPES.size()))), x.values);
            case 9 ->
                random.nextBoolean()
                        ? reduced(x, axis)
                        : combined(x, reduced(x, random.nextBoolean() ? axis : term.rank() - 1));
            case 10 -> term.rank() < 2 ? x : multiplied(x);
            default -> combined(x);
        };
    }

    private static Sample transposed(Sample x, int one, int other) {
        int[] order = IntStream.range(0, x.term.rank())
                .map(axis -> axis == one ? other : axis == other ? one : axis)
                .toArray();
        return of(
                Moves.transpose(x.term, order),
                at -> x.at(Shapes.with(Shapes.with(at, one, at[other]), other, at[one])));
    }

    private long[] regrouped(long[] shape, int axis) {
        if (axis > 0 && random.nextBoolean()) {
            return Shapes.splice(shape, axis - 1, axis + 1, shape[axis - 1] * shape[axis]);
        }
        long factor = shape[axis] % 2 == 0 ? 2 : shape[axis] % 3 == 0 ? 3 : 1;
        return Shapes.splice(shape, axis, axis + 1, factor, shape[axis] / factor);
    }

    /** With an earlier term of its shape, or with a new one that broadcasts to that. */
    private Sample combined(Sample x) {
        Sample earlier = made.get(random.nextInt(made.size()));
        if (earlier.term.type == x.term.type && Arrays.equals(earlier.term.shape, x.term.shape)) {
            return combined(x, earlier);
        }
        long[] shape = Arrays.stream(x.term.shape, random.nextInt(x.term.rank()), x.term.rank())
                .map(size -> random.nextBoolean() ? 1 : size)
                .toArray();
        return combined(x, input(x.term.type, shape));
    }

    private Sample combined(Sample x, Sample y) {
        Term a = x.term;
        Term b = y.term;
        return switch (random.nextInt(4)) {
            case 0 -> bounded(Arithmetic.sub(a, b), at -> x.at(at) - y.at(at));
            case 1 -> bounded(Arithmetic.mul(a, b), at -> x.at(at) * y.at(at));
            case 2 ->
                of(
                        Arithmetic.where(Arithmetic.less(a, b), Arithmetic.neg(a), b),
                        at -> x.at(at) < y.at(at) ? -x.at(at) : y.at(at));
            default -> bounded(Arithmetic.add(a, b), at -> x.at(at) + y.at(at));
        };
    }

    /** Takes a remainder that changes with every element, so that no wrong one is hidden. */
    private static Sample bounded(Term term, ToDoubleFunction<long[]> element) {
        Term integers = Arithmetic.cast(term, DataType.INT32);
        Term low = Arithmetic.apply(Operator.AND, integers, Arithmetic.like(integers, 7));
        return of(
                Arithmetic.cast(Arithmetic.sub(low, Arithmetic.like(low, BOUND)), term.type),
                at -> ((long) element.applyAsDouble(at) & 7) - BOUND);
    }

    private Sample reduced(Sample x, int axis) {
        Function<long[], DoubleStream> line =
                at -> LongStream.range(0, x.term.shape[axis]).mapToDouble(k -> x.at(Shapes.with(at, axis, k)));
        return switch (random.nextInt(3)) {
            case 0 ->
                of(Reductions.max(x.term, axis), at -> line.apply(at).max().orElseThrow());
            case 1 ->
                of(Reductions.min(x.term, axis), at -> line.apply(at).min().orElseThrow());
            default ->
                inTypeOf(
                        x,
                        bounded(
                                Reductions.wideSum(x.term, axis),
                                at -> line.apply(at).sum()));
        };
    }

    private static Sample inTypeOf(Sample like, Sample x) {
        return new Sample(Arithmetic.cast(x.term, like.term.type), x.values);
    }

    /** By weights, or as attention does by its own transpose. */
    private Sample multiplied(Sample x) {
        int last = x.term.rank() - 1;
        long depth = x.term.shape[last];
        Sample y = random.nextBoolean() && x.term.shape[last - 1] * x.term.length / depth <= 4L * mostElements
                ? transposed(x, last - 1, last)
                : input(x.term.type, new long[] {depth, size()});
        return inTypeOf(
                x,
                bounded(
                        Products.multiply(x.term, y.term),
                        at -> LongStream.range(0, depth)
                                .mapToDouble(k -> x.at(Shapes.with(at, last, k)) * y.at(Shapes.with(at, last - 1, k)))
                                .sum()));
    }
}
