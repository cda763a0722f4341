package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.atMost;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.equal;
import static dev.halfulp.internal.tensor.graph.Arithmetic.less;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Definition;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The operators that pick elements by their positions, and those that repeat or surround them. */
final class IndexingOperators {
    private IndexingOperators() {}

    static void addTo(Operators table) {
        table.add("GatherND", 2, 2, node -> {
            long batchAxes = node.integer("batch_dims", 0);
            return Lowering.of(in -> gatherSlices(in.get(0), in.get(1), batchAxes));
        });
        table.add("GatherElements", 2, 2, node -> {
            long given = node.integer("axis", 0);
            return Lowering.of(in -> {
                Term x = in.get(0);
                int axis = axisOfElements(x, in.get(1), given);
                return Moves.takeAlong(x, axis, Moves.withinAxis(in.get(1), x.shape, axis));
            });
        });
        table.add("Tile", 2, 2, _ -> Lowering.of(in -> tile(in.get(0), in.now(1).longs())));
        table.add("Pad", 1, 4, IndexingOperators::pad);
        table.add("Trilu", 1, 2, IndexingOperators::triangle);
        table.add("Size", 1, 1, _ -> Lowering.of(in -> Term.scalar(DataType.INT64, (double) in.get(0).length)));
        table.add("NonZero", 1, 1, _ -> Lowering.of(in -> nonZero(in.now(0))));
        table.add("OneHot", 3, 3, IndexingOperators::oneHot);
        table.add("Compress", 2, 2, IndexingOperators::compress);
    }

    /**
     * Checks the indices of GatherElements or ScatterElements, and returns the axis counted from the start. They must
     * have the tensor's rank, and be no larger than it along any other axis.
     */
    static int axisOfElements(Term x, Term indices, long given) {
        int axis = Shapes.axis(given, x.rank());
        if (indices.rank() != x.rank()
                || IntStream.range(0, x.rank()).anyMatch(k -> k != axis && indices.shape[k] > x.shape[k])) {
            throw new IllegalArgumentException("the indices " + indices + " do not fit " + x);
        }
        return axis;
    }

    /** The number of axes that tuples of indices address, with the batch axes that come before them. */
    static int addressedAxes(Term x, Term tuples, long batchAxes) {
        if (batchAxes < 0
                || batchAxes >= tuples.rank()
                || batchAxes + tuples.columns() > x.rank()
                || !Arrays.equals(x.shape, 0, (int) batchAxes, tuples.shape, 0, (int) batchAxes)) {
            throw new IllegalArgumentException("the indices " + tuples + " do not fit " + x);
        }
        return (int) batchAxes + tuples.columns();
    }

    /** For each tuple of indices, its position in the row-major order of the axes that it addresses. */
    static Term flatPositions(Term x, Term tuples, long batchAxes) {
        int axes = addressedAxes(x, tuples, batchAxes);
        int last = tuples.rank() - 1;
        long[] shape = Arrays.copyOf(tuples.shape, last);
        Term positions = Term.scalar(DataType.INT32, 0);
        for (int axis = 0; axis < axes; axis++) {
            Term index = axis < batchAxes
                    ? Moves.positions(shape, axis)
                    : Moves.withinAxis(
                            Moves.reshape(Moves.slice(tuples, last, axis - batchAxes, 1, 1), shape), x.shape, axis);
            positions = add(mul(positions, like(positions, (double) x.shape[axis])), cast(index, DataType.INT32));
        }
        return Moves.expand(positions, shape);
    }

    /** Makes one axis of the first few. */
    static Term mergeFirst(Term x, int axes) {
        return Moves.reshape(x, Shapes.splice(x.shape, 0, axes, Shapes.length(x.shape, 0, axes)));
    }

    private static Term gatherSlices(Term x, Term tuples, long batchAxes) {
        return Moves.take(mergeFirst(x, addressedAxes(x, tuples, batchAxes)), 0, flatPositions(x, tuples, batchAxes));
    }

