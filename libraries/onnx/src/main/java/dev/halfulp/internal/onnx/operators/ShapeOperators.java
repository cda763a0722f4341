package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The operators that make constants, and those that rearrange elements. */
final class ShapeOperators {
    private ShapeOperators() {}

    static void addTo(Operators table) {
        table.add("Constant", 0, 0, ShapeOperators::constant);
        table.add("ConstantOfShape", 1, 1, ShapeOperators::constantOfShape);
        table.add("Shape", 1, 1, ShapeOperators::shape);
        table.add("Reshape", 2, 2, ShapeOperators::reshape);
        table.add("Flatten", 1, 1, ShapeOperators::flatten);
        table.add("Squeeze", 1, 2, ShapeOperators::squeeze);
        table.add("Unsqueeze", 1, 2, ShapeOperators::unsqueeze);
        table.add("Transpose", 1, 1, ShapeOperators::transpose);
        table.add("Concat", 1, Integer.MAX_VALUE, node -> {
            long axis = node.integer("axis");
            return Lowering.of(
                    in -> Moves.concat(in.all(), Shapes.axis(axis, in.get(0).rank())));
        });
        table.add("Split", 1, 2, Integer.MAX_VALUE, ShapeOperators::split);
        table.add("Slice", 1, 5, ShapeOperators::slice);
        table.add("Gather", 2, 2, node -> {
            long axis = node.integer("axis", 0);
            return Lowering.of(
                    in -> Moves.gather(in.get(0), Shapes.axis(axis, in.get(0).rank()), in.get(1)));
        });
        table.add(
                "Expand",
                2,
                2,
                _ -> Lowering.of(in -> Moves.expand(
                        in.get(0), Shapes.broadcast(in.get(0).shape, in.now(1).longs()))));
        table.add("Range", 3, 3, ShapeOperators::range);
    }

    private static Lowering constant(Node node) {
        Term value = Term.weights(node.tensor(
                "value", "value_float", "value_floats", "value_int", "value_ints", "value_string", "value_strings"));
        return Lowering.of(_ -> value);
    }

    private static Lowering constantOfShape(Node node) {
        Term value =
                Term.weights(node.find("value").map(tensor -> tensor.reshape()).orElse(HostTensor.blank(DataType.F32)));
        return Lowering.of(in -> Moves.expand(value, in.now(0).longs()));
    }

    private static Lowering shape(Node node) {
        long start = node.integer("start", 0);
        long end = node.integer("end", Long.MAX_VALUE);
        return Lowering.of(in -> {
            long[] shape = in.get(0).shape;
            int from = (int) position(start, shape.length, 0, shape.length);
            int to = (int) position(end, shape.length, from, shape.length);
            return Term.known(HostTensor.vector(DataType.INT64, Arrays.copyOfRange(shape, from, to)));
        });
    }

    /** A position that may count from the end, brought into a range. */
    private static long position(long given, long size, long least, long most) {
        return Math.min(Math.max(given < 0 ? given + size : given, least), most);
    }

    private static Lowering reshape(Node node) {
        boolean allowsZero = node.flag("allowzero", false);
        return Lowering.of(in -> {
            Term x = in.get(0);
            long[] shape = in.now(1).longs();
            // Copied sizes are left out of both lengths, so that an empty batch still determines the free size.
            long[] from = x.shape.clone();
            long[] to = shape.clone();
            int free = -1;
            for (int axis = 0; axis < shape.length; axis++) {
                if (shape[axis] == 0 && !allowsZero) {
                    shape[axis] = x.shape[Shapes.axis(axis, x.rank())];
                    from[axis] = 1;
                    to[axis] = 1;
                } else if (shape[axis] == -1) {
                    free = axis;
                }
            }
            if (free >= 0) {
                shape[free] = Shapes.length(from) / Math.max(Shapes.length(Shapes.with(to, free, 1)), 1);
            }
            return Moves.reshape(x, shape);
        });
    }

    private static Lowering flatten(Node node) {
        long given = node.integer("axis", 1);
        return Lowering.of(in -> {
            Term x = in.get(0);
            int axis = given == x.rank() ? x.rank() : Shapes.axis(given, x.rank());
            return Moves.reshape(x, Shapes.length(x.shape, 0, axis), Shapes.length(x.shape, axis, x.rank()));
        });
    }

    private static Lowering squeeze(Node node) {
        Optional<HostTensor> attribute = node.find("axes");
        return Lowering.of(in -> {
            Term x = in.get(0);
            Optional<boolean[]> named =
                    in.integers(attribute, 1).filter(axes -> axes.length > 0).map(axes -> Shapes.axes(axes, x.rank()));
            return Moves.reshape(
                    x,
                    IntStream.range(0, x.rank())
                            .filter(axis -> !named.map(axes -> axes[axis]).orElse(x.shape[axis] == 1))
                            .mapToLong(axis -> x.shape[axis])
                            .toArray());
        });
    }

    private static Lowering unsqueeze(Node node) {
        Optional<HostTensor> attribute = node.find("axes");
        return Lowering.of(in -> {
            Term x = in.get(0);
            long[] axes = in.integers(attribute, 1).orElseThrow(() -> new IllegalArgumentException("it has no axes"));
            boolean[] added = Shapes.axes(axes, x.rank() + axes.length);
            var shape = new long[added.length];
            for (int axis = 0, old = 0; axis < shape.length; axis++) {
                shape[axis] = added[axis] ? 1 : x.shape[old++];
            }
            return Moves.reshape(x, shape);
        });
    }

