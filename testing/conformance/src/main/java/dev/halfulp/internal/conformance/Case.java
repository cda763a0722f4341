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

    /** What a case throws on a device that lacks what it checks. It has then neither passed nor failed. */
    public static final class Skipped extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Skipped(String reason) {
            super(reason);
        }
    }

    /** Whether several threads use the device at once, which the name of such a case says. */
    public boolean startsThreads() {
        return name.contains("thread");
    }

    public void run(Device device) {
        try (var buffers = new Buffers(device)) {
            body.accept(buffers);
        }
    }
}
