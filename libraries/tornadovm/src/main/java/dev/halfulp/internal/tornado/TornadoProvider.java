package dev.halfulp.internal.tornado;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.opencl.SignalHandlers;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Provider;
import java.util.List;

/** The devices of TornadoVM's OpenCL, PTX and CUDA back ends. This class loads without TornadoVM. */
public final class TornadoProvider implements Provider {
    @Override
    public String family() {
        return "tornado";
    }

    @Override
    public List<DeviceInfo> devices() {
        try {
            // An SDK puts it on the module path, and Maven on the class path.
            Class.forName("uk.ac.manchester.tornado.api.TaskGraph", false, TornadoProvider.class.getClassLoader());
        } catch (ClassNotFoundException _) {
            throw new DeviceException(Backends.TORNADO_ABSENT);
        }

        return SignalHandlers.keep(TornadoDriver::devices);
    }

    @Override
    public Backend open(int index, int threads) {
        return SignalHandlers.keep(() -> TornadoDriver.open(index));
    }
}
