package dev.halfulp.internal.gpu.trees;

import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Walker;
import java.util.List;
import java.util.stream.Stream;

/** The host's side of the {@link WalkProgram}. */
public final class GpuWalk implements Walker {
    /** What a step down a tree, with its two loads, counts towards {@link Driver#maxWork}. */
    private static final int COST_OF_STEP = 16;

    /** The most rows of a work-group. The threads of a warp then walk one tree, and so read the same nodes near its root. */
    private static final int MOST_ROWS = 32;

    /**
     * A batch that would make fewer work-groups than this gets fewer rows in each, while there are trees for all
     * threads.
     */
    private static final int ENOUGH_GROUPS = 256;

    private final GpuDevice device;
    private final Forest forest;
    private final WalkProgram.Leaves leaves;
    private final long stepsOfRow;

    public GpuWalk(GpuDevice device, Forest forest) {
        this.device = device;
        this.forest = forest;
        int widest = 0;
        long steps = (long) forest.features + forest.outputs;
        for (int tree = 0; tree < forest.treeCount(); tree++) {
            widest = Math.max(widest, forest.tree(tree, Forest.WIDTH));
            steps += (long) forest.tree(tree, Forest.DEPTH) * (forest.hasLinearLeaves ? 2 : 1) + forest.outputs;
        }
        stepsOfRow = steps;
        leaves = widest > 1
                ? WalkProgram.Leaves.VECTOR
                : forest.hasLinearLeaves ? WalkProgram.Leaves.LINEAR : WalkProgram.Leaves.SCALAR;
    }

    @Override
    public void run(
            List<Memory> tables, Type type, Memory rows, long offset, int count, Memory totals, long totalsOffset) {
        int fitting = WalkProgram.TILE_BYTES / type.bytes() / (forest.features | 1);
        var key = new WalkProgram.Key(type, forest.aggregate, leaves, forest.hasSets, fitting > 0);
        List<Memory> pointers =
                Stream.concat(tables.stream(), Stream.of(rows, totals)).toList();
        int stretch = Math.clamp(
                device.driver().maxWork() / COST_OF_STEP / stepsOfRow, 1, (int) Math.min(count, WorkGroups.MOST));
        for (long first = 0; first < count; first += stretch) {
            long size = Math.min(stretch, count - first);
            int ofGroup = Integer.highestOneBit(Math.clamp(
                    Math.max(size / ENOUGH_GROUPS, WorkGroups.SIZE / Math.max(forest.treeCount(), 1)),
                    1,
                    fitting > 0 ? Math.min(fitting, MOST_ROWS) : MOST_ROWS));
            device.launch(
                    key,
                    () -> WalkProgram.build(key, device.driver().dialect()),
                    (int) Math.ceilDiv(size, ofGroup),
                    pointers,
                    offset + first * forest.features,
                    totalsOffset + first * forest.outputs,
                    size,
                    forest.treeCount(),
                    forest.features,
                    forest.outputs,
                    Integer.numberOfTrailingZeros(ofGroup));
        }
    }
}
