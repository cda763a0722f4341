package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.Case;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.simt.Dialect;
import dev.halfulp.internal.simt.Driver;
import dev.halfulp.internal.simt.GpuBackend;
import dev.halfulp.internal.simt.Program;
import dev.halfulp.internal.simt.Wave;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.DeviceTests;
import dev.halfulp.testing.Needs;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The kernels as TornadoVM is given them, run through JOCL, so that they are tested where TornadoVM is absent. */
class TornadoFormTest {
    private static final int HEADER = 16;

    @TestFactory
    Stream<DynamicTest> conformance() {
        Needs.tools(Tool.POCL);
        Device device = Internals.device(new GpuBackend(
                new WithHiddenArguments(new OpenClDriver("form", ClDevice.all().getFirst(), Optional.empty()))));
        List<Case> cases = Suite.cases(Scale.TINY).stream()
                .filter(each ->
                        each.name().matches("(tails|order|extremes|fma).* in F32|overlap.*|log of the hardest.*"))
                .toList();
        return DeviceTests.of(device, cases, Case::name, Case::run);
    }

    /** An array whose elements follow a header. */
    private record Headed(Memory whole) implements Memory {
        @Override
        public void clear(long bytes) {
            whole.clear(HEADER + bytes);
        }

        @Override
        public void write(long offset, MemorySegment source) {
            whole.write(HEADER + offset, source);
        }

        @Override
        public void read(long offset, MemorySegment target) {
            whole.read(HEADER + offset, target);
        }

        @Override
        public void close() {
            whole.close();
        }
    }

    private record WithHiddenArguments(OpenClDriver plain) implements Driver {
        @Override
        public String name() {
            return plain.name();
        }

        @Override
        public String description() {
            return plain.description();
        }

        @Override
        public Dialect dialect() {
            return Dialect.TORNADO;
        }

        @Override
        public Wave wave() {
            return plain.wave();
        }

        @Override
        public long maxBytes() {
            return plain.maxBytes() - HEADER;
        }

        @Override
        public Headed allocate(long bytes) {
            return new Headed(plain.allocate(HEADER + bytes));
        }

        @Override
        public Launcher compile(Program program) {
            ClKernel kernel = plain.compile(program, OpenClEmitter.emitForTornado(program, HEADER));
            Headed words = allocate(1 << 16);
            for (int hidden : new int[] {0, 1, 3}) {
                kernel.setArgument(hidden, Sizeof.cl_mem, Pointer.to(((ClMemory) words.whole()).handle()));
            }
            kernel.setArgument(2, 16, null);
            return new Launcher() {
                @Override
                public long launch(int groups, List<Memory> pointers, long[] values, boolean timed) {
                    assertEquals(pointers.size(), Set.copyOf(pointers).size(), "no array is named twice");
                    words.write(0, MemorySegment.ofArray(values));
                    List<Memory> all = Stream.concat(pointers.stream(), Stream.of(words))
                            .map(memory -> ((Headed) memory).whole())
                            .toList();
                    return kernel.launch(4, groups, all, new long[0], timed);
                }

                @Override
                public void close() {
                    kernel.close();
                    words.close();
                }
            };
        }

        @Override
        public void close() {
            plain.close();
        }
    }
}
