package dev.halfulp.internal.cpu.codegen.x86;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.codegen.os.HugePages;
import dev.halfulp.internal.cpu.codegen.os.Native;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How machine code lives in the process. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class MachineCodeTest {
    @Test
    void codeIsExecutableAndNotWritable() throws IOException {
        MemorySegment pages = Native.map(Processor.probe(new X86Assembler(InstructionSet.AVX2, null)));
        List<String> rights = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .map(line -> line.split("[- ]", 3))
                .filter(words -> Long.parseUnsignedLong(words[0], 16) <= pages.address()
                        && pages.address() < Long.parseUnsignedLong(words[1], 16))
                .map(words -> words[2].substring(0, 3))
                .toList();
        Native.unmap(pages);
        assertEquals(List.of("r-x"), rights);
    }

    @Test
    void evictedCodeIsFreedAndClosingFreesTheRest() {
        X86Emitter emitter = Libc.emitter(InstructionSet.AVX2);
        try (Device device = Internals.device(new CpuBackend(emitter, 1))) {
            Buffer x = device.allocate(DType.F32, 1);
            for (int shape = 0; shape < 1024; shape++) {
                Expr value = x;
                for (int bit = 0; bit < 10; bit++) {
                    value = (shape >> bit) % 2 == 0 ? value.add(1) : value.mul(1);
                }
                assertEquals(10 - Integer.bitCount(shape), value.sum());
            }
            assertEquals(256, emitter.mappedLoops());
        }
        assertEquals(0, emitter.mappedLoops());
    }

    @Test
    void codeThatIsClosedUnderARunningThreadLastsUntilThatLeavesIt() {
        int length = 1 << 12;
        int rows = 1 << 10;
        try (X86Emitter emitter = Libc.emitter(InstructionSet.AVX2);
                Arena arena = Arena.ofShared()) {
            MemorySegment counts = arena.allocate(ValueLayout.JAVA_FLOAT, length);
            Loop loop = emitter.map(Routine.of(Type.F32, x -> x.add(1)), new BitSet());
            var running = CompletableFuture.runAsync(() -> {
                try (var scratch = new Scratch()) {
                    Invocation call = loop.newInvocation();
                    call.point(0, counts, 0, 0);
                    call.point(1, counts, 0, 0);
                    for (int k = 0; k < 100; k++) {
                        call.run(rows, length, scratch);
                    }
                }
            });
            do {
                loop.close();
            } while (!running.isDone());
            running.join();
            assertEquals(100f * rows, counts.getAtIndex(ValueLayout.JAVA_FLOAT, length - 1));
            assertEquals(0, emitter.mappedLoops());
        }
    }

    /** The settings flush subnormals to zero, and round down, up and toward zero. */
    @ParameterizedTest
    @EnumSource
    void theCallersMxcsrChangesNothingAndIsLeftAsItWas(InstructionSet set) {
        var values = new float[5000];
        for (int i = 0; i < values.length; i++) {
            values[i] = i % 2 == 0 ? Float.MIN_VALUE * i : 1f / i;
        }
        try (Device cpu = Internals.device(new CpuBackend(Libc.emitter(set), 1));
                Device reference = Device.open("reference")) {
            double[] expected = work(reference.upload(values));
            work(cpu.upload(values));
            for (int setting : new int[] {0x9fc0, 0x3f80, 0x5f80, 0x7f80}) {
                Buffer x = cpu.upload(values);
                int usual = Mxcsr.exchange(setting);
                double[] actual;
                int after;
                try {
                    actual = work(x);
                } finally {
                    after = Mxcsr.exchange(usual);
                }
                assertEquals(setting, after & Mxcsr.CONTROLS);
                assertArrayEquals(expected, actual);
            }
        }
    }

    private static double[] work(Buffer x) {
        Buffer results = x.device().allocate(DType.F64, x.length() + 2);
        Expr wide = x.cast(DType.F64);
        results.slice(0, x.length()).assign(x.div(3).add(x.log().mul(x)).cast(DType.F64));
        double[] all = results.toDoubleArray();
        all[all.length - 1] = wide.div(7).sum();
        all[all.length - 2] = wide.mul(0x1p-1000).mul(0x1p-40).sum();
        return all;
    }

    @ParameterizedTest
    @EnumSource
    void aLoopSetsItsOwnMxcsr(InstructionSet set) {
        try (X86Emitter emitter = Libc.emitter(set);
                var scratch = new Scratch();
                Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocateFrom(ValueLayout.JAVA_FLOAT, 1, 6 * Float.MIN_VALUE);
            Invocation call = emitter.map(Routine.of(Type.F32, x -> x.div(x.like(3))), new BitSet())
                    .newInvocation();
            call.point(0, values, 0, 0);
            call.point(1, values, 0, 0);
            int flushingAndTruncating = 0xffc0;
            int usual = Mxcsr.exchange(flushingAndTruncating);
            call.run(1, 2, scratch);
            assertEquals(flushingAndTruncating, Mxcsr.exchange(usual) & Mxcsr.CONTROLS);
            assertArrayEquals(new float[] {1f / 3, 2 * Float.MIN_VALUE}, values.toArray(ValueLayout.JAVA_FLOAT));
        }
    }

    @Test
    void hugePagesAreAlignedAndGoBackWhenTheyAreClosed() {
        long address;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory =
                    new HugePages().allocate(arena, HugePages.LEAST_BYTES + 1).fill((byte) 1);
            address = memory.address();
            assertEquals(0, address % (2 << 20));
            assertEquals(0, (int) Libc.call("msync", address, HugePages.LEAST_BYTES, 0));
        }
        assertEquals(-1, (int) Libc.call("msync", address, HugePages.LEAST_BYTES, 0));
    }

    @Test
    void aSetIsChosenOnlyIfTheSystemSavesItsRegisters() {
        assertEquals(InstructionSet.AVX512, Processor.choose(-1, 0xe7));
        assertEquals(InstructionSet.AVX2, Processor.choose(-1, 0x07));
        assertEquals(InstructionSet.AVX2, Processor.choose(~(1 << 30), 0xe7));
        assertThrows(DeviceException.class, () -> Processor.choose(-1, 0x03));
        assertThrows(DeviceException.class, () -> Processor.choose(~(1 << 5), 0xe7));
    }

    @Test
    void theWidestSetIsThatWhichLinuxReports() throws IOException {
        String flags = Files.readString(Path.of("/proc/cpuinfo"));
        assertEquals(flags.contains(" avx512vl") ? InstructionSet.AVX512 : InstructionSet.AVX2, Processor.widest());
    }

    @Test
    void itNeedsNoVectorsInTheJvmAndNoThreadInTheBackground() {
        Subprocess result = Subprocess.java(Map.of(), List.of("-XX:UseAVX=0"), Described.class);
        assertEquals("", result.err());
        assertTrue(result.out().contains("machine code, 1 thread\n"), result.out());
        assertFalse(result.out().contains("halfulp-"), result.out());
    }

    @Test
    void whereExecutableMemoryIsDeniedBytecodeServes() {
        Subprocess result = Subprocess.java(Map.of(), List.of("-Xint"), Denied.class);
        Assumptions.assumeFalse(result.out().equals("unsupported\n"), "this kernel has no PR_SET_MDWE");
        assertTrue(result.out().contains("in bytecode (the system denies executable memory)"), result.toString());
    }

    static final class Described {
        private Described() {}

        static void main() {
            try (Device device = Device.open("cpu", 1, Long.MAX_VALUE)) {
                assertEquals(1 << 20, device.allocate(DType.F32, 1 << 20).exp().sum());
                System.out.println(device.description());
                System.out.println(Thread.getAllStackTraces().keySet());
            }
        }
    }

    /** Asks Linux to refuse this process any new executable memory. */
    static final class Denied {
        private static final int PR_SET_MDWE = 65;

        private Denied() {}

        static void main() {
            // The JVM's own stubs for native calls, and its libraries, must be in place first.
            Processor.widest();
            BytecodeEmitter.warnIfSlow();
            if ((int) Libc.call("prctl", PR_SET_MDWE, 1, 0) != 0) {
                System.out.println("unsupported");
                return;
            }
            try (Device device = Device.open("cpu")) {
                assertEquals(8, device.allocate(DType.F32, 8).exp().sum());
                System.out.println(device.description());
            }
        }
    }
}
