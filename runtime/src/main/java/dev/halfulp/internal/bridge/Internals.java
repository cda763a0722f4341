package dev.halfulp.internal.bridge;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.engine.Engine;
import dev.halfulp.internal.engine.Facade;
import dev.halfulp.internal.engine.Storage;
import dev.halfulp.internal.engine.Value;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.spi.Backend;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Optional;

/** Converts between the types of the public API and those of the engine. */
public final class Internals {
    private static final Facade FACADE = facade();

    private Internals() {}

    private static Facade facade() {
        try {
            MethodHandles.lookup().ensureInitialized(Device.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("Device is not public", e);
        }
        return Facade.installed();
    }

    /** Puts the public API over a back end, which it then owns. */
    public static Device device(Backend backend) {
        return (Device) FACADE.device(new Engine(backend, Long.MAX_VALUE));
    }

    public static Engine engine(Device device) {
        return FACADE.engine(device);
    }

    public static Value value(Expr expression) {
        return FACADE.value(expression);
    }

    public static Storage storage(Buffer buffer) {
        return (Storage) value(buffer);
    }

    /** A buffer that is the segment itself, as {@link Storage#over} has it. */
    public static Optional<Buffer> borrow(Device device, DType dtype, MemorySegment values) {
        return Storage.over(engine(device), type(dtype), values)
                .map(storage -> (Buffer) FACADE.buffer(device, dtype, storage));
    }

    /** A buffer that is only to be read: the segment itself if the device can compute there, and else a copy. */
    public static Buffer forReading(Device device, DType dtype, MemorySegment values) {
        return borrow(device, dtype, values).orElseGet(() -> device.upload(dtype, values));
    }

    public static Expr expression(Value value) {
        return (Expr) FACADE.expression(value);
    }

    public static Type type(DType dtype) {
        return Type.valueOf(dtype.name());
    }

    public static Form form(Accuracy accuracy) {
        return Form.valueOf(accuracy.name());
    }
}
