package dev.halfulp.internal.cpu.codegen;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.cpu.codegen.aarch64.ArmLevel;
import dev.halfulp.internal.cpu.codegen.os.HugePages;
import dev.halfulp.internal.cpu.codegen.os.Native;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.testing.Emulator;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How machine code lives in the process. */
@EnabledOnOs(
        value = OS.LINUX,
        architectures = {"amd64", "aarch64"})
class MachineCodeTest {
    /** Values of FPCR or MXCSR that flush subnormals to zero, and that round down, up and toward zero. */
    private static final long[] SETTINGS = ArmLevel.isArm()
            ? new long[] {1 << 24, 2 << 22, 1 << 22, 3 << 22}
            : new long[] {0x9fc0, 0x3f80, 0x5f80, 0x7f80};

    /** The lowest bits of MXCSR only record what has happened. */
    private static final long CONTROLS = ~0x3f;

    @Test
    void codeIsExecutableAndNotWritable() throws IOException {
        MemorySegment pages = Native.map(new byte[4]);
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
        assumeTrue(!Emulator.IS_BRIEF, "it is the same on every processor");
        MachineEmitter emitter = Target.ofThisProcessor().getFirst().emitter();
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
        int runs = Emulator.IS_BRIEF ? 2 : 100;
        try (MachineEmitter emitter = Target.ofThisProcessor().getFirst().emitter();
                Arena arena = Arena.ofShared()) {
            MemorySegment counts = arena.allocate(ValueLayout.JAVA_FLOAT, length);
            Loop loop = emitter.map(Routine.of(Type.F32, x -> x.add(1)), new BitSet());
            var running = CompletableFuture.runAsync(() -> {
                try (var scratch = new Scratch()) {
                    Invocation call = loop.newInvocation();
                    call.point(0, counts, 0, 0);
                    call.point(1, counts, 0, 0);
                    for (int k = 0; k < runs; k++) {
                        call.run(rows, length, scratch);
                    }
                }
            });
            do {
                loop.close();
            } while (!running.isDone());
            running.join();
            assertEquals((float) runs * rows, counts.getAtIndex(ValueLayout.JAVA_FLOAT, length - 1));
            assertEquals(0, emitter.mappedLoops());
        }
    }

    @ParameterizedTest
    @MethodSource(Target.ALL)
    void theCallersControlRegisterChangesNothingAndIsLeftAsItWas(Target target) {
        var values = new float[5000];
        for (int i = 0; i < values.length; i++) {
            values[i] = i % 2 == 0 ? Float.MIN_VALUE * i : 1f / i;
        }
        MachineEmitter emitter = target.emitter();
        try (Device cpu = Internals.device(new CpuBackend(emitter, 1));
                Device reference = Device.open("reference")) {
            double[] expected = work(reference.upload(values));
            work(cpu.upload(values));
            for (long setting : SETTINGS) {
                Buffer x = cpu.upload(values);
                long usual = emitter.exchangeControl(setting);
                double[] actual;
                long after;
                try {
                    actual = work(x);
                } finally {
                    after = emitter.exchangeControl(usual);
                }
                assertEquals(setting, after & CONTROLS);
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
    @MethodSource(Target.ALL)
    void aLoopSetsItsOwnControlRegister(Target target) {
        try (MachineEmitter emitter = target.emitter();
                var scratch = new Scratch();
                Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocateFrom(ValueLayout.JAVA_FLOAT, 1, 6 * Float.MIN_VALUE);
            Invocation call = emitter.map(Routine.of(Type.F32, x -> x.div(x.like(3))), new BitSet())
                    .newInvocation();
            call.point(0, values, 0, 0);
            call.point(1, values, 0, 0);
            long flushingAndTruncating = SETTINGS[0] | SETTINGS[3];
            long usual = emitter.exchangeControl(flushingAndTruncating);
            call.run(1, 2, scratch);
            assertEquals(flushingAndTruncating, emitter.exchangeControl(usual) & CONTROLS);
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
}
