package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import dev.halfulp.Device;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.devices.Backends;

/** The choice of a device. */
final class DeviceOptions {
    @Parameter(
            names = "--device",
            placeholder = "D",
            description = "auto (the default), cpu, reference, cuda:N, opencl:N or tornado:N.")
    String name = Backends.AUTO;

    @Parameter(
            names = "--threads",
            placeholder = "N",
            description = "The threads of the cpu device. Default: all cores.")
    int threads = Runtime.getRuntime().availableProcessors();

    Device open() {
        return Device.open(name, threads, Long.MAX_VALUE);
    }

    Testbed openTestbed() {
        return Testbed.open(name, threads);
    }
}
