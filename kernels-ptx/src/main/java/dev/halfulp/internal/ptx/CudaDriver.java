package dev.halfulp.internal.ptx;

import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.device.Wave;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.spi.DeviceInfo;
import java.util.List;
import java.util.function.Supplier;

/** One NVIDIA card, in its primary context. */
final class CudaDriver implements Driver {
    private final DeviceInfo info;
    private final PtxTarget target;
    private final long totalBytes;
    private final Runnable releaseContext;

    /** The binding, which makes this card's context current during each call. */
    private final Cuda cuda;

    CudaDriver(Cuda outside, int device, DeviceInfo info, PtxTarget target) {
        this.info = info;
        this.target = target;
        totalBytes = outside.obtain(CudaFunction.DEVICE_TOTAL_MEM, device);
        cuda = outside.within(outside.obtainHandle(CudaFunction.PRIMARY_CTX_RETAIN, device));
        releaseContext = () -> outside.attempt(CudaFunction.PRIMARY_CTX_RELEASE, device);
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
    public Resource allocate(long bytes) {
        return new CudaMemory(cuda, cuda.obtain(CudaFunction.MEM_ALLOC, bytes));
    }

    @Override
    public Resource compile(Program program) {
        return new CudaKernel(cuda, program, PtxEmitter.emit(program, target));
    }

    @Override
    public Queue newQueue() {
        return new CudaQueue(cuda);
    }

    @Override
    public Graph graph(List<Launch> launches) {
        return cuda.has(CudaFunction.GRAPH_INSTANTIATE) ? CudaGraph.of(cuda, launches) : Driver.super.graph(launches);
    }

    @Override
    public <T> T enter(Supplier<T> work) {
        return cuda.inOneScope(work);
    }

    @Override
    public void close() {
        releaseContext.run();
    }
}
