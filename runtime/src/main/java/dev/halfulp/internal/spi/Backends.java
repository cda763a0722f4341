package dev.halfulp.internal.spi;

import dev.halfulp.Buffer;
import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.cpu.CpuSettings;
import dev.halfulp.internal.reference.ReferenceBackend;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resolves device names, and joins back ends to the public API. */
public final class Backends {
    public static final String AUTO = "auto";

    /** The families whose GPUs {@code auto} tries, in order. */
    public static final List<String> GPU_FAMILIES = List.of("cuda", "opencl", "tornado");

    /** How to get the one back end that is not built by default. */
    public static final String TORNADO_ABSENT =
            "set TORNADOVM_HOME to a TornadoVM SDK for JDK 25; docs/tornadovm.md has the details";

    private Backends() {}

    /** The provider of a family, if its module is on the class path. */
    public static Optional<Provider> provider(String family) {
        for (Provider provider : ServiceLoader.load(Provider.class, Backends.class.getClassLoader())) {
            if (provider.family().equals(family)) {
                return Optional.of(provider);
            }
        }
        return Optional.empty();
    }

    /**
     * The devices of a family.
     *
     * @throws DeviceException with the reason, if there is none
     */
    public static List<DeviceInfo> devices(String family) {
        return installed(family).devices();
    }

    /**
     * Opens a device by name.
     *
     * @param passedOver told why {@code auto} did not take each device or family ahead of its choice
     */
    public static Backend open(String name, int threads, Consumer<String> passedOver) {
        return switch (name) {
            case AUTO -> openBest(threads, passedOver);
            case CpuBackend.NAME -> new CpuBackend(CpuSettings.detect(threads));
            case ReferenceBackend.NAME -> new ReferenceBackend();
            default -> openIndexed(name, threads);
        };
    }

    /** Puts the public API over a back end, which it then owns. */
    public static Device asDevice(Backend backend) {
        return (Device) Hidden.call(Hidden.CONSTRUCTOR, backend);
    }

    /** Runs a scan on whole buffers, in place of its own memory. */
    public static void scan(Buffer rows, Buffer scales, Scan scan) {
        Hidden.call(Hidden.SCAN, rows, scales, scan);
    }

    /** What {@link Device} keeps from its users, so that they never see the SPI. */
    private static final class Hidden {
        static final MethodHandle CONSTRUCTOR;
        static final MethodHandle SCAN;

        static {
            try {
                MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(Device.class, MethodHandles.lookup());
                CONSTRUCTOR = lookup.findConstructor(Device.class, MethodType.methodType(void.class, Backend.class));
                SCAN = lookup.findStatic(
                        Device.class,
                        "scan",
                        MethodType.methodType(void.class, Buffer.class, Buffer.class, Scan.class));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("Device lacks a hidden member", e);
            }
        }

        static Object call(MethodHandle member, Object... arguments) {
            try {
                return member.invokeWithArguments(arguments);
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
    }

    private static Provider installed(String family) {
        return provider(family)
                .orElseThrow(() -> new DeviceException(
                        family.equals("tornado")
                                ? TORNADO_ABSENT
                                : "the " + family + " back end is not on the class path"));
    }

    private static Backend openIndexed(String name, int threads) {
        Matcher parts = Pattern.compile("([a-z]+):([0-9]{1,6})").matcher(name);
        if (!parts.matches() || !GPU_FAMILIES.contains(parts.group(1))) {
            throw new IllegalArgumentException(
                    "unknown device '" + name + "'; use auto, cpu, reference, cuda:N, opencl:N or tornado:N");
        }
        try {
            Provider provider = installed(parts.group(1));
            int index = Integer.parseInt(parts.group(2));
            List<DeviceInfo> devices = provider.devices();
            if (index >= devices.size()) {
                throw new DeviceException(
                        "the last such device is " + devices.getLast().name());
            }
            return provider.open(index, threads);
        } catch (DeviceException e) {
            throw new DeviceException("cannot open " + name + ": " + e.getMessage(), e);
        }
    }

    private static Backend openBest(int threads, Consumer<String> passedOver) {
        for (String family : GPU_FAMILIES) {
            List<DeviceInfo> devices = List.of();
            try {
                devices = devices(family);
            } catch (DeviceException e) {
                passedOver.accept(family + ": " + e.getMessage());
            }
            for (DeviceInfo device : devices) {
                try {
                    if (device.gpu()) {
                        return openIndexed(device.name(), threads);
                    }
                    passedOver.accept(device.name() + " is not a GPU");
                } catch (DeviceException e) {
                    passedOver.accept(e.getMessage());
                }
            }
        }
        return open(CpuBackend.NAME, threads, passedOver);
    }
}