    private static Term tile(Term x, long[] repeats) {
        if (repeats.length != x.rank()) {
            throw new IllegalArgumentException(x + " cannot be repeated " + Arrays.toString(repeats) + " times");
        }
        Term tiled = x;
        for (int axis = repeats.length - 1; axis >= 0; axis--) {
            tiled = repeat(tiled, axis, axis, repeats[axis]);
        }
        return tiled;
    }

    /**
     * Repeats along an axis: the whole axis, as {@code numpy.tile} does, if {@code at} is that axis, and each slice, as
     * {@code numpy.repeat} does, if {@code at} is the next.
     */
    static Term repeat(Term x, int axis, int at, long times) {
        long[] shape = Shapes.splice(x.shape, at, at, times);
        Shapes.length(shape);
        Term copies = Moves.expand(Moves.reshape(x, Shapes.with(shape, at, 1)), shape);
        return Moves.reshape(copies, Shapes.with(x.shape, axis, x.shape[axis] * times));
    }

    private static Lowering pad(Node node) {
        String mode = node.choice("mode", "constant", "reflect", "edge", "wrap");
        Optional<HostTensor> attribute = node.find("pads");
        Optional<Term> constant = node.find("value").map(Term::weights);
        return Lowering.of(in -> {
            Term x = in.get(0);
            long[] pads = in.integers(attribute, 1).orElseThrow(() -> new IllegalArgumentException("it has no pads"));
            long[] axes = in.has(3)
                    ? in.now(3).longs()
                    : LongStream.range(0, x.rank()).toArray();
            Shapes.axes(axes, x.rank());
            if (pads.length != 2 * axes.length
                    || Arrays.stream(pads)
                            .anyMatch(each -> each < -Shapes.MAX_ELEMENTS || each > Shapes.MAX_ELEMENTS)) {
                throw new IllegalArgumentException(x + " cannot take the pads " + Arrays.toString(pads));
            }
            var before = new long[x.rank()];
            var after = new long[x.rank()];
            var shape = x.shape.clone();
            for (int k = 0; k < axes.length; k++) {
                int axis = Shapes.axis(axes[k], x.rank());
                before[axis] = pads[k];
                after[axis] = pads[axes.length + k];
                shape[axis] += before[axis] + after[axis];
            }
            if (Shapes.length(shape) == 0 || mode.equals("constant")) {
                Optional<Term> value = in.has(2) && in.get(2).length > 0 ? Optional.of(in.get(2)) : constant;
                return surround(
                        x,
                        before,
                        after,
                        value.map(each -> Moves.reshape(cast(each, x.type))).orElse(null));
            }
            Term padded = x;
            for (int axis = 0; axis < x.rank(); axis++) {
                padded = extend(padded, axis, before[axis], after[axis], mode);
            }
            return padded;
        });
    }

    /** Puts a value before and after the elements along each axis, or zeros if it is null. */
    static Term surround(Term x, long[] before, long[] after, Term value) {
        Term padded = x;
        var masked = x.shape.clone();
        for (int axis = 0; axis < x.rank(); axis++) {
            padded = Moves.pad(padded, axis, before[axis], after[axis]);
            masked[axis] = before[axis] == 0 && after[axis] == 0 ? 1 : masked[axis];
        }
        boolean isZero = value == null
                || (value.definition instanceof Definition.Scalar scalar && !value.varies && scalar.bits() == 0);
        if (isZero || (x.length > 0 && !padded.layout().isMasked())) {
            return padded;
        }
        Term inside = surround(Moves.expand(Term.scalar(DataType.BOOL, 1), masked), before, after, null);
        return where(Moves.contiguous(inside), padded, value);
    }

