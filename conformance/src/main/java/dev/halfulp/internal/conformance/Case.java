package dev.halfulp.internal.conformance;

import dev.halfulp.Device;
import java.util.function.Consumer;

/** One check of a device. It throws if the device fails it. */
public record Case(String name, Consumer<Buffers> body) {
    public void run(Device device) {
        try (var buffers = new Buffers(device)) {
            body.accept(buffers);
        }
    }
}
