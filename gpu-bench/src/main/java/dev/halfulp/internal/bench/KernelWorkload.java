package dev.halfulp.internal.bench;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Workload;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** A routine that the public API cannot express, mapped over arrays by the back end. */
final class KernelWorkload implements Workload {
    private final Testbed testbed;
    private final Executable kernel;
    private final Memory[] arrays;
    private final Arguments arguments;

    KernelWorkload(Testbed testbed, Routine routine, int length) {
        this.testbed = testbed;
        kernel = testbed.backend().compile(new Kernel(Kernel.Kind.MAP, routine));
        arrays = new Memory[routine.arrayTypes().size()];
        try {
            Arrays.setAll(
                    arrays,
                    _ -> testbed.backend()
                            .allocate((long) length
                                    * routine.arrayTypes().getFirst().bytes()));
        } catch (DeviceException e) {
            close();
            throw e;
        }
        arguments = new Arguments(length, arrays, new long[arrays.length], new long[0]);
    }

    @Override
    public void upload(int argument, MemorySegment values) {
        arrays[argument].write(0, values);
    }

    @Override
    public void run() {
        kernel.run(arguments);
    }

    @Override
    public OptionalLong runTimed() {
        return testbed.deviceNanos(this::run);
    }

    @Override
    public void download(MemorySegment results) {
        arrays[arrays.length - 1].read(0, results);
    }

    @Override
    public void close() {
        Stream.of(arrays).filter(Objects::nonNull).forEach(Memory::close);
    }
}
