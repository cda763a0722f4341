package dev.halfulp.internal.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.codegen.x86.InstructionSet;
import dev.halfulp.internal.cpu.codegen.x86.X86Emitter;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.testing.Subprocess;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class CpuBackendTest {
    @Test
    @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
    void theDescriptionSaysWhichCodeRunsAndWhy() {
        assertDescribed(
                "256-bit vectors in AVX2 machine code, ",
                describe(true, "-Dhalfulp.cpu.bits=256", "-Dhalfulp.cpu.code=x86"));
        assertDescribed(
                "scalar code in bytecode (machine code needs 256 bits, and halfulp.cpu.bits is 128)",
                describe(true, "-Dhalfulp.cpu.bits=128"));
        assertDescribed("in bytecode (halfulp.cpu.code is bytecode)", describe(true, "-Dhalfulp.cpu.code=bytecode"));
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
    void machineCodeNeedsNoFlagUnlessNativeAccessIsDenied() {
        assertDescribed("machine code, ", describe(false));
        assertDescribed("in bytecode (the JVM denies native access", describe(false, "--illegal-native-access=deny"));
        assertTrue(describe(false, "--illegal-native-access=deny", "-Dhalfulp.cpu.code=x86")
                .err()
                .contains("halfulp.cpu.code is x86, but the JVM denies native access"));
    }

    @Test
    void otherProcessorsGetBytecodeAndOtherSettingsAreRefused() {
        assertDescribed("in bytecode (machine code needs x86-64 or AArch64)", describe(true, "-Dos.arch=riscv64"));
        assertTrue(describe(true, "-Dhalfulp.cpu.code=arm")
                .err()
                .contains("halfulp.cpu.code must be x86, aarch64, bytecode or auto, not 'arm'"));
    }

    @Test
    void bytecodeWithoutFmaWarnsOnce() {
        Subprocess result = describe(true, "-XX:-UseFMA", "-Dhalfulp.cpu.code=bytecode");
        assertDescribed("scalar code in bytecode", result);
        assertEquals(1, result.err().lines().count(), result.err());
        assertTrue(result.err().contains("no FMA"), result.err());
    }

    private static void assertDescribed(String words, Subprocess result) {
        assertTrue(result.out().contains(words) && result.out().endsWith(" 100.0\n"), result.toString());
    }

    private static Subprocess describe(boolean nativeAccess, String... flags) {
        var command = new ArrayList<>(Subprocess.javaCommand(List.of(flags), Described.class));
        command.removeIf(word -> !nativeAccess && word.startsWith("--enable-native-access"));
        return Subprocess.run(Map.of(), command);
    }

    static final class Described {
        private Described() {}

        static void main() {
            Device.open("cpu").close();
            try (Device device = Device.open("cpu")) {
                System.out.println(device.description() + " "
                        + device.allocate(DType.F32, 100).exp().sum());
            }
        }
    }

    @Test
    void workOnAVirtualThreadLeavesItsCarrierFree() {
        List<String> oneCarrier = List.of("-Djdk.virtualThreadScheduler.maxPoolSize=1");
        Subprocess result = Subprocess.java(Map.of(), oneCarrier, OnVirtualThreads.class);
        assertEquals("true\ntrue\n", result.out(), result.err());
    }

    /** Prints whether a second virtual thread ran while the first was at work: on long jobs, and then on short ones. */
    static final class OnVirtualThreads {
        private OnVirtualThreads() {}

        static void main() throws InterruptedException {
            try (Device device = Device.open("cpu", 1, Long.MAX_VALUE)) {
                for (int length : new int[] {1 << 22, 100}) {
                    Buffer x = device.allocate(DType.F32, length);
                    assertEquals(length, x.exp().sum());
                    Thread.startVirtualThread(() -> {
                                var ran = new AtomicBoolean();
                                Thread.startVirtualThread(() -> ran.set(true));
                                for (long done = 0; done < 1 << 26 && !ran.get(); done += length) {
                                    assertEquals(length, x.exp().sum());
                                }
                                System.out.println(ran.get());
                            })
                            .join();
                }
            }
        }
    }

    @Test
    void closedSmallBlocksAreFreedButForAFew() {
        var blocks = new SmallBlocks();
        List<HostMemory> taken =
                Stream.generate(() -> blocks.take(1 << 20)).limit(32).toList();
        taken.forEach(HostMemory::close);
        assertEquals(
                8,
                taken.stream()
                        .filter(memory -> memory.segment().scope().isAlive())
                        .count());
        blocks.close();
        assertTrue(taken.stream().noneMatch(memory -> memory.segment().scope().isAlive()));
    }

    @Test
    void theHeapsSizeSetsNoLimitToBuffers() {
        Subprocess result = Subprocess.java(Map.of(), List.of("-Xmx32m", "-XX:+DisableExplicitGC"), ManyBuffers.class);
        assertEquals(0, result.status(), result.err());
    }

    static final class ManyBuffers {
        private ManyBuffers() {}

        static void main() {
            try (Device device = Device.open("cpu")) {
                for (int round = 0; round < 4; round++) {
                    List<Buffer> buffers = Stream.generate(() -> device.allocate(DType.F32, 1 << 18))
                            .limit(100)
                            .toList();
                    assertEquals(1 << 18, buffers.getLast().add(1).sum());
                    buffers.forEach(Buffer::close);
                }
            }
        }
    }

    @Test
    void theLongestChainsCompileOnASmallStack() throws InterruptedException, ExecutionException {
        List<Kernel> kernels = Tracer.kernelsOf(device -> {
            for (DType type : List.of(DType.F16, DType.F32)) {
                Buffer x = device.allocate(type, 1);
                Expr value = x;
                for (int k = 0; k < 1022; k++) {
                    value = type == DType.F16 ? value.fma(x, x) : value.add(1);
                }
                x.assign(value);
            }
        });
        assertEquals(2, kernels.size());
        var compilation = new FutureTask<>(() -> {
            for (Emitter emitter : List.of(new X86Emitter(InstructionSet.AVX2), new BytecodeEmitter())) {
                try (var scheduler = new Scheduler(emitter, 1)) {
                    kernels.forEach(scheduler::emit);
                }
            }
            return null;
        });
        Thread.ofPlatform().stackSize(256 << 10).start(compilation);
        compilation.get();
    }
}
