package dev.halfulp.internal.ptx;

import dev.halfulp.internal.simt.Dialect;
import dev.halfulp.internal.simt.Driver;
import dev.halfulp.internal.simt.Program;
import dev.halfulp.internal.simt.Wave;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Memory;

/** One NVIDIA card. */
final class CudaDriver implements Driver {
    private final DeviceInfo info;
    private final PtxTarget target;
    private final long totalBytes;
    private final CudaContext context;
    private final PinnedStaging staging;
    private final CudaKernel.Stopwatch stopwatch;

    CudaDriver(Cuda cuda, int device, DeviceInfo info, PtxTarget target) {
        this.info = info;
        this.target = target;
        totalBytes = cuda.obtain(CudaFunction.DEVICE_TOTAL_MEM, device);
        context = new CudaContext(cuda, device);
        try {
            staging = new PinnedStaging(context);
            stopwatch = new CudaKernel.Stopwatch(context.newEvent(), context.newEvent());
        } catch (RuntimeException e) {
            context.close();
            throw e;
        }
    }

    @Override
    public String name() {
        return info.name();
    }

    @Override
    public String description() {
        return info.description();
    }

    @Override
    public Dialect dialect() {
        return target.dialect();
    }

    @Override
    public Wave wave() {
        return Wave.NVIDIA;
    }

    @Override
    public long maxBytes() {
        return totalBytes;
    }

    @Override
    public Memory allocate(long bytes) {
        return new CudaMemory(context, staging, context.cuda.obtain(CudaFunction.MEM_ALLOC, bytes));
    }

    @Override
    public Launcher compile(Program program) {
        return new CudaKernel(context, stopwatch, program, PtxEmitter.emit(program, target));
    }

    @Override
    public void close() {
        context.close();
    }
}
