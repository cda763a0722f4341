package dev.halfulp.internal.cpu.trees;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.halfulp.internal.cpu.loop.Workers;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Walker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Decision trees on the CPU. A block of rows goes down one tree after another, so that each stays in the cache. The loops are plain
 * Java: they are all dependent loads, which vectors do not help.
 */
public final class ForestSchedule implements Walker {
    /** A block's keys fit in the first-level cache if the forest fits in the second, and else they get part of the second. */
    private static final int SMALL_FOREST_BYTES = 1 << 20;

    private static final int FEW_KEYS = 1 << 12;
    private static final int MANY_KEYS = 1 << 16;

    /** About the rows times trees that are worth waking a thread for. */
    private static final int LEAST_WORK = 1 << 15;

    private static final int PARTS_OF_A_THREAD = 8;

    /** Slices cost as much for any rows as for 64. */
    private static final int FEWEST_SLICED = 20;

    private final Forest forest;
    private final Workers workers;
    private final boolean shallow;
    private final Map<Type, ForestKeys> keysByType = new ConcurrentHashMap<>();
    private final Map<Type, SlicedTrees> slicedByType = new ConcurrentHashMap<>();

    public ForestSchedule(Forest forest, Workers workers) {
        this.forest = forest;
        this.workers = workers;
        shallow = SlicedTrees.suits(forest);
    }

    @Override
    public void run(List<Memory> tables, Type type, Memory rows, long offset, int count, Memory totals) {
        ForestKeys splits = keysByType.computeIfAbsent(type, _ -> new ForestKeys(forest, type));
        SlicedTrees sliced = shallow && count >= FEWEST_SLICED
                ? slicedByType.computeIfAbsent(type, _ -> new SlicedTrees(forest, splits))
                : null;
        int groups = Math.ceilDiv(count, SlicedTrees.ROWS);
        int parts = workers.threads() == 1
                ? 1
                : Math.clamp(
                        (long) count * forest.treeCount() / LEAST_WORK,
                        1,
                        Math.min(groups, workers.threads() * PARTS_OF_A_THREAD));
        int keys = splits.nodes.length <= SMALL_FOREST_BYTES / Integer.BYTES ? FEW_KEYS : MANY_KEYS;
        int block = Math.min(
                sliced != null
                        ? SlicedTrees.ROWS
                        : (int) Math.max(keys / (splits.keysOfRow() + 2L * forest.outputs), SlicedTrees.ROWS),
                count);
        workers.run(parts, (part, _) -> {
            Descent descent = sliced != null
                    ? sliced.newDescent()
                    : block <= BroadDescent.MOST_ROWS
                            ? new BroadDescent(forest, splits, block)
                            : new SteppedDescent(forest, splits, block);
            var walk = new Walk(splits, descent, block);
            long end = Math.min((long) groups * (part + 1) / parts * SlicedTrees.ROWS, count);
            for (long first = (long) groups * part / parts * SlicedTrees.ROWS; first < end; first += block) {
                int size = (int) Math.min(block, end - first);
                walk.run(((HostMemory) rows).segment(), offset + first * forest.features, size);
                MemorySegment.copy(
                        walk.totals,
                        0,
                        ((HostMemory) totals).segment(),
                        JAVA_DOUBLE,
                        first * forest.outputs * Double.BYTES,
                        size * forest.outputs);
            }
        });
    }

    /** One thread's block of rows. */
    private final class Walk {
        final double[] totals;

        private final ForestKeys splits;
        private final Descent descent;
        private final int[] keys;
        private final int[] leaves;

        Walk(ForestKeys splits, Descent descent, int rows) {
            this.splits = splits;
            this.descent = descent;
            keys = new int[Math.multiplyExact(rows, splits.keysOfRow())];
            totals = new double[Math.multiplyExact(rows, forest.outputs)];
            leaves = new int[Math.max(rows, SlicedTrees.ROWS)];
        }

        void run(MemorySegment rows, long start, int size) {
            for (int row = 0; row < size; row++) {
                splits.read(rows, start + (long) row * forest.features, keys, row * splits.keysOfRow());
            }
            descent.start(keys, size);
            Arrays.fill(totals, forest.aggregate.identity);
            for (int tree = 0; tree < forest.treeCount(); tree++) {
                descent.findLeaves(tree, leaves);
                for (int k = 0; k < forest.trees[tree * Forest.FIELDS + Forest.WIDTH]; k++) {
                    takeWeights(size, k, forest.trees[tree * Forest.FIELDS + Forest.FIRST_OUTPUT] + k);
                }
            }
            for (int k = 0; k < totals.length; k++) {
                totals[k] = Double.isNaN(totals[k]) ? Double.NaN : totals[k];
            }
        }

        private void takeWeights(int size, int weight, int output) {
            for (int row = 0, index = output; row < size; row++, index += forest.outputs) {
                totals[index] = forest.aggregate.apply(totals[index], forest.weights[leaves[row] + weight]);
            }
        }
    }
}
