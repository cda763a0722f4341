package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.spi.Layout;
import java.util.ArrayList;
import java.util.List;

/**
 * A piece of work on some blocks.
 *
 * @param outer how many of their first axes the layouts of all its uses share. Along those, any part can be done without the others
 */
record Launch(Work work, List<Use> uses, int outer) implements Step {
    /** This launch with as few outer axes as possible, of which none has a mask. */
    Launch merged() {
        int unmasked = outer;
        for (Use use : uses) {
            for (int axis = 0; axis < unmasked; axis++) {
                unmasked = use.layout().masks(axis) ? axis : unmasked;
            }
        }
        if (unmasked == 0) {
            return new Launch(work, uses, 0);
        }
        List<Layout> layouts = Layout.merge(layouts(), unmasked, Layout.MAX_SIDE);
        int dropped = uses.getFirst().layout().rank() - layouts.getFirst().rank();
        if (dropped == 0) {
            return new Launch(work, uses, unmasked);
        }
        var merged = new ArrayList<Use>(uses.size());
        for (int k = 0; k < uses.size(); k++) {
            merged.add(uses.get(k).with(layouts.get(k)));
        }
        return new Launch(work, merged, unmasked - dropped);
    }

    List<Layout> layouts() {
        var layouts = new ArrayList<Layout>(uses.size());
        for (Use use : uses) {
            layouts.add(use.layout());
        }
        return layouts;
    }

    /** The positions along some of the first axes. */
    long positions(int axes) {
        long positions = 1;
        for (int axis = 0; axis < axes; axis++) {
            positions *= uses.getFirst().layout().shape[axis];
        }
        return positions;
    }
}
