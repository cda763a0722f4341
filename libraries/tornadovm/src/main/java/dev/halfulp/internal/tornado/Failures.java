package dev.halfulp.internal.tornado;

import dev.halfulp.DeviceException;
import dev.halfulp.DeviceMemoryException;
import java.util.function.Supplier;
import uk.ac.manchester.tornado.api.exceptions.TornadoInternalError;
import uk.ac.manchester.tornado.api.exceptions.TornadoOutOfMemoryException;

/** Turns TornadoVM's failures into ours. A kernel that does not compile may come back as a null pointer. */
public final class Failures {
    private Failures() {}

    public static <T> T translated(Supplier<T> work) {
        try {
            return work.get();
        } catch (TornadoOutOfMemoryException | OutOfMemoryError e) {
            throw new DeviceMemoryException("TornadoVM is out of memory; -Dtornado.device.memory raises its cap");
        } catch (RuntimeException | TornadoInternalError | LinkageError e) {
            throw new DeviceException(
                    "TornadoVM failed, perhaps to compile a kernel, which it must do without fast math: " + e, e);
        }
    }
}
