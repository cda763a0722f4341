package dev.halfulp.internal.tornado;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.opencl.SignalHandlers;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Provider;
import java.util.List;

/** The devices of TornadoVM's OpenCL and PTX back ends. This class loads without TornadoVM. */
public final class TornadoProvider implements Provider {
    @Override
    public String family() {
        return "tornado";
    }

    @Override
    public List<DeviceInfo> devices() {
        if (ModuleLayer.boot().findModule("tornado.runtime").isEmpty()) {
            throw new DeviceException(Backends.TORNADO_ABSENT);
        }
        return SignalHandlers.keep(TornadoDriver::devices);
    }

    @Override
    public Backend open(int index, int threads) {
        return SignalHandlers.keep(() -> TornadoDriver.open(index));
    }
}
