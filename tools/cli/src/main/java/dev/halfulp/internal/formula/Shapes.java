package dev.halfulp.internal.formula;

import dev.halfulp.internal.formats.NdArray;
import java.util.ArrayList;
import java.util.List;

/** NumPy's rules for shapes. */
final class Shapes {
    private Shapes() {}

    /** The shape that both broadcast to: they line up at their last axes, and an axis of one element repeats. */
    static List<Long> broadcast(List<Long> a, List<Long> b) {
        var result = new ArrayList<Long>();
        for (int back = Math.max(a.size(), b.size()); back > 0; back--) {
            long first = back > a.size() ? 1 : a.get(a.size() - back);
            long second = back > b.size() ? 1 : b.get(b.size() - back);
            if (first != second && first != 1 && second != 1) {
                throw new IllegalArgumentException("lengths differ: shapes " + NdArray.describe(a) + " and "
                        + NdArray.describe(b) + " do not broadcast");
            }
            result.add(first == 1 ? second : first);
        }
        return List.copyOf(result);
    }

    /** The position of an axis that may be counted from the end. */
    static int axis(int axis, List<Long> shape) {
        if (axis < -shape.size() || axis >= shape.size()) {
            throw new IllegalArgumentException("shape " + NdArray.describe(shape) + " has no axis " + axis);
        }
        return Math.floorMod(axis, shape.size());
    }
}
