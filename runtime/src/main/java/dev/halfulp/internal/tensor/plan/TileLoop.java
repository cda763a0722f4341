package dev.halfulp.internal.tensor.plan;

import java.util.List;

/**
 * Launches that run a tile at a time. Their outer axes are cut into units, those into groups, and each group into tiles.
 *
 * @param full the steps for a tile
 * @param rest those for the shorter tile at the end of each group; empty if there is none
 * @param threads how many tiles run at once, each with intermediate results of its own
 */
record TileLoop(
        long units, long groupUnits, long tileUnits, List<Step> full, List<Step> rest, int threads, List<Use> uses)
        implements Step {
    long tiles() {
        return units / groupUnits * Math.ceilDiv(groupUnits, tileUnits);
    }

    /** The first unit of a tile. */
    long start(long tile) {
        long ofGroup = Math.ceilDiv(groupUnits, tileUnits);
        return tile / ofGroup * groupUnits + tile % ofGroup * tileUnits;
    }

    boolean isFull(long start) {
        return start % groupUnits + tileUnits <= groupUnits;
    }
}
