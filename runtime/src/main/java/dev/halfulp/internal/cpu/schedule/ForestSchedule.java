package dev.halfulp.internal.cpu.schedule;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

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
 * Decision trees on the CPU. A block of rows goes down one tree a level at a time, so the steps of a level do not wait for each
 * other, and the tree stays in the cache. The loop is plain Java: it is all dependent loads, which vectors do not help.
 */
final class ForestSchedule implements Walker {
    private static final int BLOCK = 64;

    /** About the steps that are worth waking a thread for. */
    private static final int LEAST_WORK = 1 << 15;

    private static final int PARTS_OF_A_THREAD = 8;

    /** Below this many levels, rows that have reached their leaves drop out. */
    private static final int LEVELS_TOGETHER = 8;

    private final Forest forest;
    private final Workers workers;
    private final Map<Type, ForestKeys> keysByType = new ConcurrentHashMap<>();

    ForestSchedule(Forest forest, Workers workers) {
        this.forest = forest;
        this.workers = workers;
    }

    @Override
    public void run(List<Memory> tables, Type type, Memory rows, long offset, int count, Memory totals) {
        ForestKeys splits = keysByType.computeIfAbsent(type, _ -> new ForestKeys(forest, type));
        int blocks = Math.ceilDiv(count, BLOCK);
        int parts = Math.clamp(
                (long) count * forest.treeCount() / LEAST_WORK,
                1,
                Math.min(blocks, workers.threads() * PARTS_OF_A_THREAD));
        workers.run(parts, (part, _) -> {
            var walk = new Walk(splits, Math.min(count, BLOCK));
            for (long block = (long) blocks * part / parts; block < (long) blocks * (part + 1) / parts; block++) {
                long first = block * BLOCK;
                int size = (int) Math.min(BLOCK, count - first);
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
        private final int[] keys;

        /** The node that each row is at, and the rows that are still on their way. */
        private final int[] at = new int[BLOCK];

        private final int[] walking = new int[BLOCK];

        Walk(ForestKeys splits, int rows) {
            this.splits = splits;
            keys = new int[Math.multiplyExact(rows, splits.keysOfRow())];
            totals = new double[Math.multiplyExact(rows, forest.outputs)];
        }

        void run(MemorySegment rows, long start, int size) {
            for (int row = 0; row < size; row++) {
                splits.read(rows, start + (long) row * forest.features, keys, row * splits.keysOfRow());
            }
            Arrays.fill(totals, forest.aggregate.identity);
            for (int tree = 0; tree < forest.trees.length; tree += Forest.FIELDS) {
                Arrays.fill(at, forest.trees[tree + Forest.ROOT]);
                int depth = forest.trees[tree + Forest.DEPTH];
                for (int level = 0; level < Math.min(depth, LEVELS_TOGETHER); level++) {
                    stepAll(size);
                }
                if (depth > LEVELS_TOGETHER) {
                    finishApart(size);
                }
                for (int k = 0; k < forest.trees[tree + Forest.WIDTH]; k++) {
                    takeWeights(size, k, forest.trees[tree + Forest.FIRST_OUTPUT] + k);
                }
            }
            for (int k = 0; k < totals.length; k++) {
                totals[k] = Double.isNaN(totals[k]) ? Double.NaN : totals[k];
            }
        }

        private void stepAll(int size) {
            int stride = splits.keysOfRow();
            for (int row = 0, first = 0; row < size; row++, first += stride) {
                at[row] = step(at[row], first);
            }
        }

        private int step(int node, int firstKey) {
            long test = splits.tests[node];
            return splits.lefts[node]
                    + (int) (((test >> Integer.SIZE) - keys[firstKey + (int) test]) >>> (Long.SIZE - 1));
        }

        private void finishApart(int size) {
            Arrays.setAll(walking, row -> row);
            for (int left = size; left > 0; ) {
                int still = 0;
                for (int k = 0; k < left; k++) {
                    int row = walking[k];
                    int node = step(at[row], row * splits.keysOfRow());
                    at[row] = node;
                    walking[still] = row;
                    still += Integer.signum(splits.lefts[node] ^ node);
                }
                left = still;
            }
        }

        private void takeWeights(int size, int weight, int output) {
            for (int row = 0, index = output; row < size; row++, index += forest.outputs) {
                totals[index] = forest.aggregate.apply(
                        totals[index], forest.weights[forest.nodes[at[row] * Forest.FIELDS + Forest.WEIGHTS] + weight]);
            }
        }
    }
}
