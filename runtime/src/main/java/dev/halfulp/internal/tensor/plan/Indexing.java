package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** How a kernel goes over its elements and finds its arrays: in as few axes, and by as plain an access, as their layouts allow. */
final class Indexing {
    final long length;
    final long columns;
    final Kernel.Span span;
    final List<Access> access = new ArrayList<>();
    final Access written;
    final int rank;

    /** For each array. */
    final Layout[] layouts;

    private final KernelWork work;

    /** The layouts of the arrays that have an element for each of the kernel's. Only the constructor needs them. */
    private List<Layout> spanning;

    /** Takes the layouts of the inputs and the outputs. A kernel with no array has that of its elements alone. */
    Indexing(KernelWork work, List<Layout> given) {
        this.work = work;
        boolean isMap = work.kind() == Kernel.Kind.MAP && !Boolean.TRUE.equals(work.rows());
        layouts = new Layout[given.size()];
        spanning = given.subList(0, isMap ? given.size() : work.inputs());
        length = spanning.getFirst().length();
        boolean keepsRows = work.span() != Kernel.Span.ALL || work.rows() != null || work.product() != null;
        if (!keepsRows && allDense()) {
            spanning = Collections.nCopies(spanning.size(), Layout.dense(0, new long[] {length}));
        } else {
            spanning = Layout.merge(spanning, spanning.getFirst().rank() - (keepsRows ? 1 : 0), Layout.MAX_SIDE);
        }
        if (axes() == 0 || (!keepsRows && !rowsSuit(isMap))) {
            rearrange(layout -> layout.insert(layout.rank(), 1, 0));
        }
        span = work.span() == Kernel.Span.ROW && liesInColumns() ? Kernel.Span.COLUMN : work.span();
        if (span == Kernel.Span.COLUMN) {
            rearrange(layout -> layout.permute(1, 0));
        }
        columns = spanning.getFirst().shape[axes() - 1];

        boolean hasLayouts = false;
        for (int array = 0; array < spanning.size(); array++) {
            layouts[array] = spanning.get(array).at(0);
            if (array < work.inputs()) {
                access.add(work.gathers().get(array) ? gathering(layouts[array]) : reading(layouts[array]));
                hasLayouts |= access.getLast().hasLayout();
            }
        }
        written = !isMap || spanning.getLast().isDense() ? Access.DENSE : Access.RUNS;
        rank = hasLayouts || written != Access.DENSE ? axes() : 0;
        if ((keepsRows || !allDense()) && Math.max(columns, length / columns) > Layout.MAX_SIDE) {
            throw new IllegalArgumentException(
                    "a matrix has at most 2^30 rows and 2^30 columns, not " + Math.max(columns, length / columns));
        }
        spanning = null;
    }

    private int axes() {
        return spanning.getFirst().rank();
    }

    private void rearrange(UnaryOperator<Layout> change) {
        spanning = new ArrayList<>(spanning);
        spanning.replaceAll(change);
    }

    private boolean allDense() {
        for (Layout layout : spanning) {
            if (!layout.isDense()) {
                return false;
            }
        }
        return work.gathers().isEmpty();
    }

    /** Whether the last axis is one that outputs and gathers can go along. If it is not, each element becomes a row. */
    private boolean rowsSuit(boolean isMap) {
        int last = axes() - 1;
        for (int array = work.gathers().nextSetBit(0);
                array >= 0;
                array = work.gathers().nextSetBit(array + 1)) {
            Layout source = spanning.get(array);
            if (!source.repeats(last)
                    && (source.strides[last] != 1 || !spanning.get(array - 1).repeats(last))) {
                return false;
            }
        }
        return !isMap || spanning.getLast().strides[last] == 1;
    }

    /** Whether the lines of a reduction are better read side by side: most arrays have neighbours across them, and not along them. */
    private boolean liesInColumns() {
        int votes = 0;
        for (int array = 0; axes() == 2 && array < spanning.size(); array++) {
            long[] strides = spanning.get(array).strides;
            votes += strides[0] == 1 && strides[1] > 1 ? 1 : strides[1] == 1 && strides[0] > 1 ? -1 : 0;
        }
        return votes > 0 && work.gathers().isEmpty();
    }

    private static Access gathering(Layout layout) {
        int last = layout.rank() - 1;
        return !layout.repeats(last)
                ? Access.GATHERED_ROWS
                : repeatsAlong(layout, last) ? Access.GATHERED : Access.GATHERED_COLUMNS;
    }

    private static Access reading(Layout layout) {
        int last = layout.rank() - 1;
        if (layout.isMasked()) {
            return Access.MASKED;
        } else if (layout.isDense()) {
            return Access.DENSE;
        }
        for (long stride : layout.strides) {
            if (stride < 0) {
                return Access.STRIDED;
            }
        }
        if (layout.repeats(last)) {
            return layout.axes(0, last).isDense() ? Access.PER_ROW : Access.SPREAD;
        }
        return layout.strides[last] != 1
                ? Access.STRIDED
                : repeatsAlong(layout, last) ? Access.PER_COLUMN : Access.RUNS;
    }

    /** Whether a layout repeats along all of its first axes. */
    private static boolean repeatsAlong(Layout layout, int axes) {
        for (int axis = 0; axis < axes; axis++) {
            if (!layout.repeats(axis)) {
                return false;
            }
        }
        return true;
    }
}
