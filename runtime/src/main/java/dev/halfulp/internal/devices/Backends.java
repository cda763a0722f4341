package dev.halfulp.internal.devices;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Provider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resolves device names. */
public final class Backends {
    public static final String AUTO = "auto";

    /** The families whose GPUs {@code auto} tries, in order. */
    public static final List<String> GPU_FAMILIES = List.of("cuda", "opencl", "tornado");

    /** How to get the one back end that is not built by default. */
    public static final String TORNADO_ABSENT =
            "set TORNADOVM_HOME to a TornadoVM SDK for JDK 25, or put its jars on the class path; docs/tornadovm.md has the details";

    /** The families of one device each. They are not services, so that a jar that has lost its service files has them too. */
    private static final List<Provider> ON_HOST = List.of(new CpuProvider(), new ReferenceProvider());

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

    /** The name of every device that is found. */
    public static List<String> available() {
        var names = new ArrayList<String>();
        for (String family : GPU_FAMILIES) {
            try {
                devices(family).forEach(device -> names.add(device.name()));
            } catch (DeviceException _) {
                // The family has no device here.
            }
        }
        ON_HOST.forEach(provider -> names.add(provider.family()));
        return List.copyOf(names);
    }

    /**
     * Opens a device by name.
     *
     * @param passedOver told why {@code auto} did not take each device or family ahead of its choice
     */
    public static Backend open(String name, int threads, Consumer<String> passedOver) {
        for (Provider provider : ON_HOST) {
            if (provider.family().equals(name)) {
                return provider.open(0, threads);
            }
        }
        return name.equals(AUTO)
                ? openBest(Backends::installed, threads, passedOver)
                : openIndexed(Backends::installed, name, threads, false);
    }

    private static Provider installed(String family) {
        return provider(family)
                .orElseThrow(() -> new DeviceException(
                        family.equals("tornado")
                                ? TORNADO_ABSENT
                                : "the " + family + " back end is not on the class path"));
    }

    /** A device that is chosen for the user is checked at once, while another can still be taken. */
    private static Backend openIndexed(Function<String, Provider> providers, String name, int threads, boolean chosen) {
        Matcher parts = Pattern.compile("([a-z]+):([0-9]{1,6})").matcher(name);
        if (!parts.matches() || !GPU_FAMILIES.contains(parts.group(1))) {
            throw new IllegalArgumentException(
                    "unknown device '" + name + "'; use auto, cpu, reference, cuda:N, opencl:N or tornado:N");
        }
        try {
            Provider provider = providers.apply(parts.group(1));
            int index = Integer.parseInt(parts.group(2));
            List<DeviceInfo> devices = provider.devices();
            if (index >= devices.size()) {
                throw new DeviceException(
                        "the last such device is " + devices.getLast().name());
            }
            return checked(provider.open(index, threads), chosen);
        } catch (DeviceException e) {
            throw new DeviceException("cannot open " + name + ": " + e.getMessage(), e);
        }
    }

    private static Backend checked(Backend backend, boolean now) {
        try {
            backend.checkSchedules(now);
            return backend;
        } catch (RuntimeException | Error e) {
            backend.close();
            throw e;
        }
    }

    /** The first GPU that opens and passes its checks, among those of each family's provider, or else {@code cpu}. */
    public static Backend openBest(Function<String, Provider> providers, int threads, Consumer<String> passedOver) {
        for (String family : GPU_FAMILIES) {
            List<DeviceInfo> devices = List.of();
            try {
                devices = providers.apply(family).devices();
            } catch (DeviceException e) {
                passedOver.accept(family + ": " + e.getMessage());
            }
            for (DeviceInfo device : devices) {
                try {
                    if (device.gpu()) {
                        return openIndexed(providers, device.name(), threads, true);
                    }
                    passedOver.accept(device.name() + " is not a GPU");
                } catch (DeviceException e) {
                    passedOver.accept(e.getMessage());
                }
            }
        }
        return ON_HOST.getFirst().open(0, threads);
    }
}
