package dev.halfulp.internal.cpu.codegen;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Kernel.Kind;
import dev.halfulp.internal.ir.Kernel.Span;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.math.OrderKeys;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.reference.ReferenceBackend;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import dev.halfulp.testing.Emulator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each array lies against a page that may not be touched, at its end and then at its start, so that a stray access ends the JVM.
 * Since the lengths run through every remainder, the other end takes every offset within a vector. The results, and the bytes
 * around them, must be those that the reference leaves.
 */
@EnabledOnOs(
        value = OS.LINUX,
        architectures = {"amd64", "aarch64"})
class GuardPageTest {
    private static final int PAGES = 24;
    private static final int AROUND = 128;

    /** The length of an array that indices point into. */
    private static final int INDEXED = 3;

    private static final int[] LENGTHS = Emulator.IS_BRIEF
            ? new int[] {1, 2, 3, 4, 7, 16, 17, 18, 31, 65, 70}
            : IntStream.concat(IntStream.rangeClosed(1, 130), IntStream.of(1023, 1024, 1025, 2047, 2049))
                    .toArray();

    /** How far apart the sizes of products and scans are. */
    private static final int STEP = Emulator.IS_BRIEF ? 15 : 1;

    private final Arena arena = Arena.ofConfined();
    private final List<MemorySegment> regions =
            Stream.generate(() -> Libc.guarded(arena, PAGES)).limit(3).toList();
    private final Backend reference = new ReferenceBackend();

    private final Map<Type, MemorySegment> samples = new EnumMap<>(Type.class);

    private record Array(Type type, long length) {}

    static Stream<Object[]> targetsAndTypes() {
        return Target.ofThisProcessor().stream()
                .flatMap(target -> Stream.of(Type.F16, Type.F32, Type.F64).map(type -> new Object[] {target, type}));
    }

    static Stream<Object[]> targetsAndBytes() {
        return Target.ofThisProcessor().stream()
                .flatMap(target -> Stream.of(Type.I8, Type.U8).map(type -> new Object[] {target, type}));
    }

    @AfterEach
    void unmap() {
        arena.close();
    }

