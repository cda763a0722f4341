package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.map.BlockFold;
import dev.halfulp.internal.gpu.map.BlockTree;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;

/**
 * How a work-group divides its part of a product.
 *
 * @param depth the terms of each sum that are in shared memory at a time
 * @param threadRows with {@code threadColumns}, the sums that a thread keeps in registers; multiples of 4
 * @param slices how many threads share a sum, each with its own lanes
 * @param padding the unused elements after each line in shared memory, which keep the stores of a transposed factor in different banks
 * @param filled whether the sums have every term that the tile takes in, so that no load needs a guard
 */
public record GroupTile(
        int rows, int columns, int depth, int threadRows, int threadColumns, int slices, int padding, boolean filled) {
    /** The slices of the 64-lane order. Their lanes are neighbours, and so fill one sector of memory. */
    static final int LANE_SLICES = 8;

    /** Fewer work-groups than this leave part of a large card idle. */
    private static final int FILLS_A_CARD = 256;

    /** The tile for the matrix product's own order. */
    static GroupTile ofChains(Type type, Dialect dialect, Factors size) {
        // OpenCL promises 32 KB of local memory, and AMD's cards run more wavefronts with fewer registers.
        if (type == Type.F64) {
            return new GroupTile(32, 64, 16, 4, 4, 1, 4, false);
        } else if (!dialect.shuffles()) {
            return busiest(size, new GroupTile(64, 64, 16, 4, 4, 1, 4, false));
        }
        var large = new GroupTile(128, 64, 16, 8, 8, 1, 4, false);
        if (large.shape().groups(size) >= FILLS_A_CARD) {
            return large;
        }
        return busiest(size, new GroupTile(64, 64, 16, 8, 4, 1, 4, false));
    }

    /**
     * The usual tile if it gives enough work-groups to keep the card busy. Otherwise a small tile for a single warp,
     * which loads more terms at a time to hide their latency.
     */
    private static GroupTile busiest(Factors size, GroupTile usual) {
        return usual.shape().groups(size) >= GroupShape.BUSY ? usual : new GroupTile(16, 32, 32, 4, 4, 1, 4, false);
    }

    GroupShape shape() {
        return new GroupShape(threads(), rows, columns);
    }

    /** The tile for the 64-lane order, which holds all of a block's terms for one lane of each slice. */
    public static GroupTile ofLanes(Type type, Dialect dialect, int depth) {
        int held = LANE_SLICES * BlockFold.termsOfLane(depth);
        // OpenCL promises 32 KB of local memory, which leaves no room for padding.
        int padding = dialect.shuffles() ? 4 : 0;
        boolean filled = depth == BlockFold.termsOfLane(depth) * Summation.LANES;
        if (type == Type.F64) {
            return new GroupTile(16, 16, held, 4, 4, LANE_SLICES, padding, filled);
        }
        // The sums of several blocks need registers too.
        int threadRows = BlockTree.levels(depth) > 1 ? 4 : 8;
        return new GroupTile(4 * threadRows, 32, held, threadRows, 4, LANE_SLICES, padding, filled);
    }

    public int threads() {
        return rows / threadRows * (columns / threadColumns) * slices;
    }

    public long groups(int batches, int allRows, int allColumns) {
        return (long) batches * Math.ceilDiv(allRows, rows) * Math.ceilDiv(allColumns, columns);
    }

    /** The offset along the depth of the term at a place in shared memory, from the first term that is staged there. */
    int termOffset(int place) {
        return slices == 1 ? place : place / LANE_SLICES * Summation.LANES + place % LANE_SLICES;
    }

    /** As {@link #termOffset(int)}, for a place that the program computes. */
    Node termOffset(Node place) {
        return slices == 1
                ? place
                : place.shiftRight(Integer.numberOfTrailingZeros(LANE_SLICES))
                        .mul(Summation.LANES)
                        .add(place.and(LANE_SLICES - 1));
    }
}
