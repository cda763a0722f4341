package dev.halfulp.internal.bench;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.DeviceException;
import dev.halfulp.internal.spi.Workload;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;

/** Work through the public API, on buffers of one length. */
public final class ApiWorkload implements Workload {
    private final Testbed testbed;
    private final List<Buffer> arguments = new ArrayList<>();
    private final Buffer result;
    private final BiConsumer<List<Buffer>, Buffer> work;

    public ApiWorkload(Testbed testbed, DType dtype, int arity, int length, BiConsumer<List<Buffer>, Buffer> work) {
        this.testbed = testbed;
        this.work = work;
        try {
            while (arguments.size() < arity) {
                arguments.add(testbed.device().allocate(dtype, length));
            }
            result = testbed.device().allocate(dtype, length);
        } catch (DeviceException e) {
            arguments.forEach(Buffer::close);
            throw e;
        }
    }

    @Override
    public void upload(int argument, MemorySegment values) {
        arguments.get(argument).copyFrom(values);
    }

    @Override
    public void run() {
        work.accept(arguments, result);
    }

    @Override
    public OptionalLong runTimed() {
        return testbed.deviceNanos(this::run);
    }

    @Override
    public void download(MemorySegment results) {
        result.copyTo(results);
    }

    @Override
    public void close() {
        arguments.forEach(Buffer::close);
        result.close();
    }
}
