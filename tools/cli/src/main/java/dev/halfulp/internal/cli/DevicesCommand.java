package dev.halfulp.internal.cli;

import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.internal.devices.Backends;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

final class DevicesCommand implements Subcommand {
    @Override
    public Usage usage() {
        return new Usage("Lists the devices, and says why any back end is absent.", List.of("devices"));
    }

    @Override
    public int run(Console console) {
        var names = new ArrayList<>(List.of("cpu", "reference"));
        var absent = new LinkedHashMap<String, String>();
        for (String family : Backends.GPU_FAMILIES) {
            try {
                Backends.devices(family).forEach(device -> names.add(device.name()));
            } catch (DeviceException e) {
                absent.put(family, "absent: " + e.getMessage());
            }
        }
        names.forEach(name -> print(console, name, describe(name, Device::description)));
        absent.forEach((family, reason) -> print(console, family, reason));
        print(
                console,
                Backends.AUTO,
                describe(
                        Backends.AUTO,
                        device -> "takes " + device.name()
                                + (device.name().equals("cpu") ? ", since there is no usable GPU" : "")));
        return ExitStatus.DONE;
    }

    private static String describe(String name, Function<Device, String> description) {
        try (Device device = Device.open(name)) {
            return description.apply(device);
        } catch (DeviceException e) {
            return "refused: " + e.getMessage();
        }
    }

    private static void print(Console console, String name, String text) {
        console.print(String.format(Locale.ROOT, "%-10s %s\n", name, text));
    }
}
