package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.spi.Layout;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The order in which the axes of some transposed terms lie in memory. Work on them is done in that order and transposed afterwards, so
 * an image that has been computed with its channels last stays so, and its activation stays in the kernel that computes it.
 */
final class MemoryOrder {
    private final int[] axes;

    private MemoryOrder(int[] axes) {
        this.axes = axes;
    }

    /** Null unless the terms, of three axes or more, are all of a computed term each, with the same axis moved away from the end. */
    static MemoryOrder of(Term[] terms, int rank, long leastLength) {
        int[] axes = null;
        for (int k = 0; rank > 2 && k < terms.length; k++) {
            Term term = terms[k];
            if (term.length < leastLength || term.source().operands.length == 0) {
                continue;
            } else if (term.rank() != rank || term.length != term.source().length || term.isWhole()) {
                return null;
            }
            Layout layout = term.layout();
            axes = axes != null ? axes : byFallingStride(layout);
            if (axes[rank - 1] == rank - 1 || !layout.permute(axes).isDense()) {
                return null;
            }
        }
        return axes == null ? null : new MemoryOrder(axes);
    }

    /** Axes of size 1 come first. */
    private static int[] byFallingStride(Layout layout) {
        return IntStream.range(0, layout.rank())
                .boxed()
                .sorted(Comparator.comparingLong(
                        axis -> layout.shape[axis] == 1 ? Long.MIN_VALUE : -layout.strides[axis]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** The place in this order of an axis. */
    int placeOf(int axis) {
        return IntStream.range(0, axes.length)
                .filter(place -> axes[place] == axis)
                .findFirst()
                .orElseThrow();
    }

    /** Applies a function to terms whose axes have been put in this order, and puts those of its result back. */
    Term apply(Term[] terms, Function<Term[], Term> function) {
        var arranged = new Term[terms.length];
        for (int k = 0; k < terms.length; k++) {
            Term term = terms[k];
            int missing = axes.length - term.rank();
            arranged[k] = term.rank() == 0
                    ? term
                    : Moves.transpose(
                            term,
                            Arrays.stream(axes)
                                    .map(axis -> Math.max(axis - missing, -1))
                                    .toArray());
        }
        return Moves.transpose(
                function.apply(arranged),
                IntStream.range(0, axes.length).map(this::placeOf).toArray());
    }
}
