package dev.halfulp.internal.cpu.trees;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.codegen.Libc;
import dev.halfulp.internal.cpu.codegen.Target;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.ForestBuilder;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.reference.ReferenceBackend;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Walker;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Both walks against the reference, and circuits at the edges of their pieces, rounds and blocks. The rows end at a page that may not be touched. */
@EnabledOnOs(
        value = OS.LINUX,
        architectures = {"amd64", "aarch64"})
class SlicedForestTest {
    private static final int FEATURES = 3;
    private static final int PAGES = 16;

    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @MethodSource(Target.ALL)
    void machineCodeGivesTheBitsOfTheReference(Target target) {
        try (Backend cpu = new CpuBackend(target.emitter(), 2)) {
            checkAll(cpu);
        }
    }

    @Test
    void javaGivesTheBitsOfTheReference() {
        try (Backend cpu = new CpuBackend(new BytecodeEmitter(), 1)) {
            checkAll(cpu);
        }
    }

    private void checkAll(Backend cpu) {
        check(cpu, forest(IntStream.rangeClosed(1, 70)), 1, 63, 64, 65, 511, 512, 513, 1100);
        check(cpu, forest(IntStream.of(255, 256, 257, 509, 510, 511, 512, 900)), 1, 1024);
        check(cpu, forest(Forest.Aggregate.SUM_IN_F32, IntStream.of(1, 31, 300, 64)), 1, 600);
        check(cpu, forest(IntStream.generate(() -> 100).limit(300)), 2, 203);
    }

    @Test
    void aDescentOfLargeTreesGivesTheBitsOfTheReference() {
        Forest forest = forest(IntStream.of(9000, 1, 7000, 40));
        assertFalse(new SlicedForest(forest).paysFor(Circuit.ROWS));
        try (Backend cpu = new CpuBackend(new BytecodeEmitter(), 2)) {
            compare(cpu, forest, 1, 7, 300, 1100);
        }
    }

    @Test
    void fewRowsAndTreesThatUnfoldWithoutEndAreDescended() {
        assertFalse(new SlicedForest(forest(IntStream.of(31, 31))).paysFor(1));
        var builder = new ForestBuilder(1, 1, Forest.Aggregate.SUM);
        int node = builder.leaf(new int[1], new double[] {1});
        for (int level = 0; level < 200; level++) {
            node = builder.split(0, level, true, node, node);
        }
        builder.tree(node);
        assertFalse(new SlicedForest(builder.build()).paysFor(Circuit.ROWS));
    }

    @Test
    void aChainOfCategoriesIsOneSplit() {
        var builder = new ForestBuilder(1, 1, Forest.Aggregate.SUM);
        int yes = builder.leaf(new int[1], new double[] {1});
        int node = builder.leaf(new int[1], new double[] {2});
        for (int category = 90; category >= 0; category -= 30) {
            node = builder.membership(0, new int[] {category}, false, yes, node);
        }
        builder.tree(node);
        Forest forest = builder.build();
        assertEquals(1, forest.tree(0, Forest.DEPTH));
        assertArrayEquals(new int[] {0, 30, 60, 90}, forest.members(0).toArray());
    }

    private Forest forest(IntStream leaves) {
        return forest(Forest.Aggregate.SUM, leaves);
    }

    private Forest forest(Forest.Aggregate aggregate, IntStream leaves) {
        var builder = new ForestBuilder(FEATURES, 2, aggregate);
        leaves.forEach(count -> builder.tree(grow(builder, count, 0, 1)));
        return builder.build();
    }

    /** The first feature takes the rows to all leaves evenly. The others tell their last two apart. */
    private int grow(ForestBuilder builder, int leaves, double from, double to) {
        if (leaves == 1) {
            return builder.leaf(new int[] {0, 1}, new double[] {random.nextGaussian(), random.nextGaussian()});
        }
        int left = random.nextInt(1, leaves);
        double middle = from + (to - from) * left / leaves;
        int low = grow(builder, left, from, middle);
        int high = grow(builder, leaves - left, middle, to);
        return leaves == 2
                ? builder.split(random.nextInt(1, FEATURES), random.nextDouble(), random.nextBoolean(), low, high)
                : builder.split(0, middle, random.nextBoolean(), low, high);
    }

    private void check(Backend cpu, Forest forest, int circuits, int... counts) {
        var sliced = new SlicedForest(forest);
        assertEquals(circuits, sliced.circuits().size());
        for (int count : counts) {
            assertTrue(sliced.paysFor(count), count + " rows");
        }
        compare(cpu, forest, counts);
    }

    private void compare(Backend cpu, Forest forest, int... counts) {
        Walker walker = cpu.compile(forest);
        try (Arena arena = Arena.ofShared();
                Backend reference = new ReferenceBackend()) {
            MemorySegment region = Libc.guarded(arena, PAGES);
            for (int count : counts) {
                for (Type type : List.of(Type.F32, Type.F64)) {
                    MemorySegment rows = region.asSlice(region.byteSize() - (long) count * FEATURES * type.bytes());
                    for (long at = 0; at < rows.byteSize(); at += type.bytes()) {
                        type.write(rows, at, type.encode(random.nextInt(20) == 0 ? Double.NaN : random.nextDouble()));
                    }
                    assertArrayEquals(
                            totals(reference.compile(forest), type, rows, count, arena),
                            totals(walker, type, rows, count, arena),
                            count + " rows of " + type);
                }
            }
        }
    }

    /** With an element on each side that must stay as it is. */
    private static double[] totals(Walker walker, Type type, MemorySegment rows, int count, Arena arena) {
        MemorySegment totals = arena.allocate(JAVA_DOUBLE, 2L * count + 2);
        walker.run(List.of(), type, new HostMemory(rows, () -> {}), 0, count, new HostMemory(totals, () -> {}), 1);
        return totals.toArray(JAVA_DOUBLE);
    }
}
