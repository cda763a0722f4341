package dev.halfulp.internal.devices;

import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Provider;
import java.util.List;

/** The one {@code cpu} device. */
final class CpuProvider implements Provider {
    @Override
    public String family() {
        return CpuBackend.NAME;
    }

    @Override
    public List<DeviceInfo> devices() {
        try (Backend backend = open(0, Runtime.getRuntime().availableProcessors())) {
            return List.of(new DeviceInfo(backend.name(), backend.description(), false));
        }
    }

    @Override
    public Backend open(int index, int threads) {
        return CpuBackend.open(threads);
    }
}