    @ParameterizedTest
    @MethodSource("targetsAndTypes")
    void mapsAndReductions(Target target, Type type) {
        Node x = new Node.Input(type, 0);
        Node y = new Node.Input(type, 1);
        Node wide = x.convert(type.arithmetic());
        Node log = MathFunction.LOG.call(List.of(x), Form.EXACT);
        try (Backend cpu = new CpuBackend(target.emitter(), 1)) {
            for (Node output :
                    List.of(x, StoredValues.canonical(x.add(y)), StoredValues.canonical(log.convert(Type.F64)))) {
                var kernel = new Kernel(Kind.MAP, new Routine(List.of(type, type), List.of(), List.of(output)));
                check(
                        cpu,
                        kernel,
                        1,
                        n -> List.of(new Array(type, n), new Array(type, n), new Array(output.type(), n)));
            }
            for (Kind kind : List.of(Kind.SUM, Kind.ARGMAX)) {
                List<Node> terms =
                        kind == Kind.SUM ? List.of(wide, y.convert(wide.type())) : List.of(OrderKeys.key(wide, true));
                var kernel = new Kernel(kind, new Routine(List.of(type, type), List.of(), terms));
                check(cpu, kernel, 1, n -> List.of(new Array(type, n), new Array(type, n)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("targetsAndBytes")
    void mapsOfBytes(Target target, Type type) {
        Node x = new Node.Input(type, 0);
        Node y = new Node.Input(type, 1);
        Node sum = x.convert(Type.I32).add(y.convert(Type.I32)).add(200);
        for (Emitter emitter : List.of(target.emitter(), new BytecodeEmitter())) {
            try (Backend cpu = new CpuBackend(emitter, 1)) {
                for (Node output :
                        List.of(x, sum, sum.convert(type), sum.convert(type).convert(Type.I32))) {
                    var routine = new Routine(List.of(type, type), List.of(), List.of(output));
                    var kernel = new Kernel(Kind.MAP, Span.ALL, routine, List.of(Access.DENSE, Access.PER_ROW));
                    check(
                            cpu,
                            kernel,
                            2,
                            n -> List.of(
                                    new Array(type, 2L * n), new Array(type, 2), new Array(output.type(), 2L * n)));
                }
                var gathered = new Routine(List.of(Type.I32, type), List.of(), List.of(y));
                var gather = new Kernel(Kind.MAP, Span.ALL, gathered, List.of(Access.DENSE, Access.GATHERED));
                check(
                        cpu,
                        gather,
                        1,
                        n -> List.of(new Array(Type.I32, n), new Array(type, INDEXED), new Array(type, n)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("targetsAndTypes")
    void rowsAndColumns(Target target, Type type) {
        int rows = 3;
        Node product = new Node.Input(type, 0).mul(new Node.Input(type, 1));
        try (Backend cpu = new CpuBackend(target.emitter(), 1)) {
            for (Access access : List.of(Access.PER_ROW, Access.PER_COLUMN)) {
                for (Span span : Span.values()) {
                    Node output =
                            span == Span.ALL ? StoredValues.canonical(product) : product.convert(type.arithmetic());
                    var routine = new Routine(List.of(type, type), List.of(), List.of(output));
                    var kernel = new Kernel(
                            span == Span.ALL ? Kind.MAP : Kind.SUM, span, routine, List.of(Access.DENSE, access));
                    check(
                            cpu,
                            kernel,
                            rows,
                            n -> List.of(
                                    new Array(type, (long) rows * n),
                                    new Array(type, access == Access.PER_ROW ? rows : n),
                                    new Array(
                                            kernel.arrayTypes().getLast(),
                                            span == Span.ALL ? (long) rows * n : span == Span.ROW ? rows : n)));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("targetsAndTypes")
    void gathersAndScatters(Target target, Type type) {
        try (Backend cpu = new CpuBackend(target.emitter(), 1)) {
            for (Type index : List.of(Type.I32, Type.I64)) {
                var gathered = new Routine(List.of(index, type), List.of(), List.of(new Node.Input(type, 1)));
                var gather = new Kernel(Kind.MAP, Span.ALL, gathered, List.of(Access.DENSE, Access.GATHERED));
                check(cpu, gather, 1, n -> List.of(new Array(index, n), new Array(type, INDEXED), new Array(type, n)));
                for (Kind kind : List.of(Kind.SCATTER, Kind.SCATTER_ADD)) {
                    var scatter = new Kernel(
                            kind, new Routine(List.of(type, index), List.of(), List.of(new Node.Input(type, 0))));
                    check(
                            cpu,
                            scatter,
                            1,
                            n -> List.of(new Array(type, n), new Array(index, n), new Array(type, INDEXED)));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("targetsAndTypes")
    void products(Target target, Type type) {
        var random = new Random(2);
        try (Backend cpu = new CpuBackend(target.emitter(), 1)) {
            for (Contraction.Order order :
                    List.of(Contraction.Order.CHAINS, Contraction.Order.LANES, Contraction.Order.FIXED16)) {
                if (order == Contraction.Order.FIXED16 && type == Type.F64) {
                    continue;
                }
                Type sum = order.sumType(type);
                // The tiles store such sums themselves where the columns fill whole vectors.
                var store = new Kernel(
                        Kind.MAP,
                        Routine.of(
                                sum,
                                value -> StoredValues.canonical(
                                        order == Contraction.Order.CHAINS ? value : value.add(0))));
                var contraction = new Contraction(type, order, store, 0);
                List<Multiplier> multipliers = List.of(reference.compile(contraction), cpu.compile(contraction));
                for (int n = 1; n <= (Emulator.IS_BRIEF ? 80 : 130); n += STEP) {
                    int columns = n;
                    int rows = n > 60 && n % 3 == 1 ? 1 : 1 + n % 19;
                    int depth = n % 16 == 0 ? 64 : 1 + random.nextInt(n < 40 ? 300 : 70);
                    boolean leftTurned = random.nextBoolean();
                    boolean rightTurned = random.nextBoolean();
                    var arrays = List.of(
                            new Array(type, (long) rows * depth),
                            new Array(type, (long) depth * columns),
                            new Array(sum, (long) rows * columns));
                    compare(arrays, (side, memories) -> {
                        var left = new Factors.Factor(memories[0], 0, leftTurned ? 1 : depth, leftTurned ? rows : 1, 0);
                        var right = new Factors.Factor(
                                memories[1], 0, rightTurned ? depth : 1, rightTurned ? 1 : columns, 0);
                        var epilogue = new Arguments(
                                (long) rows * columns,
                                new Memory[] {null, memories[2]},
                                new long[2],
                                new long[0],
                                columns,
                                new Layout[2],
                                null);
                        multipliers.get(side).run(new Factors(left, right, 1, rows, depth, columns), epilogue);
                        return 0;
                    });
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("targetsAndTypes")
    void scans(Target target, Type type) {
        Type storage = type == Type.F16 ? type : Type.F32;
        boolean distances = type == Type.F64;
        try (Backend cpu = new CpuBackend(target.emitter(), 1)) {
            for (int n = 1; n <= (Emulator.IS_BRIEF ? 20 : 70); n += STEP) {
                int rows = 1 + n % 13;
                int stride = n == 7 ? 1088 : 64;
                int count = n;
                var queries = new float[count * stride];
                IntStream.range(0, queries.length).forEach(k -> queries[k] = k % 11 - 5.3f);
                compare(
                        List.of(new Array(storage, (long) rows * stride), new Array(Type.F64, rows)),
                        (side, memories) -> {
                            List<Selection> best = Stream.generate(() -> new Selection(3))
                                    .limit(count)
                                    .toList();
                            (side == 0 ? reference : cpu)
                                    .scan(List.of(new Scan(
                                            storage,
                                            stride,
                                            distances,
                                            memories[0],
                                            memories[1],
                                            null,
                                            null,
                                            rows,
                                            0,
                                            queries,
                                            best)));
                            return best.stream().map(Selection::bestFirst).toList();
                        });
            }
        }
    }

    @ParameterizedTest
    @MethodSource("targetsAndTypes")
    void aRunThatWouldLeaveItsMemoryIsRefused(Target target, Type type) {
        try (Backend cpu = new CpuBackend(target.emitter(), 1)) {
            Executable copy = cpu.compile(new Kernel(Kind.MAP, Routine.of(type, x -> x)));
            MemorySegment whole = regions.getFirst();
            long length = whole.byteSize() / type.bytes();
            Memory[] memories = {new HostMemory(whole, () -> {}), new HostMemory(regions.getLast(), () -> {})};
            for (long[] offsets : List.of(new long[] {1, 0}, new long[] {0, 1}, new long[] {-1, 0})) {
                assertThrows(
                        IndexOutOfBoundsException.class,
                        () -> copy.run(new Arguments(length, memories, offsets, new long[0])));
            }
            memories[1] = new HostMemory(regions.getLast().asReadOnly(), () -> {});
            assertThrows(
                    IllegalStateException.class,
                    () -> copy.run(new Arguments(length, memories, new long[2], new long[0])));
        }
    }

    private void check(Backend cpu, Kernel kernel, int rows, IntFunction<List<Array>> arraysOfLength) {
        List<Executable> executables = List.of(reference.compile(kernel), cpu.compile(kernel));
        for (int n : LENGTHS) {
            compare(arraysOfLength.apply(n), (side, memories) -> {
                var zeros = new long[memories.length];
                return executables
                        .get(side)
                        .run(new Arguments(
                                (long) rows * n, memories, zeros, new long[0], n, new Layout[memories.length], null));
            });
        }
    }

    /** The work is given 0 for the reference and 1 for the machine code. */
    private void compare(List<Array> arrays, BiFunction<Integer, Memory[], Object> work) {
        List<Object> expected = run(arrays, true, memories -> work.apply(0, memories));
        for (boolean atEnd : List.of(true, false)) {
            assertEquals(expected, run(arrays, atEnd, memories -> work.apply(1, memories)), arrays::toString);
        }
    }

    /** Gives the result, each array, and the bytes on its unguarded side. */
    private List<Object> run(List<Array> arrays, boolean atEnd, Function<Memory[], Object> work) {
        var memories = new Memory[arrays.size()];
        var watched = new ArrayList<MemorySegment>();
        for (int k = 0; k < memories.length; k++) {
            Array array = arrays.get(k);
            long size = array.length() * array.type().bytes();
            long start = atEnd ? regions.get(k).byteSize() - size : 0;
            MemorySegment memory =
                    regions.get(k).asSlice(start, size).copyFrom(sample(array).asSlice(8L * k, size));
            memories[k] = new HostMemory(memory, () -> {});
            watched.add(memory);
            watched.add(regions.get(k)
                    .asSlice(atEnd ? start - AROUND : size, AROUND)
                    .fill((byte) 0x5a));
        }
        var outcome = new ArrayList<>(List.of(work.apply(memories)));
        watched.forEach(memory -> outcome.add(ByteBuffer.wrap(memory.toArray(JAVA_BYTE))));
        return outcome;
    }

    private MemorySegment sample(Array array) {
        Type type = array.type();
        return samples.computeIfAbsent(type, _ -> {
            var random = new Random(1);
            MemorySegment sample = arena.allocate((long) PAGES * Libc.PAGE);
            for (long at = 0; at < sample.byteSize(); at += type.bytes()) {
                type.write(
                        sample,
                        at,
                        type.isFloat()
                                ? type.encode(random.nextDouble(-1, 3))
                                : random.nextInt(type.isByte() ? 256 : INDEXED));
            }
            return sample;
        });
    }
}
