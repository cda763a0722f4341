package dev.halfulp.internal.bench;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.spi.Backend;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** An open device, seen through the public API and through the back end beneath it. */
public record Testbed(Device device, Backend backend) implements AutoCloseable {
    public static Testbed open(String name, int threads) {
        if (threads < 1) {
            throw new IllegalArgumentException("a device needs at least 1 thread, not " + threads);
        }
        return of(Backends.open(name, threads, _ -> {}));
    }

    public static Testbed of(Backend backend) {
        return new Testbed(Internals.device(backend), backend);
    }

    /** The back end, if it runs programs as a GPU does. */
    public Optional<GpuBackend> gpu() {
        return backend instanceof GpuBackend gpu ? Optional.of(gpu) : Optional.empty();
    }

    public boolean isCpu() {
        return backend instanceof CpuBackend;
    }

    /** Whether its kernels are PTX, the only language here that has shuffles. Those of any other {@link #gpu} are OpenCL C. */
    public boolean takesPtx() {
        return gpu().filter(gpu -> gpu.driver().dialect().shuffles()).isPresent();
    }

    /** The time that some work takes by the device's own events, if it has any. */
    public OptionalLong deviceNanos(Runnable work) {
        return gpu().map(gpu -> OptionalLong.of(gpu.deviceNanos(work))).orElse(OptionalLong.empty());
    }

    public Report report(List<Section> sections, boolean passed) {
        return new Report(device.name(), device.description(), sections, passed);
    }

    @Override
    public void close() {
        device.close();
    }
}
