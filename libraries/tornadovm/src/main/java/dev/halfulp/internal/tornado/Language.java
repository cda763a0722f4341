package dev.halfulp.internal.tornado;

import dev.halfulp.DeviceException;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;

/** What a back end of TornadoVM takes its prebuilt tasks in. The order is that of the devices {@code tornado:N}. */
public enum Language {
    OPENCL(TornadoVMBackendType.OPENCL),
    PTX(TornadoVMBackendType.PTX);

    final TornadoVMBackendType backend;

    Language(TornadoVMBackendType backend) {
        this.backend = backend;
    }

    public static Language of(TornadoDevice device) {
        for (Language language : values()) {
            if (language.backend == device.getTornadoVMBackend()) {
                return language;
            }
        }
        throw new DeviceException(device.getPhysicalDevice().getDeviceName() + " is of TornadoVM's "
                + device.getTornadoVMBackend() + " back end, and only OpenCL and PTX are supported");
    }
}
