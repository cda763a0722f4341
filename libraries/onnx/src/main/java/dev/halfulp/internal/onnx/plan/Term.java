package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A tensor whose type and shape are known, and whose elements may be still to compute. Terms are immutable, and are shared by
 * identity. Floating-point values are computed on the device, integers and strings on the host, and booleans where their
 * operands are.
 */
public final class Term {
    /** The most elements that are computed while tracing. Larger results wait until a run needs them. */
    private static final int MAX_FOLDED = 1 << 20;

    private static final AtomicLong COUNT = new AtomicLong();

    public final DataType type;
    public final long[] shape;
    public final int length;

    /** Whether it depends on the values of an input. */
    public final boolean varies;

    final Definition definition;
    final List<Term> operands;

    /** How often the host must wait for the device, at the least, before this can be computed. */
    final int stage;

    /** Greater than that of any operand. */
    final long serial = COUNT.getAndIncrement();

    private Term(DataType type, long[] shape, Definition definition, List<Term> operands) {
        this.type = type;
        this.shape = shape;
        this.length = Shapes.length(shape);
        this.definition = definition;
        this.operands = operands;
        this.varies =
                definition instanceof Definition.Input || operands.stream().anyMatch(operand -> operand.varies);
        int latest = 0;
        for (Term operand : operands) {
            latest = Math.max(latest, operand.stage);
        }
        for (Term operand : operandsOnHost()) {
            latest = Math.max(latest, operand.stage + (operand.definition instanceof Definition.OnHost ? 0 : 1));
        }
        this.stage = latest;
    }

    /** The operands whose elements the host reads. */
    List<Term> operandsOnHost() {
        return switch (definition) {
            case Definition.Computed _ -> operands;
            case Definition.Gathered _ -> List.of(operands.getLast());
            default -> List.of();
        };
    }

    /** A term without elements is a constant, so no kernel is ever empty. */
    static Term of(DataType type, long[] shape, Definition definition, List<Term> operands) {
        return Shapes.length(shape) == 0
                ? known(HostTensor.blank(type, shape))
                : new Term(type, shape, definition, operands);
    }

    public static Term input(String name, DataType type, long[] shape) {
        return of(type, shape, new Definition.Input(name), List.of());
    }

    /** A constant that is made while the model loads, and is uploaded once for all plans. */
    public static Term weights(HostTensor tensor) {
        return new Term(tensor.type(), tensor.shape(), new Definition.Known(tensor, true), List.of());
    }

    /** A constant of one plan. */
    public static Term known(HostTensor tensor) {
        return new Term(tensor.type(), tensor.shape(), new Definition.Known(tensor, false), List.of());
    }

    public static Term scalar(DataType type, double value) {
        return known(HostTensor.ofDoubles(type, new long[0], value));
    }

    /** What a function on the host gives. It is called at once if its operands are constants. */
    public static Term onHost(
            DataType type, long[] shape, List<Term> operands, Function<List<HostTensor>, HostTensor> function) {
        if (Shapes.length(shape) <= MAX_FOLDED
                && operands.stream().allMatch(operand -> operand.constant().isPresent())) {
            return known(function.apply(operands.stream()
                    .map(operand -> operand.constant().orElseThrow())
                    .toList()));
        }
        return of(type, shape, new Definition.Computed(function), operands);
    }

    /** The same for one operand. */
    public Term onHost(DataType result, long[] resultShape, UnaryOperator<HostTensor> function) {
        return onHost(result, resultShape, List.of(this), tensors -> function.apply(tensors.getFirst()));
    }

    /** Its elements, if they are known already. */
    public Optional<HostTensor> constant() {
        return definition instanceof Definition.Known known ? Optional.of(known.tensor()) : Optional.empty();
    }

    /** Whether operations on it stay on the host. */
    public boolean staysOnHost() {
        return !type.isFloat() && definition instanceof Definition.OnHost;
    }

    public int rank() {
        return shape.length;
    }

    /** The size of the last axis. Kernels see a term as a matrix of such rows, or as a vector if this is 1. */
    public int columns() {
        return shape.length == 0 ? 1 : (int) shape[shape.length - 1];
    }

    /** The product of the other sizes. */
    public int rows() {
        return Shapes.length(shape, 0, Math.max(shape.length - 1, 0));
    }

    /** Checks that some terms have this one's type. */
    public void requireTypeOf(List<Term> others) {
        for (Term other : others) {
            if (other.type != type) {
                throw new IllegalArgumentException("its operands are " + type + " and " + other.type);
            }
        }
    }

    @Override
    public String toString() {
        return type + Arrays.toString(shape);
    }
}
