package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.memory.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A node of the graph: a tensor whose type and shape are known, and whose elements may be still to compute. Terms are immutable. */
public final class Term {
    /** The most elements that are computed while a graph is built. */
    static final int MAX_FOLDED = 1 << 10;

    /** What a kernel of its own adds to the {@link #depth}. */
    public static final int KERNEL_DEPTH = 8;

    static final long[] NO_AXES = {};
    private static final Term[] NO_OPERANDS = {};

    public final DataType type;
    public final long[] shape;
    public final long length;
    public final Definition definition;
    public final Term[] operands;

    /** Whether its elements may differ from one run to the next. */
    public final boolean varies;

    /** Whether the host can find its elements without the device: it is there already, or only rearranges what is. */
    public final boolean isOnHost;

    /** The operations on the longest way to a leaf. */
    public final int depth;

    private Term(DataType type, long[] shape, Definition definition, boolean varies) {
        this.type = type;
        this.shape = shape;
        this.length = Shapes.size(shape);
        this.definition = definition;
        this.operands = NO_OPERANDS;
        this.varies = varies;
        this.isOnHost = !(definition instanceof Definition.Stored || definition instanceof Definition.Coded);
        this.depth = 0;
    }

    Term(DataType type, long[] shape, Definition definition, Term... operands) {
        this.type = type;
        this.shape = shape;
        this.length = Shapes.size(shape);
        this.definition = definition;
        this.operands = operands;
        boolean anyVaries = false;
        boolean allOnHost = true;
        int deepest = 0;
        for (Term operand : operands) {
            anyVaries |= operand.varies;
            allOnHost &= operand.isOnHost;
            deepest = Math.max(deepest, operand.depth);
        }
        boolean computes = definition instanceof Definition.Reduced
                || definition instanceof Definition.Multiplied
                || definition instanceof Definition.Walked
                || definition instanceof Definition.Scattered;
        Operator operator = operator();
        varies = anyVaries;
        isOnHost = type == DataType.STRING
                || definition instanceof Definition.OnHost
                || (allOnHost && !computes && (operator == null || operator == Operator.COPY));
        depth = deepest + (computes ? KERNEL_DEPTH : operator != null && operator.isWritten() ? 1 : 0);
    }

    public static Term input(int slot, DataType type, long[] shape) {
        return new Term(type, shape, new Definition.Input(slot), true);
    }

    /** A constant that is made while a model loads, and is uploaded once for all its plans. */
    public static Term weights(HostTensor tensor) {
        return constant(tensor, true);
    }

    /** A constant of one graph. */
    public static Term known(HostTensor tensor) {
        return constant(tensor, false);
    }

    static Term constant(HostTensor tensor, boolean lasting) {
        Definition definition = tensor.length() == 1 && tensor.type() != DataType.STRING
                ? new Definition.Scalar(tensor.bits(0))
                : new Definition.Known(tensor, lasting);
        return new Term(tensor.type(), tensor.shape(), definition, false);
    }

    /** A constant, converted as a cast would. */
    public static Term scalar(DataType type, double value) {
        return new Term(type, NO_AXES, new Definition.Scalar(type.encode(value)), false);
    }

    /** A number that is likely to differ in the next graph of the same form, so that nothing is computed from it in advance. */
    public static Term argument(DataType type, double value) {
        return new Term(type, NO_AXES, new Definition.Scalar(type.encode(value)), true);
    }

    static Term range(int length) {
        return new Term(DataType.INT32, new long[] {length}, new Definition.Range(), false);
    }

    /** A buffer's elements, in a shape of their length. Without a buffer, it stands for one that each run is given. */
    public static Term stored(Storage storage, DataType type, long... shape) {
        return new Term(type, shape, new Definition.Stored(storage), true);
    }

    /** The elements of a buffer that never changes. */
    public static Term resident(Storage storage, DataType type, long... shape) {
        return new Term(type, shape, new Definition.Stored(storage), false);
    }

