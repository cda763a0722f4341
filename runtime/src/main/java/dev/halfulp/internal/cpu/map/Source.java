package dev.halfulp.internal.cpu.map;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Layout;
import java.lang.foreign.MemorySegment;

/** Where one of a kernel's arrays lies during a run. Positions and strides count elements. */
final class Source {
    final Access access;
    final Type type;

    /** Null unless the access has one. */
    Layout layout;

    MemorySegment segment;
    long offset;
    long columns;
    long rowStride;
    long columnStride;

    Source(Access access, Type type) {
        this.access = access;
        this.type = type;
    }

    void bind(Arguments arguments, int array) {
        segment = arguments.memory(array) == null ? null : arguments.segment(array);
        offset = arguments.offset(array);
        columns = arguments.columns();
        if (access.hasLayout()) {
            layout = arguments.layout(array);
            rowStride = layout.rank() > 1 ? layout.strides[layout.rank() - 2] : 0;
            columnStride = layout.strides[layout.rank() - 1];
        } else {
            rowStride = access == Access.DENSE ? columns : access == Access.PER_ROW ? 1 : 0;
            columnStride = access == Access.DENSE || access == Access.PER_COLUMN ? 1 : 0;
        }
    }

    /** Where the kernel's element with an index lies, before any gathered position is added. */
    long position(long index) {
        return switch (access) {
            case DENSE -> index;
            case PER_ROW -> index / columns;
            case PER_COLUMN -> index % columns;
            case GATHERED -> 0;
            default -> layout.position(index);
        };
    }

    /** Whether a loop can read its rows where they lie. */
    boolean isInRuns() {
        return access == Access.DENSE || access == Access.PER_COLUMN || access == Access.RUNS;
    }

    /** Whether it has a mask that hides each row whole or not at all, and rows that a loop can read where they lie. */
    boolean masksWholeRows() {
        return access == Access.MASKED && columnStride == 1 && rowStride >= 0 && !layout.masks(layout.rank() - 1);
    }

    /** How many rows, from that of an element on, are all within the mask along the last axis but one, or all outside it. */
    long rowsToEdgeOfMask(long index) {
        int axis = layout.rank() - 2;
        long row = index / columns % layout.shape[axis];
        return (row < layout.start(axis)
                        ? layout.start(axis)
                        : row < layout.end(axis) ? layout.end(axis) : layout.shape[axis])
                - row;
    }

    /** Whether it is the elements of a column that are neighbours. */
    boolean isTransposed() {
        return rowStride == 1 && columnStride > 1;
    }

    void point(Invocation loop, int array, long position, long stride) {
        loop.point(array, segment, (offset + position) * type.bytes(), stride * type.bytes());
    }
}
