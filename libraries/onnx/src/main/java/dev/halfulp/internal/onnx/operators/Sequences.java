package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Definition;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Sequences of tensors, which exist only while a graph is traced, and the operators on them. */
public final class Sequences {
    /** The most tensors in a sequence, unless they are the slices of one and are not taken apart. */
    private static final int MAX_LENGTH = 1 << 12;

    private Sequences() {}

    static void addTo(Operators table) {
        table.add("SequenceEmpty", 0, 0, node -> {
            DataType type = node.type("dtype", DataType.F32);
            return Lowering.of(_ -> Term.sequence(type, List.of()));
        });
        table.add("SequenceConstruct", 1, Integer.MAX_VALUE, _ -> Lowering.of(in -> of(in.all())));
        table.add(
                "SequenceLength",
                1,
                1,
                _ -> Lowering.of(in -> Term.scalar(DataType.INT64, (double) sequence(in).length)));
        table.add(
                "SequenceAt", 2, 2, _ -> Lowering.of(in -> at(sequence(in), position(in, 1, sequence(in).length - 1))));
        table.add(
                "SequenceInsert",
                2,
                3,
                _ -> Lowering.of(in -> {
                    var tensors = new ArrayList<>(tensors(sequence(in)));
                    tensors.add(in.has(2) ? position(in, 2, tensors.size()) : tensors.size(), in.get(1));
                    return of(tensors);
                }));
        table.add("SplitToSequence", 1, 2, Sequences::split);
        table.add("ConcatFromSequence", 1, 1, node -> {
            long axis = node.integer("axis");
            boolean isNew = node.flag("new_axis", false);
            return Lowering.of(in -> concat(sequence(in), axis, isNew));
        });
    }

    static Term requireTensor(Term value) {
        if (value.isSequence()) {
            throw new IllegalArgumentException("it needs a tensor, not a sequence");
        }
        return value;
    }

    private static Term sequence(Inputs in) {
        if (!in.value(0).isSequence()) {
            throw new IllegalArgumentException("it needs a sequence, not " + in.value(0));
        }
        return in.value(0);
    }

    private static Term of(List<Term> tensors) {
        requireLength(tensors.size());
        tensors.forEach(tensors.getFirst()::requireTypeOf);
        return Term.sequence(tensors.getFirst().type, tensors);
    }

    private static boolean isStacked(Term sequence) {
        return ((Definition.Sequence) sequence.definition).isStacked();
    }

    private static int requireLength(long length) {
        if (length > MAX_LENGTH) {
            throw new IllegalArgumentException("a sequence may hold at most " + MAX_LENGTH + " tensors, not " + length);
        }
        return (int) length;
    }

    /** Replaces what a sequence is made of with terms of the same shapes. */
    static Term map(Term sequence, UnaryOperator<Term> change) {
        return sequence.with(Stream.of(sequence.operands).map(change).toArray(Term[]::new));
    }

    private static Term at(Term sequence, int position) {
        return isStacked(sequence) ? Moves.at(sequence.operands[0], 0, position) : sequence.operands[position];
    }

    private static List<Term> tensors(Term sequence) {
        return IntStream.range(0, requireLength(sequence.length))
                .mapToObj(k -> at(sequence, k))
                .toList();
    }

    /** A position that may count from the end. */
    private static int position(Inputs in, int input, long last) {
        long given = in.single(input).longs()[0];
        long length = sequence(in).length;
        if (given < -length || given > last) {
            throw new IllegalArgumentException("a sequence of " + length + " tensors has no position " + given);
        }
        return (int) (given < 0 ? given + length : given);
    }

    private static Lowering split(Node node) {
        long given = node.integer("axis", 0);
        boolean keeps = node.flag("keepdims", true);
        return Lowering.of(in -> {
            Term x = in.get(0);
            int axis = Shapes.axis(given, x.rank());
            long size = x.shape[axis];
            if (!in.has(1)) {
                return Term.slices(Moves.moveAxis(
                        keeps ? Moves.reshape(x, Shapes.splice(x.shape, axis + 1, axis + 1, 1)) : x, axis, 0));
            }
            long[] sizes = in.now(1).longs();
            if (in.get(1).rank() == 0 && sizes[0] > 0) {
                long even = sizes[0];
                sizes = LongStream.range(0, requireLength(Math.ceilDiv(size, even)))
                        .map(k -> Math.min(even, size - k * even))
                        .toArray();
            }
            return sizes.length == 0 && size == 0
                    ? Term.sequence(x.type, List.of())
                    : of(ShapeOperators.parts(x, axis, sizes, requireLength(sizes.length)));
        });
    }

    private static Term concat(Term sequence, long given, boolean isNew) {
        if (sequence.length == 0) {
            throw new IllegalArgumentException("an empty sequence cannot be joined");
        }
        int axis = Shapes.axis(given, at(sequence, 0).rank() + (isNew ? 1 : 0));
        if (!isStacked(sequence)) {
            return isNew ? Moves.stack(tensors(sequence), axis) : Moves.concat(tensors(sequence), axis);
        }
        Term stack = Moves.moveAxis(sequence.operands[0], 0, axis);
        return isNew
                ? stack
                : Moves.reshape(
                        stack, Shapes.splice(stack.shape, axis, axis + 2, stack.shape[axis] * stack.shape[axis + 1]));
    }

    /** What a model gives for an output: a sequence's tensors lie side by side along their last axis. */
    public static Term asOutput(Term value) {
        if (!value.isSequence()) {
            return value;
        }
        return value.length == 0
                ? Term.known(HostTensor.blank(value.type, 0))
                : concat(value, -1, at(value, 0).rank() == 0);
    }
}
