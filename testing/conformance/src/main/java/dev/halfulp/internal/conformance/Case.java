package dev.halfulp.internal.conformance;

import dev.halfulp.Device;
import java.util.function.Consumer;

/**
 * One check of a device. It throws if the device fails it.
 *
 * @param core whether it is among the few that cover each schedule and function once, for where compiling all takes too long
 */
public record Case(String name, Consumer<Buffers> body, boolean core) {
    Case(String name, Consumer<Buffers> body) {
        this(name, body, true);
    }

    public void run(Device device) {
        try (var buffers = new Buffers(device)) {
            body.accept(buffers);
        }
    }
}
