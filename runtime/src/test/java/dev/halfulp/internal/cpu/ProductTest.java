package dev.halfulp.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.codegen.x86.InstructionSet;
import dev.halfulp.internal.cpu.codegen.x86.Processor;
import dev.halfulp.internal.cpu.codegen.x86.X86Emitter;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.reference.ReferenceBackend;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways through the CPU's product schedule, with a right factor that is packed for each run and with one packed once. */
class ProductTest {
    /** Batches, rows, depth and columns, on both sides of a block, a slab, a strip, a batch of rows and a band. */
    private static final int[][] SIZES = {
        {1, 7, 1030, 64},
        {2, 55, 257, 32},
        {1, 3, 2100, 70},
        {3, 13, 20, 21},
        {1, 2, 40, 1100},
        {1, 490, 70, 80},
        {1, 1, 300, 130},
        {2, 1, 259, 70},
        {1, 1, 8195, 64},
        {1, 1, 17, 2050},
        {1, 9, 65, 2},
        {2, 17, 70, 500}
    };

    static Stream<Object[]> typesAndOrders() {
        return Stream.of(Type.F16, Type.F32, Type.F64)
                .flatMap(type -> Stream.of(Contraction.Order.CHAINS, Contraction.Order.LANES)
                        .map(order -> new Object[] {type, order}));
    }

    private static List<Backend> cpus() {
        var cpus = new ArrayList<Backend>(List.of(new CpuBackend(new BytecodeEmitter(), 2)));
        try {
            cpus.addFirst(new CpuBackend(new X86Emitter(Processor.widest()), 3));
            cpus.addFirst(new CpuBackend(new X86Emitter(InstructionSet.AVX2), 1));
            return cpus;
        } catch (DeviceException _) {
            return cpus;
        }
    }

    @ParameterizedTest
    @MethodSource("typesAndOrders")
    void everyLayoutGivesTheBitsOfTheReference(Type type, Contraction.Order order) {
        Type sum = order.sumType(type);
        // The zero of a sum in lanes may have either sign.
        var store = Routine.of(sum, x -> StoredValues.canonical(order == Contraction.Order.LANES ? x.add(0) : x));
        var contraction = new Contraction(type, order, new Kernel(Kernel.Kind.MAP, store), 0);
        Multiplier reference = new ReferenceBackend().compile(contraction);
        List<Backend> cpus = cpus();
        List<Multiplier> multipliers =
                cpus.stream().map(cpu -> cpu.compile(contraction)).toList();
        var random = new SplittableRandom(1);
        for (int[] size : SIZES) {
            int batches = size[0];
            int rows = size[1];
            int depth = size[2];
            int columns = size[3];
            for (boolean turned : List.of(false, true)) {
                try (HostMemory a = sample(type, batches * rows * depth, random);
                        HostMemory b = sample(type, 1 + batches * depth * columns, random)) {
                    var factors = new Factors(
                            factor(a, 0, rows, depth, random.nextBoolean()),
                            factor(b, 1, columns, depth, turned),
                            batches,
                            rows,
                            depth,
                            columns);
                    byte[] expected = run(reference, factors, sum);
                    multipliers.forEach(cpu -> assertArrayEquals(expected, run(cpu, factors, sum), factors::toString));
                    b.freeze(_ -> true);
                    for (int round = 0; round < 2; round++) {
                        multipliers.forEach(
                                cpu -> assertArrayEquals(expected, run(cpu, factors, sum), factors::toString));
                    }
                }
            }
        }
        cpus.forEach(Backend::close);
    }

    /** Each token's row has the queries, keys and values of all heads, so the keys of a text's heads continue each other. */
    @ParameterizedTest
    @ValueSource(ints = {1, 5, 16, 19, 48, 49, 64, 70})
    void theHeadsOfShortTextsGiveTheBitsOfTheReference(int tokens) {
        int texts = 3;
        int heads = 7;
        int size = 32;
        int width = 3 * heads * size;
        var store = Routine.of(Type.F32, StoredValues::canonical);
        var contraction = new Contraction(Type.F32, Contraction.Order.CHAINS, new Kernel(Kernel.Kind.MAP, store), 0);
        Multiplier reference = new ReferenceBackend().compile(contraction);
        List<Backend> cpus = cpus();
        try (HostMemory rows = sample(Type.F32, texts * tokens * width, new SplittableRandom(tokens))) {
            long text = (long) tokens * width;
            var queries = new Factors.Factor(rows, 0, width, 1, size, heads, text);
            var keys = new Factors.Factor(rows, width / 3, width, 1, size, heads, text);
            var values = new Factors.Factor(rows, width / 3 * 2L, 1, width, size, heads, text);
            for (Factors factors : List.of(
                    new Factors(queries, keys, texts * heads, tokens, size, tokens),
                    new Factors(queries, values, texts * heads, tokens, tokens, size - 1))) {
                byte[] expected = run(reference, factors, Type.F32);
                cpus.forEach(cpu -> assertArrayEquals(expected, run(cpu.compile(contraction), factors, Type.F32)));
            }
        }
        cpus.forEach(Backend::close);
    }

    /** A factor that lies across its lines has each of its matrices twice in a row. */
    private static Factors.Factor factor(Memory memory, int offset, int lines, int depth, boolean alongLines) {
        int outerStride = alongLines ? depth : 1;
        int depthStride = alongLines ? 1 : lines;
        long size = (long) lines * depth;
        return alongLines
                ? new Factors.Factor(memory, offset, outerStride, depthStride, size)
                : new Factors.Factor(memory, offset, outerStride, depthStride, 0, 2, size);
    }

    /** Its last element is a NaN that is not the canonical one. */
    private static HostMemory sample(Type type, int length, SplittableRandom random) {
        HostMemory memory = HostMemory.of((long) length * type.bytes());
        for (long k = 0; k < length; k++) {
            type.write(memory.segment(), k * type.bytes(), type.encode(random.nextDouble(-1, 1)));
        }
        memory.segment().asSlice((length - 1L) * type.bytes()).fill((byte) -1);
        return memory;
    }

    private static byte[] run(Multiplier multiplier, Factors factors, Type sum) {
        long length = (long) factors.batches() * factors.rows() * factors.columns();
        try (HostMemory result = HostMemory.of(length * sum.bytes())) {
            result.segment().fill((byte) 0x5a);
            Memory[] memories = {null, result};
            multiplier.run(
                    factors,
                    new Arguments(length, memories, new long[2], new long[0], factors.columns(), new Layout[2], null));
            return result.segment().toArray(JAVA_BYTE);
        }
    }

    @Test
    void frozenMemoryMakesACopyOnceUpToALimitAndClosesIt() {
        var written = new ArrayList<MemorySegment>();
        try (HostMemory memory = HostMemory.of(100)) {
            assertNull(memory.copy("first", 300, written::add));
            memory.freeze(_ -> true);
            assertSame(memory.copy("first", 300, written::add), memory.copy("first", 300, written::add));
            assertNull(memory.copy("second", 300, written::add));
            assertEquals(1, written.size());
        }
        assertFalse(written.getFirst().scope().isAlive());
    }
}
