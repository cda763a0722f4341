package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.spi.Layout;
import java.util.List;

/**
 * A launch's reading or writing of a block.
 *
 * @param block null for the sums that an epilogue is given
 * @param reach how far beyond the layout's positions a gather may read
 * @param extent the elements of the block that the tile at hand covers
 * @param steps for each loop around the launch, how far the layout has moved at each of its units; or null if it stays
 */
record Use(Block block, Layout layout, boolean writes, long reach, long extent, List<Layout> steps) {
    Use(Block block, Layout layout, boolean writes) {
        this(block, layout, writes, 0, block == null ? layout.length() : block.length, List.of());
    }

    Use with(Layout other) {
        return new Use(block, other, writes, reach, extent, steps);
    }

    Use reaching(long distance) {
        return new Use(block, layout, writes, distance, extent, steps);
    }

    /** Into how many equal parts its first axes can be cut, at the most, so that each keeps to the same part of the block. */
    long locality(int axes) {
        Layout merged = Layout.merge(List.of(layout), axes, Long.MAX_VALUE).getFirst();
        if (merged.rank() == layout.rank() - axes || merged.masks(0) || merged.shape[0] * merged.strides[0] != extent) {
            return 1;
        }
        long least = merged.offset;
        long most = merged.offset + reach;
        for (int axis = 1; axis < merged.rank(); axis++) {
            long first = merged.start(axis) * merged.strides[axis];
            long last = (merged.end(axis) - 1) * merged.strides[axis];
            least += Math.min(first, last);
            most += Math.max(first, last);
        }
        return least >= 0 && most < merged.strides[0] ? merged.shape[0] : 1;
    }
}
