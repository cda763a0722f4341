package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.engine.Goal;
import dev.halfulp.internal.engine.Storage;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.Layout;
import java.util.List;
import java.util.function.Function;

/** How a {@link Term} is made from its operands. */
sealed interface Definition {
    /** One of those whose elements are on the host to begin with. */
    sealed interface OnHost extends Definition {}

    record Input(String name) implements OnHost {}

    /** A constant. It is lasting if it belongs to the model, and not only to the plan for one shape. */
    record Known(HostTensor tensor, boolean lasting) implements OnHost {}

    record Computed(Function<List<HostTensor>, HostTensor> function) implements OnHost {}

    /** A weight that is on the device alone. */
    record Resident(Storage storage) implements Definition {}

    /** One of those that adapt an operand of an elementwise term, and are never stored. */
    sealed interface Adapter extends Definition {}

    record Scalar(double value) implements Adapter {}

    /** Repeats each element of its operand along the last axis. */
    record PerRow() implements Adapter {}

    /** Repeats its operand along all axes but the last. */
    record PerColumn() implements Adapter {}

    /** Its operands have its shape. */
    record Elementwise(Formula formula) implements Definition {}

    /** Reduces the last axis to a size of 1. */
    record Reduction(Goal goal) implements Definition {}

    /** A view of its operand's elements. */
    record Strided(Layout layout) implements Definition {}

    /** Takes slices of its first operand along an axis, at the positions that the second gives. */
    record Gathered(int axis) implements Definition {}

    /** Its operands' elements, end to end. */
    record Stacked() implements Definition {}

    /** A batch of matrix products. Each factor is a view of an operand: groups, matrices, rows and columns. */
    record Multiplied(Layout left, Layout right) implements Definition {}

    /** The totals of a forest for each row of its operand. */
    record Walked(Forest forest) implements Definition {}
}
