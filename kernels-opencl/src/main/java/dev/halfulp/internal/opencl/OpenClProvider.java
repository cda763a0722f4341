package dev.halfulp.internal.opencl;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.check.ArithmeticProbe;
import dev.halfulp.internal.gpu.device.BinaryCache;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Provider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The devices of every installed OpenCL platform, numbered in the loader's order. */
public final class OpenClProvider implements Provider {
    @Override
    public String family() {
        return "opencl";
    }

    @Override
    public List<DeviceInfo> devices() {
        return SignalHandlers.keep(() -> {
            var found = new ArrayList<DeviceInfo>();
            for (ClDevice device : find()) {
                found.add(new DeviceInfo(family() + ":" + found.size(), device.description(), device.isGpu()));
            }
            return found;
        });
    }

    @Override
    public Backend open(int index, int threads) {
        return SignalHandlers.keep(() -> open(index));
    }

    private Backend open(int index) {
        ClDevice device = find().get(index);
        device.requireCapable();
        // Drivers for the CPU keep their own caches.
        Optional<BinaryCache> cache = device.isGpu() ? BinaryCache.ofUser(System.getenv()) : Optional.empty();
        return ArithmeticProbe.require(new GpuBackend(new OpenClDriver(family() + ":" + index, device, cache)));
    }

    /** Some OpenCL loaders crash if two threads are the first to ask. */
    private static synchronized List<ClDevice> find() {
        Installation.requireLibrary();
        try {
            return ClDevice.all();
        } catch (LinkageError e) {
            // JOCL unpacks its native library into the temporary folder.
            throw new DeviceException(
                    "JOCL cannot load its native library; it needs a supported system, and a java.io.tmpdir that can"
                            + " hold programs",
                    e);
        }
    }
}
