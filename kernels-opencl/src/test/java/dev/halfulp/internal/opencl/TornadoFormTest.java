package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.Case;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.device.BlockingDriver;
import dev.halfulp.internal.gpu.device.Wave;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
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
                .filter(
                        each -> each.name()
                                .matches(
                                        "(tails|order|extremes|fma|prefiltered DOT search of GAUSSIAN).* in F32|overlap.*|log of the hardest.*"))
                .toList();
        return DeviceTests.of(device, cases, Case::name, Case::run);
    }

    /** An array whose elements follow a header. */
    private record Headed(ClQueue queue, ClMemory whole) implements Memory {
        @Override
        public void clear(long bytes) {
            queue.clear(whole, HEADER + bytes);
            queue.finish();
        }

        @Override
        public void write(long offset, MemorySegment source) {
            queue.write(whole, HEADER + offset, source);
            queue.finish();
        }

        @Override
        public void read(long offset, MemorySegment target) {
            queue.read(whole, HEADER + offset, target);
            queue.finish();
        }

        @Override
        public void close() {
            whole.close();
        }
    }

    private static final class WithHiddenArguments extends BlockingDriver {
        private final OpenClDriver plain;
        private final ClQueue queue;

        WithHiddenArguments(OpenClDriver plain) {
            this.plain = plain;
            this.queue = plain.newQueue();
        }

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
        protected Headed newMemory(long bytes) {
            return new Headed(queue, plain.allocate(HEADER + bytes));
        }

        @Override
        protected Launcher newLauncher(Program program) {
            ClKernel kernel = plain.compile(program, OpenClEmitter.emitForTornado(program, HEADER));
            Headed words = newMemory(1 << 16);
            for (int hidden : new int[] {0, 1, 3}) {
                kernel.setArgument(
                        hidden, Sizeof.cl_mem, Pointer.to(words.whole().handle()));
            }
            kernel.setArgument(2, 16, null);
            return new Launcher() {
                @Override
                public long launch(int groups, List<Memory> pointers, long[] values, boolean timed) {
                    assertEquals(pointers.size(), Set.copyOf(pointers).size(), "no array is named twice");
                    words.write(0, MemorySegment.ofArray(values));
                    List<Resource> all = Stream.concat(pointers.stream(), Stream.of(words))
                            .<Resource>map(memory -> ((Headed) memory).whole())
                            .toList();
                    long nanos = queue.launch(kernel, 4, groups, all, new long[0], timed);
                    queue.finish();
                    return nanos;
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
            queue.close();
            plain.close();
        }
    }
}
