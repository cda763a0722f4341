package dev.halfulp.internal.cpu.codegen;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.halfulp.internal.cpu.codegen.aarch64.ArmEmitter;
import dev.halfulp.internal.cpu.codegen.aarch64.ArmLevel;
import dev.halfulp.internal.cpu.codegen.x86.InstructionSet;
import dev.halfulp.internal.cpu.codegen.x86.Processor;
import dev.halfulp.internal.cpu.codegen.x86.X86Emitter;
import dev.halfulp.internal.cpu.loop.BoundLoops;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.prefilter.CodedQuery;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.testing.Emulator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The prefilter's micro-kernels against plain arithmetic. Each array ends at a page that may not be touched. */
@EnabledOnOs(
        value = OS.LINUX,
        architectures = {"amd64", "aarch64"})
class BoundLoopTest {
    private static final int STRIDE = 128;
    private static final int WORDS = STRIDE / Integer.BYTES;
    private static final int PANELS = 3;
    private static final int PANEL_WORDS = Codes.panelWords(STRIDE);

    private final Random random = new Random(1);

    /** Each way of multiplying bytes that this processor has. */
    static Stream<Target> targets() {
        if (ArmLevel.isArm()) {
            return Stream.of(ArmLevel.DOT_PRODUCTS, ArmLevel.BYTE_MATRICES)
                    .map(level -> new Target(
                            level.name(), level.compareTo(ArmLevel.highest()) <= 0, () -> new ArmEmitter(level, null)));
        }
        Stream<Target> withVnni = Stream.of(InstructionSet.values())
                .map(set -> new Target(
                        set + " with VNNI",
                        set.compareTo(Processor.widest()) <= 0 && Processor.hasVnni(set),
                        () -> X86Emitter.forThisProcessor(set)));
        return Stream.concat(Target.ofThisProcessor().stream(), withVnni);
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aRowIsMarkedExactlyIfItsBoundIsBelowTheFloor(Target target) {
        try (MachineEmitter emitter = target.emitter();
                var scratch = new Scratch();
                Arena arena = Arena.ofConfined()) {
            BoundLoops loops = emitter.boundLoops().orElseThrow();
            for (int queries = 1; queries <= loops.mostQueries(); queries += Emulator.IS_BRIEF ? 11 : 1) {
                int[] panels = panels();
                int[] group = group(queries, loops.levels());
                // A query's floor is the bound of one of the first two rows, and then just above it.
                var floors = new int[queries];
                for (int above = 0; above < 2; above++) {
                    var expected = new int[PANELS * Codes.PANEL];
                    for (int query = 0; query < queries; query++) {
                        float floor = bound(panels, query % 2, group, queries, query);
                        floor = above == 0 ? floor : Math.nextUp(floor);
                        floors[query] = Float.floatToRawIntBits(floor);
                        for (int row = 0; row < expected.length; row++) {
                            expected[row] =
                                    2 * expected[row] + (bound(panels, row, group, queries, query) < floor ? 1 : 0);
                        }
                    }
                    MemorySegment marks = guarded(arena, new int[expected.length]);
                    Invocation call = loops.loops().apply(queries).newInvocation();
                    call.point(BoundLoops.PANELS, guarded(arena, panels), 0, (long) PANEL_WORDS * Integer.BYTES);
                    call.point(BoundLoops.QUERIES, guarded(arena, group), 0, 0);
                    call.point(BoundLoops.FLOORS, guarded(arena, floors), 0, 0);
                    call.point(BoundLoops.MARKS, marks, 0, Codes.PANEL * Integer.BYTES);
                    call.setScalar(BoundLoops.PACE, 64);
                    call.run(PANELS, WORDS, scratch);
                    assertArrayEquals(expected, marks.toArray(JAVA_INT), queries + " queries");
                }
            }
        }
    }

    private static MemorySegment guarded(Arena arena, int[] words) {
        MemorySegment source = MemorySegment.ofArray(words);
        MemorySegment pages = Libc.guarded(arena, (int) Math.ceilDiv(source.byteSize(), Libc.PAGE));
        return pages.asSlice(pages.byteSize() - source.byteSize()).copyFrom(source);
    }

    /** The first row's bytes are all 255, and the last row's error is infinite. */
    private int[] panels() {
        int[] panels = random.ints((long) PANELS * PANEL_WORDS).toArray();
        for (int k = 0; k < panels.length; k++) {
            if (k % PANEL_WORDS < Codes.TERMS * Codes.PANEL) {
                panels[k] = Float.floatToRawIntBits(random.nextFloat());
            } else if (k < PANEL_WORDS && k % Codes.PANEL == 0) {
                panels[k] = -1;
            }
        }
        panels[(PANELS - 1) * PANEL_WORDS + (Codes.ERROR + 1) * Codes.PANEL - 1] =
                Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
        return panels;
    }

    /** The bytes of the first query are all the largest allowed, and those of the third the least. */
    private int[] group(int queries, int levels) {
        var group = new int[(BoundLoops.HEADER + WORDS) * queries];
        for (int query = 0; query < queries; query++) {
            for (int k = 0; k < CodedQuery.WEIGHTS; k++) {
                group[query * BoundLoops.HEADER + k] =
                        Float.floatToRawIntBits(random.nextFloat(0.5f, 1) * (k == Codes.STEP ? 1e-4f : 1));
            }
            for (int i = 0; i < STRIDE; i++) {
                int value = query == 0 ? levels : query == 2 ? -levels : random.nextInt(-levels, levels + 1);
                group[(BoundLoops.HEADER + i / 4) * queries + query] |= (value & 0xff) << (i % 4 * Byte.SIZE);
                group[query * BoundLoops.HEADER + CodedQuery.WEIGHTS] -= Codes.BIAS * value;
            }
        }
        return group;
    }

    private static float bound(int[] panels, int row, int[] group, int queries, int query) {
        int column = row / Codes.PANEL * PANEL_WORDS + row % Codes.PANEL;
        int header = query * BoundLoops.HEADER;
        int sum = group[header + CodedQuery.WEIGHTS];
        for (int i = 0; i < STRIDE; i++) {
            int shift = i % 4 * Byte.SIZE;
            sum += ((panels[column + (Codes.TERMS + i / 4) * Codes.PANEL] >> shift) & 0xff)
                    * (byte) (group[(BoundLoops.HEADER + i / 4) * queries + query] >> shift);
        }
        float bound = Float.intBitsToFloat(group[header + CodedQuery.CONSTANT]);
        for (int term = 0; term < Codes.TERMS; term++) {
            float value = Float.intBitsToFloat(panels[column + term * Codes.PANEL]);
            bound = Math.fma(
                    Float.intBitsToFloat(group[header + term]), term == Codes.STEP ? value * sum : value, bound);
        }
        return bound;
    }
}