    /** A matrix as {@link Definition.Coded} has it. */
    public static Term coded(Storage storage, Contraction.Order order, DataType type, long... shape) {
        return new Term(type, shape, new Definition.Coded(storage, order), false);
    }

    /** What a function on the host gives, element by element, for operands that broadcast. */
    public static Term onHost(DataType type, Function<List<HostTensor>, HostTensor> function, Term... operands) {
        long[] shape = Shapes.broadcast(operands);
        var expanded = new Term[operands.length];
        for (int k = 0; k < operands.length; k++) {
            expanded[k] = Moves.expand(operands[k], shape);
        }
        return new Term(type, shape, new Definition.OnHost(function), expanded).folded();
    }

    /** What a function on the host makes of each line along the last axis by itself: another line, of some columns. */
    public static Term ofLinesOnHost(DataType type, long columns, UnaryOperator<HostTensor> function, Term x) {
        var definition = new Definition.OnHost(tensors -> function.apply(tensors.getFirst()));
        return new Term(type, Shapes.with(x.shape, x.rank() - 1, columns), definition, x);
    }

    /** A {@link Definition.Sequence}, whose length is the number of its tensors. */
    public static Term sequence(DataType type, List<Term> tensors) {
        return new Term(
                type, new long[] {tensors.size()}, new Definition.Sequence(false), tensors.toArray(NO_OPERANDS));
    }

    /** The sequence of a tensor's slices along its first axis. */
    public static Term slices(Term stack) {
        return new Term(stack.type, new long[] {stack.shape[0]}, new Definition.Sequence(true), stack);
    }

    public boolean isSequence() {
        return definition instanceof Definition.Sequence;
    }

    /** This term made of other operands, which have the types and the shapes of its own, and are views where those are. */
    public Term with(Term... others) {
        return new Term(type, shape, definition, others);
    }

    /** A constant in its place, if it is small and its operands are constants. */
    Term folded() {
        if (varies || length > MAX_FOLDED || operator() == Operator.FUNCTION) {
            return this;
        }
        var values = new ArrayList<HostTensor>();
        for (Term operand : operands) {
            Optional<HostTensor> value = operand.constant();
            if (value.isEmpty()) {
                return this;
            }
            values.add(value.get());
        }
        return known(HostEvaluation.compute(this, values));
    }

    /** Its elements, if it is a constant on the host, or a small view of one. */
    public Optional<HostTensor> constant() {
        if (varies) {
            return Optional.empty();
        } else if (definition instanceof Definition.View && length <= MAX_FOLDED) {
            return operands[0].constant().map(source -> HostEvaluation.compute(this, List.of(source)));
        }
        return operands.length == 0 && isOnHost
                ? Optional.of(HostEvaluation.compute(this, List.of()))
                : Optional.empty();
    }

    /** Null unless it is elementwise. */
    public Operator operator() {
        return definition instanceof Definition.Elementwise elementwise ? elementwise.operator() : null;
    }

    /** The term whose elements a view reads. Any other is its own source. */
    public Term source() {
        return definition instanceof Definition.View ? operands[0] : this;
    }

    /** Where its elements lie among those of its {@link #source}. */
    public Layout layout() {
        return definition instanceof Definition.View view ? view.layout() : Layout.dense(0, shape);
    }

    /** Whether it has all the elements of its source, in their order. */
    public boolean isWhole() {
        return !(definition instanceof Definition.View view)
                || (length == operands[0].length && view.layout().isDense());
    }

    public int rank() {
        return shape.length;
    }

    /** The size of the last axis. */
    public int columns() {
        return shape.length == 0 ? 1 : Math.toIntExact(shape[shape.length - 1]);
    }

    /** The product of the sizes of the other axes. */
    public int rows() {
        return Shapes.length(shape, 0, Math.max(shape.length - 1, 0));
    }

    /** Checks that another term has this one's type. */
    public void requireTypeOf(Term other) {
        if (other.type != type) {
            throw new IllegalArgumentException("types differ: " + type + " and " + other.type);
        }
    }

    @Override
    public String toString() {
        return type + Arrays.toString(shape);
    }
}