    /** Lengthens an axis with its own elements. Negative pads take elements away first. */
    private static Term extend(Term x, int axis, long before, long after, String mode) {
        long size = x.shape[axis] + Math.min(before, 0) + Math.min(after, 0);
        if (size <= 0) {
            throw new IllegalArgumentException("axis " + axis + " of " + x + " has no elements to pad with");
        }
        Term kept = Moves.slice(x, axis, Math.max(-before, 0), size, 1);
        if (before <= 0 && after <= 0) {
            return kept;
        }
        long period = Math.max(2 * size - 2, 1);
        int[] positions = LongStream.range(-Math.max(before, 0), size + Math.max(after, 0))
                .mapToInt(k -> switch (mode) {
                    case "edge" -> Math.clamp(k, 0, (int) size - 1);
                    case "wrap" -> Math.floorMod(k, (int) size);
                    default -> (int) Math.min(Math.floorMod(k, period), Math.floorMod(-k, period));
                })
                .toArray();
        return take(kept, axis, positions);
    }

    /** The slices along an axis at some positions that are within it. */
    static Term take(Term x, int axis, int[] positions) {
        return Moves.take(x, axis, Term.known(HostTensor.vector(DataType.INT32, positions)));
    }

    private static Lowering triangle(Node node) {
        boolean upper = node.flag("upper", true);
        return Lowering.of(in -> {
            Term x = in.get(0);
            Term rows = Moves.positions(x.shape, Shapes.axis(-2, x.rank()));
            Term diagonals = cast(sub(Moves.positions(x.shape, x.rank() - 1), rows), DataType.INT64);
            Term k = in.has(1) ? Moves.reshape(in.get(1)) : like(diagonals, 0);
            return where(upper ? atMost(k, diagonals) : atMost(diagonals, k), x, like(x, 0));
        });
    }

    private static int[] positionsOfTrue(HostTensor tensor) {
        boolean[] holds = tensor.cast(DataType.BOOL).booleans();
        return IntStream.range(0, holds.length).filter(k -> holds[k]).toArray();
    }

    private static Term nonZero(HostTensor x) {
        int[] positions = positionsOfTrue(x);
        long[] shape = {x.shape().length, positions.length};
        var coordinates = new long[Shapes.length(shape)];
        for (int k = 0; k < positions.length; k++) {
            long rest = positions[k];
            for (int axis = x.shape().length - 1; axis >= 0; axis--) {
                coordinates[axis * positions.length + k] = rest % x.shape()[axis];
                rest /= x.shape()[axis];
            }
        }
        return Term.known(new HostTensor(DataType.INT64, shape, coordinates));
    }

    private static Lowering oneHot(Node node) {
        long given = node.integer("axis", -1);
        return Lowering.of(in -> {
            int axis = Shapes.axis(given, in.get(0).rank() + 1);
            long depth = in.single(1).cast(DataType.INT64).longs()[0];
            long[] shape = Shapes.splice(in.get(0).shape, axis, axis, depth);
            Shapes.length(shape);
            Term indices = Moves.reshape(cast(in.get(0), DataType.INT64), Shapes.with(shape, axis, 1));
            Term counted = where(less(indices, like(indices, 0)), add(indices, like(indices, (double) depth)), indices);
            Term values = Moves.reshape(in.get(2), 2);
            return where(
                    equal(counted, cast(Moves.positions(shape, axis), DataType.INT64)),
                    Moves.slice(values, 0, 1, 1, 1),
                    Moves.slice(values, 0, 0, 1, 1));
        });
    }

    private static Lowering compress(Node node) {
        boolean flattens = node.find("axis").isEmpty();
        long given = node.integer("axis", 0);
        return Lowering.of(in -> {
            Term x = flattens ? Moves.reshape(in.get(0), in.get(0).length) : in.get(0);
            Term chosen = Term.known(HostTensor.vector(DataType.INT32, positionsOfTrue(in.now(1))));
            return Moves.gather(x, Shapes.axis(given, x.rank()), chosen);
        });
    }
}
