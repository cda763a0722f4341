package dev.halfulp.internal.opencl;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.simt.Dialect;
import dev.halfulp.internal.simt.Driver;
import dev.halfulp.internal.simt.Program;
import dev.halfulp.internal.simt.Wave;
import dev.halfulp.internal.spi.Memory;
import java.nio.ByteBuffer;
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
    private final ClCompiler compiler;
    private final ByteBuffer staging = ByteBuffer.allocateDirect(ClMemory.PIECE);

    @SuppressWarnings("deprecation") // The replacement of clCreateCommandQueue needs OpenCL 2.0.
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
        try {
            queue = ClErrors.create(
                    "clCreateCommandQueue",
                    status -> CL.clCreateCommandQueue(context, device.id(), CL.CL_QUEUE_PROFILING_ENABLE, status));
        } catch (DeviceException e) {
            ClErrors.statusOf(() -> CL.clReleaseContext(context));
            throw e;
        }
        compiler = new ClCompiler(context, device, cache);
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
    public Memory allocate(long bytes) {
        return ClMemory.allocate(context, queue, staging, bytes);
    }

    @Override
    public Launcher compile(Program program) {
        return compile(program, OpenClEmitter.emit(program));
    }

    ClKernel compile(Program program, String source) {
        return new ClKernel(
                queue, program.groupSize(), SignalHandlers.keep(() -> compiler.kernel(source, program.name())));
    }

    @Override
    public void close() {
        SignalHandlers.keepAcross(() -> {
            ClErrors.statusOf(() -> CL.clReleaseCommandQueue(queue));
            ClErrors.statusOf(() -> CL.clReleaseContext(context));
        });
    }
}
