package dev.halfulp.internal.gpu.trees;

import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Walker;
import java.util.List;
import java.util.stream.Stream;

/** The host's side of the {@link ForestPrograms}. */
public record GpuWalk(GpuDevice device, Forest forest) implements Walker {
    /** The most leaves, or totals, of one launch, unless a single row has more. */
    private static final int MAX_THREADS = 1 << 23;

    @Override
    public void run(List<Memory> tables, Type type, Memory rows, long offset, int count, Memory totals) {
        Dialect dialect = device.driver().dialect();
        int trees = forest.treeCount();
        int stretch = Math.clamp(MAX_THREADS / Math.max(trees, forest.outputs), 1, count);
        try (Memory leaves = device.allocate(Math.max((long) stretch * trees, 1) * Integer.BYTES)) {
            for (long first = 0; first < count; first += stretch) {
                long size = Math.min(stretch, count - first);
                device.launch(
                        List.of("walk", type),
                        () -> ForestPrograms.walk(type, dialect),
                        WorkGroups.count(Math.max(size * trees, 1), 1),
                        pointers(tables, leaves, rows),
                        offset + first * forest.features,
                        size,
                        trees,
                        forest.features);
                device.launch(
                        forest.aggregate,
                        () -> ForestPrograms.combine(forest.aggregate, dialect),
                        WorkGroups.count(size * forest.outputs, 1),
                        pointers(tables, leaves, totals),
                        first * forest.outputs,
                        size,
                        trees,
                        forest.outputs);
            }
        }
    }

    private static List<Memory> pointers(List<Memory> tables, Memory leaves, Memory last) {
        return Stream.concat(tables.stream(), Stream.of(leaves, last)).toList();
    }
}
