package dev.halfulp.internal.cpu.bytecode;

import java.util.List;

/**
 * A routine cut into passes. Each value that crosses a cut lies in a place: the routine's inputs come first, then its
 * outputs, then scratch tiles.
 */
record Plan(List<Step> steps, int scratchTiles) {
    /** One pass, with the place of each of its arrays and the routine's slot of each of its scalars. */
    static final class Step {
        final Pass pass;
        final int[] places;
        final int[] scalarSlots;

        Step(Pass pass, List<Integer> places, List<Integer> scalarSlots) {
            this.pass = pass;
            this.places = places.stream().mapToInt(Integer::intValue).toArray();
            this.scalarSlots = scalarSlots.stream().mapToInt(Integer::intValue).toArray();
        }
    }
}
