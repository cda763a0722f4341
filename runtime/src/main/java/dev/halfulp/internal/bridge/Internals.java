package dev.halfulp.internal.bridge;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Engine;
import dev.halfulp.internal.tensor.memory.Storage;
import dev.halfulp.internal.tensor.plan.Executor;
import dev.halfulp.internal.tensor.plan.Facade;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Optional;

/** Converts between the types of the public API and those of the tensor graph. */
public final class Internals {
    private static final Facade<Device, Expr, Buffer> FACADE = facade();

    private Internals() {}

    @SuppressWarnings("unchecked") // Only Device installs one.
    private static Facade<Device, Expr, Buffer> facade() {
        try {
            MethodHandles.lookup().ensureInitialized(Device.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("Device is not public", e);
        }
        return (Facade<Device, Expr, Buffer>) Facade.installed();
    }

    /** Puts the public API over a back end, which it then owns. */
    public static Device device(Backend backend) {
        return FACADE.device(new Executor(new Engine(backend, Long.MAX_VALUE)));
    }

    public static Executor executor(Device device) {
        return FACADE.executor(device);
    }

    public static Engine engine(Device device) {
        return executor(device).engine;
    }

    public static Term term(Expr expression) {
        return FACADE.term(expression);
    }

    public static Storage storage(Buffer buffer) {
        return FACADE.storage(buffer);
    }

    /** A buffer that is the segment itself, as {@link Storage#over} has it. */
    public static Optional<Buffer> borrow(Device device, DType dtype, MemorySegment values) {
        return Storage.over(engine(device), type(dtype), values).map(storage -> FACADE.buffer(device, storage));
    }

    /** A buffer that is only to be read: the segment itself if the device can compute there, and else a copy. */
    public static Buffer forReading(Device device, DType dtype, MemorySegment values) {
        return borrow(device, dtype, values).orElseGet(() -> device.upload(dtype, values));
    }

    /** A term of two axes is a matrix. Any other may only be reduced as a whole, or be combined with numbers and itself. */
    public static Expr expression(Device device, Term term) {
        return FACADE.expression(device, term);
    }

    public static Type type(DType dtype) {
        return Type.valueOf(dtype.name());
    }

    public static Form form(Accuracy accuracy) {
        return Form.valueOf(accuracy.name());
    }
}
