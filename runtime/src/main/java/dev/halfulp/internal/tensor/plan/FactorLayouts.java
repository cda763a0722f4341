package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Layout;
import java.util.List;

/**
 * The factors of a launch as a back end takes them. Their layouts have an outer position for each row of the result: the left one then
 * has the depth, and the right one the depth and the columns. The rows that share a right matrix become one tall left matrix.
 */
final class FactorLayouts {
    private final Factors factors;

    FactorLayouts(Launch launch) {
        List<Layout> all = launch.layouts();
        List<Layout> both = all.subList(all.size() - 2, all.size());
        both = Layout.merge(both, both.getFirst().rank() - 1, Layout.MAX_SIDE);
        Layout left = both.getFirst();
        Layout right = both.getLast();
        int outer = left.rank() - 1;
        long depth = left.shape[outer];
        long columns = right.shape[outer + 1];
        long termStride = depth == 1 ? 1 : left.strides[outer];
        boolean hasRows = outer > 0 && right.repeats(outer - 1) && Math.min(termStride, left.strides[outer - 1]) == 1;
        int batchAxes = hasRows ? outer - 1 : outer;
        long columnStride = columns == 1 ? 1 : right.strides[outer + 1];
        factors = new Factors(
                factor(
                        left.axes(0, batchAxes),
                        hasRows ? left.strides[batchAxes] : termStride == 1 ? depth : 1,
                        termStride),
                factor(
                        right.axes(0, batchAxes),
                        columnStride,
                        depth > 1 ? right.strides[outer] : columnStride == 1 ? columns : 1),
                Math.toIntExact(left.axes(0, batchAxes).length()),
                hasRows ? (int) left.shape[batchAxes] : 1,
                Math.toIntExact(depth),
                Math.toIntExact(columns));
    }

    private static Factors.Factor factor(Layout matrices, long outerStride, long depthStride) {
        Layout batches = matrices.merged();
        return batches.rank() < 2
                ? new Factors.Factor(null, 0, outerStride, depthStride, batches.rank() == 0 ? 0 : batches.strides[0])
                : new Factors.Factor(
                        null,
                        0,
                        outerStride,
                        depthStride,
                        batches.strides[1],
                        (int) batches.shape[1],
                        batches.strides[0]);
    }

    Factors at(Place left, Place right, boolean isCoded, Frame frame) {
        return new Factors(
                at(factors.left(), left, frame),
                isCoded ? Factors.Factor.coded(right.memory(frame)) : at(factors.right(), right, frame),
                factors.batches(),
                factors.rows(),
                factors.depth(),
                factors.columns());
    }

    private static Factors.Factor at(Factors.Factor factor, Place place, Frame frame) {
        return new Factors.Factor(
                place.memory(frame),
                place.offset(frame),
                factor.outerStride(),
                factor.depthStride(),
                factor.batchStride(),
                factor.groupSize(),
                factor.groupStride());
    }
}
