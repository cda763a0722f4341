package dev.halfulp.internal.tornado;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.ptx.PtxTarget;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;

/**
 * What a back end of TornadoVM takes its prebuilt tasks in. The order is that of the devices {@code tornado:N}. Each has its back
 * end's name, and is found by that, since TornadoVM 6 removed the constant for PTX.
 */
public enum Language {
    OPENCL,
    PTX,
    CUDA;

    private static final Pattern CAPABILITY = Pattern.compile("Device version\\s*: CUDA (\\d{1,2})\\.(\\d)");

    boolean isOf(TornadoVMBackendType backend) {
        return backend.name().equals(name());
    }

    public static Language of(TornadoDevice device) {
        for (Language language : values()) {
            if (language.isOf(device.getTornadoVMBackend())) {
                return language;
            }
        }
        throw new DeviceException(device.getPhysicalDevice().getDeviceName() + " is of TornadoVM's "
                + device.getTornadoVMBackend() + " back end, and only OpenCL, CUDA and PTX are supported");
    }

    /**
     * The dialect for a device. A card that does not report its compute capability gets the instructions that all cards
     * have.
     */
    Dialect dialect(TornadoDevice device) {
        return switch (this) {
            case OPENCL -> Dialect.TORNADO;
            case PTX -> Dialect.TORNADO_PTX;
            case CUDA -> {
                Matcher found = CAPABILITY.matcher(device.getPhysicalDevice().getDeviceInfo());
                yield found.find()
                        ? PtxTarget.forCard(Integer.parseInt(found.group(1) + found.group(2)))
                                .dialect()
                                .withFixedArguments()
                        : Dialect.TORNADO_PTX;
            }
        };
    }
}
