package dev.halfulp.internal.opencl;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.device.BinaryCache;
import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.device.Wave;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;

/** A context and an in-order queue on one OpenCL device. */
final class OpenClDriver implements Driver {
    private final String name;
    private final ClDevice device;
    private final String description;
    private final Dialect dialect;
    private final long maxBytes;
    private final cl_context context;
    private final cl_command_queue queue;

    /** Where new buffers are moved to the device, so that an allocation does not wait for kernels. */
    private final cl_command_queue placing;

    private final ClCompiler compiler;

    OpenClDriver(String name, ClDevice device, Optional<BinaryCache> cache) {
        this.name = name;
        this.device = device;
        this.description = device.description();
        this.dialect = device.dialect();
        this.maxBytes = device.maxBytes();
        var properties = new cl_context_properties();
        properties.addProperty(CL.CL_CONTEXT_PLATFORM, device.platform());
        cl_device_id[] ids = {device.id()};
        context = ClErrors.create(
                "clCreateContext", status -> CL.clCreateContext(properties, 1, ids, null, null, status));
        var made = new ArrayList<cl_command_queue>();
        try {
            made.add(commandQueue());
            made.add(commandQueue());
        } catch (DeviceException e) {
            release(made);
            throw e;
        }
        queue = made.getFirst();
        placing = made.getLast();
        compiler = new ClCompiler(context, device, cache);
    }

    @SuppressWarnings("deprecation") // The replacement of clCreateCommandQueue needs OpenCL 2.0.
    private cl_command_queue commandQueue() {
        return ClErrors.create(
                "clCreateCommandQueue",
                status -> CL.clCreateCommandQueue(context, device.id(), CL.CL_QUEUE_PROFILING_ENABLE, status));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public Wave wave() {
        return Wave.of(device.isGpu(), device.vendor(), description);
    }

    @Override
    public long maxBytes() {
        return maxBytes;
    }

    @Override
    public ClMemory allocate(long bytes) {
        return ClMemory.allocate(context, placing, bytes);
    }

    @Override
    public Resource compile(Program program) {
        return compile(program, OpenClEmitter.emit(program));
    }

    ClKernel compile(Program program, String source) {
        return new ClKernel(SignalHandlers.keep(() -> compiler.kernel(source, program.name())), program.groupSize());
    }

    @Override
    public ClQueue newQueue() {
        return new ClQueue(context, queue);
    }

    @Override
    public void close() {
        SignalHandlers.keepAcross(() -> release(List.of(queue, placing)));
    }

    private void release(List<cl_command_queue> queues) {
        queues.forEach(each -> ClErrors.statusOf(() -> CL.clReleaseCommandQueue(each)));
        ClErrors.statusOf(() -> CL.clReleaseContext(context));
    }
}
