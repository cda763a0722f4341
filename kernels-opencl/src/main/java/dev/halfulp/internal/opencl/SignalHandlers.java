package dev.halfulp.internal.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps the process's signal handlers across calls into an OpenCL driver.
 *
 * <p>The JVM implements integer division by zero, null checks and safepoints with signals. Drivers that contain LLVM
 * install handlers of their own when they start or compile, after which {@code 7 / 0} may return 7, or a null pointer
 * abort the process.
 */
public final class SignalHandlers {
    /** The standard signals. The real-time ones after them are shared out by the C library. */
    private static final int LAST_SIGNAL = 31;

    /** Room for any system's {@code struct sigaction}, which is only ever handed back. It takes 152 bytes on Linux. */
    private static final int ACTION_BYTES = 256;

    private static final MemorySegment[] SAVED = new MemorySegment[LAST_SIGNAL + 1];

    /** Null until the first call, and on a system without POSIX signals. */
    private static MethodHandle sigaction;

    /** The calls in progress. Only the first saves, since a later one could save a driver's handlers. */
    private static int calls;

    private SignalHandlers() {}

    /** Runs some work, and puts back the handlers that were installed before it. Calls may nest and overlap. */
    public static <T> T keep(Supplier<T> work) {
        enter();
        try {
            return work.get();
        } finally {
            leave();
        }
    }

    /** Runs some work that has no result, and puts back the handlers that were installed before it. */
    public static void keepAcross(Runnable work) {
        enter();
        try {
            work.run();
        } finally {
            leave();
        }
    }

    private static synchronized void enter() {
        if (sigaction == null) {
            sigaction = link().orElse(null);
        }
        if (calls++ == 0 && sigaction != null) {
            MemorySegment actions = Arena.ofAuto().allocate((LAST_SIGNAL + 1L) * ACTION_BYTES, Long.BYTES);
            for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
                MemorySegment action = actions.asSlice((long) signal * ACTION_BYTES, ACTION_BYTES);
                SAVED[signal] = exchange(signal, MemorySegment.NULL, action) ? action : null;
            }
        }
    }

    private static synchronized void leave() {
        calls--;
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
            if (SAVED[signal] != null) {
                // This fails only for SIGKILL and SIGSTOP, which nothing can have changed.
                exchange(signal, SAVED[signal], MemorySegment.NULL);
            }
        }
    }

    private static boolean exchange(int signal, MemorySegment next, MemorySegment previous) {
        try {
            return (int) sigaction.invokeExact(signal, next, previous) == 0;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    @SuppressWarnings("restricted")
    private static Optional<MethodHandle> link() {
        try {
            Linker linker = Linker.nativeLinker();
            return linker.defaultLookup()
                    .find("sigaction")
                    .map(address -> linker.downcallHandle(
                            address, FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS)));
        } catch (IllegalCallerException e) {
            throw new DeviceException("native access is denied; start Java with --enable-native-access=ALL-UNNAMED", e);
        }
    }
}
