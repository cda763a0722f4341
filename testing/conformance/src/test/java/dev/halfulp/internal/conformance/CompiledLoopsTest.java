package dev.halfulp.internal.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.bytecode.Jvm;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What holds once the JIT has compiled the vector loops of the bytecode path: the same bits, and no allocation.
 *
 * <p>Each width has a JVM of its own, as it has in any program. The JIT guesses the class of a vector from profiles that the whole
 * process shares, so what it makes of a loop would otherwise depend on which widths other tests happened to run before.
 */
class CompiledLoopsTest {
    private static final int LENGTH = (1 << 18) + 900;

    private static final Map<String, BinaryOperator<Expr>> MAPS = new TreeMap<>(Map.of(
            "log",
            (a, _) -> a.log(),
            "exp",
            (a, _) -> a.exp(),
            "fast log",
            (a, _) -> a.log(Accuracy.FAST),
            "arithmetic",
            (a, b) -> a.add(b).mul(a).div(b).abs().sqrt().fma(a, 2).min(b).max(a.neg())));

    /** The JDK's profiles of segment accesses are shared, so an application's other segments must do no harm. */
    private static void useEveryKindOfSegment(Path folder) throws IOException {
        var options = Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try (FileChannel file = FileChannel.open(folder.resolve("mapped"), options);
                Arena arena = Arena.ofConfined()) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 64, arena);
            List<MemorySegment> segments = List.of(mapped, arena.allocate(64), MemorySegment.ofArray(new byte[64]));
            for (int i = 0; i < 30_000; i++) {
                assertEquals(0, segments.get(i % 3).asSlice(8, 8).get(JAVA_BYTE, 0));
            }
        }
    }

    static Stream<Integer> widthsOfThisMachine() {
        return Stream.of(128, 256, 512).filter(bits -> bits <= Jvm.vectorBits(512));
    }

    @ParameterizedTest
    @MethodSource("widthsOfThisMachine")
    void floats(int bits, @TempDir Path folder) {
        inNewJvm(folder, bits, "F32");
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("widthsOfThisMachine")
    void halvesAndDoubles(int bits, @TempDir Path folder) {
        inNewJvm(folder, bits, "F16");
        inNewJvm(folder, bits, "F64");
    }

    @Tag("full")
    @Test
    void aChainOfTenFunctions(@TempDir Path folder) {
        inNewJvm(folder, Jvm.vectorBits(512), "chain");
    }

    private static void inNewJvm(Path folder, int bits, String work) {
        Subprocess result = Subprocess.java(
                Map.of(),
                List.of("--add-modules=jdk.incubator.vector"),
                CompiledLoopsTest.class,
                folder.toString(),
                "" + bits,
                work);
        assertEquals(0, result.status(), result.err());
    }

    static void main(String[] arguments) throws IOException {
        useEveryKindOfSegment(Path.of(arguments[0]));
        int bits = Integer.parseInt(arguments[1]);
        if (arguments[2].equals("chain")) {
            checkChain(bits);
        } else {
            check(bits, DType.valueOf(arguments[2]));
        }
    }

    private static void checkChain(int bits) {
        compare(bits, DType.F32, "the chain", (_, b, y) -> {
            y.assign(b.tanh()
                    .exp()
                    .log()
                    .sin()
                    .cos()
                    .expm1()
                    .log1p()
                    .erf()
                    .sigmoid()
                    .log2());
            return 0;
        });
    }

    private static void check(int bits, DType dtype) {
        MAPS.forEach((name, map) -> compare(bits, dtype, name, (a, b, y) -> {
            y.assign(map.apply(a, b));
            return 0;
        }));
        compare(bits, dtype, "sum", (_, b, _) -> Double.doubleToRawLongBits(b.sum()));
        compare(bits, dtype, "argmax", (_, b, _) -> b.argmax());
    }

    private interface Work {
        long run(Buffer a, Buffer b, Buffer y);
    }

    private static void compare(int bits, DType dtype, String name, Work work) {
        long[] a = Samples.mixed(dtype, LENGTH, 1);
        long[] b = Samples.finite(dtype, LENGTH, 2);
        var emitter = new BytecodeEmitter(bits, false);
        try (Device cpu = Internals.device(new CpuBackend(emitter, 1));
                Device reference = Device.open("reference")) {
            var hot = new Buffers(cpu);
            Buffer first = hot.ofBits(dtype, a);
            Buffer second = hot.ofBits(dtype, b);
            Buffer result = hot.zeros(dtype, LENGTH);
            // Each stage of loops is asked for only once the stage before it runs.
            for (int stage = 0; stage < 3; stage++) {
                for (int call = 0; call < 4 || emitter.isWarmingUp(); call++) {
                    work.run(first, second, result);
                    LockSupport.parkNanos(10_000_000);
                }
            }
            assertEquals(0, emitter.loopsLeftScalar(), name + " has a loop that the JIT could not free of boxes");
            var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
            long actual = 0;
            long allocated = Long.MAX_VALUE;
            // Boxes would be in every call, while the JDK links something now and then in any one of them.
            for (int call = 0; call < 3; call++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                actual = work.run(first, second, result);
                allocated = Math.min(allocated, threads.getCurrentThreadAllocatedBytes() - before);
            }
            // One box for each vector would be over 4 bytes an element.
            assertTrue(allocated < LENGTH / 4, name + " in " + dtype + " allocated " + allocated + " bytes");

            var plain = new Buffers(reference);
            Buffer expected = plain.zeros(dtype, LENGTH);
            assertEquals(work.run(plain.ofBits(dtype, a), plain.ofBits(dtype, b), expected), actual, name);
            assertArrayEquals(Buffers.bitsOf(expected), Buffers.bitsOf(result), name);
        }
    }
}
