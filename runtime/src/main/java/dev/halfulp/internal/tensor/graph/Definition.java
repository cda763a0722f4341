package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.memory.Storage;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** How a {@link Term} is made from its operands. */
public sealed interface Definition {
    /** A tensor on the host that each run is given. */
    record Input(int slot) implements Definition {}

    /** A constant on the host. It is lasting if it belongs to a model, and not only to the graph for one shape of its inputs. */
    record Known(HostTensor tensor, boolean lasting) implements Definition {}

    /** One element, as the bits that a device stores. A kernel takes it as an argument, so its value never causes a compilation. */
    record Scalar(long bits) implements Definition {}

    /** The integers from 0 on. */
    record Range() implements Definition {}

    /** A buffer on the device. It is null if each run brings its own. */
    record Stored(Storage storage) implements Definition {}

    /** A constant matrix as a multiplier has coded it, for products of one order. It can only be the right factor of those. */
    record Coded(Storage storage, Contraction.Order order) implements Definition {}

    /** A function on the host of operands of one shape, each line of whose result depends only on those in its place. */
    record OnHost(Function<List<HostTensor>, HostTensor> function) implements Definition {}

    /**
     * An operation on each element of operands that broadcast.
     *
     * @param function null unless the operator is {@link Operator#FUNCTION}, and so is the form
     * @param check null, or what the host does with the operand of a copy. It throws if the run's results must not be given
     */
    record Elementwise(Operator operator, MathFunction function, Form form, Consumer<HostTensor> check)
            implements Definition {}

    /**
     * What a kind of kernel makes of the lines along an axis, which is left with a size of 1. A sum is that of one operand, or of the
     * products of two, in f64; the other kinds take integers. With {@link #ALL} for the axis, it is a root whose value the host is given.
     */
    record Reduced(Kernel.Kind kind, int axis) implements Definition {
        public static final int ALL = -1;
    }

    /** The elements of its operand, which is never a view, in another arrangement. */
    record View(Layout layout) implements Definition {}

    /**
     * Elements of its first operand, which is never a view. Each lies at its position in the layout, plus the integer that the second
     * operand broadcasts to its place.
     *
     * @param reach the largest that such an integer can be. None is negative
     */
    record Gathered(Layout layout, long reach) implements Definition {}

    /** No tensor, but a list of them: its operands, or the slices of its one operand along the first axis. It is never planned. */
    record Sequence(boolean isStacked) implements Definition {}

    /** Its operands, side by side along an axis. Each is a copy that nothing else reads. */
    record Joined(int axis) implements Definition {}

    /** Products of the matrices in the last two axes of two operands, whose other axes broadcast. */
    record Multiplied(Contraction.Order order) implements Definition {}

    /** The f64 totals of a forest for each row of its operand, which is contiguous. */
    record Walked(Forest forest) implements Definition {}

    /** A root that stores its first operand at the positions that its second holds, or adds it to what is there. */
    record Scattered(Kernel.Kind kind) implements Definition {}
}
