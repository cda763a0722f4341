package dev.halfulp.internal.cli;

import dev.halfulp.Device;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.devices.Backends;
import picocli.CommandLine.Option;

/** The choice of a device. */
final class DeviceOptions {
    @Option(
            names = "--device",
            paramLabel = "D",
            description = "auto (the default), cpu, reference, cuda:N, opencl:N or tornado:N.")
    String name = Backends.AUTO;

    @Option(names = "--threads", paramLabel = "N", description = "The threads of the cpu device. Default: all cores.")
    int threads = Runtime.getRuntime().availableProcessors();

    Device open() {
        return Device.open(name, threads, Long.MAX_VALUE);
    }

    Testbed openTestbed() {
        return Testbed.open(name, threads);
    }
}