    private static Lowering transpose(Node node) {
        Optional<long[]> given = node.find("perm").map(HostTensor::longs);
        return Lowering.of(in -> {
            int rank = in.get(0).rank();
            long[] order = given.orElseGet(
                    () -> LongStream.range(0, rank).map(axis -> rank - 1 - axis).toArray());
            if (!Arrays.equals(
                    Arrays.stream(order).sorted().toArray(),
                    LongStream.range(0, rank).toArray())) {
                throw new IllegalArgumentException(Arrays.toString(order) + " is not an order of " + rank + " axes");
            }
            return Moves.transpose(
                    in.get(0), Arrays.stream(order).mapToInt(Math::toIntExact).toArray());
        });
    }

    private static Lowering split(Node node) {
        long given = node.integer("axis", 0);
        Optional<HostTensor> attribute = node.find("split");
        int count = node.outputs.size();
        if (node.integer("num_outputs", count) != count) {
            throw new IllegalArgumentException("num_outputs is not its number of outputs, " + count);
        }
        return in -> {
            Term x = in.get(0);
            int axis = Shapes.axis(given, x.rank());
            long size = x.shape[axis];
            long even = Math.ceilDiv(size, count);
            long[] sizes = in.integers(attribute, 1)
                    .orElseGet(() -> LongStream.range(0, count)
                            .map(k -> Math.clamp(size - k * even, 0, even))
                            .toArray());
            return parts(x, axis, sizes, count);
        };
    }

    /** Cuts a tensor into a number of parts, which must have a size each. */
    static List<Term> parts(Term x, int axis, long[] sizes, int count) {
        long size = x.shape[axis];
        if (sizes.length != count
                || Arrays.stream(sizes).anyMatch(each -> each < 0 || each > size)
                || Arrays.stream(sizes).sum() != size) {
            throw new IllegalArgumentException(
                    "a size of " + size + " does not make " + count + " parts of " + Arrays.toString(sizes));
        }
        var parts = new ArrayList<Term>();
        long start = 0;
        for (long each : sizes) {
            parts.add(Moves.slice(x, axis, start, each, 1));
            start += each;
        }
        return parts;
    }

    private static Lowering slice(Node node) {
        Optional<HostTensor> givenStarts = node.find("starts");
        Optional<HostTensor> givenEnds = node.find("ends");
        Optional<HostTensor> givenAxes = node.find("axes");
        return Lowering.of(in -> {
            Term x = in.get(0);
            long[] starts =
                    in.integers(givenStarts, 1).orElseThrow(() -> new IllegalArgumentException("it has no starts"));
            long[] ends = in.integers(givenEnds, 2).orElse(new long[0]);
            long[] axes = in.integers(givenAxes, 3)
                    .orElseGet(() -> LongStream.range(0, starts.length).toArray());
            long[] steps = in.has(4)
                    ? in.now(4).longs()
                    : Arrays.stream(starts).map(_ -> 1).toArray();
            if (Stream.of(ends, axes, steps).anyMatch(list -> list.length != starts.length)
                    || Arrays.stream(steps).anyMatch(step -> step == 0)) {
                throw new IllegalArgumentException("it needs an end, an axis and a step other than 0 for each start");
            }
            Shapes.axes(axes, x.rank());
            for (int k = 0; k < starts.length; k++) {
                int axis = Shapes.axis(axes[k], x.rank());
                long size = x.shape[axis];
                long most = steps[k] > 0 ? size : size - 1;
                long start = position(starts[k], size, 0, most);
                long end = position(ends[k], size, steps[k] > 0 ? 0 : -1, most);
                x = Moves.slice(x, axis, start, Math.max(Math.ceilDiv(end - start, steps[k]), 0), steps[k]);
            }
            return x;
        });
    }

    /** Element k is {@code start + k * delta}. Floats are computed in f64, and then rounded to their type. */
    private static Lowering range(Node node) {
        node.ignore("stash_type");
        return Lowering.of(in -> {
            DataType type = in.get(0).type;
            in.all().forEach(in.get(0)::requireTypeOf);
            double start = in.single(0).doubles()[0];
            double delta = in.single(2).doubles()[0];
            if (delta == 0) {
                throw new IllegalArgumentException("its step is 0");
            }
            if (type.isFloat()) {
                Term k = steps(Math.ceil((in.single(1).doubles()[0] - start) / delta), DataType.F64);
                return Arithmetic.cast(
                        Arithmetic.add(Arithmetic.like(k, start), Arithmetic.mul(k, Arithmetic.like(k, delta))), type);
            }
            long first = in.single(0).longs()[0];
            BigInteger span = BigInteger.valueOf(in.single(1).longs()[0]).subtract(BigInteger.valueOf(first));
            Term k = steps(Math.ceil(span.doubleValue() / delta), type);
            return Arithmetic.add(
                    Term.known(in.single(0).reshape()),
                    Arithmetic.mul(k, Term.known(in.single(2).reshape())));
        });
    }

    private static Term steps(double count, DataType type) {
        return Arithmetic.cast(Moves.range(Shapes.length(new long[] {(long) Math.max(count, 0)})), type);
    }
}
