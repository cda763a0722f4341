package dev.halfulp.internal.cpu.codegen.os;

import dev.halfulp.DeviceException;
import java.lang.foreign.MemorySegment;

/** What machine code needs of a system: pages that are written and then run, and the features of an Arm processor. */
public abstract sealed class OperatingSystem permits Posix, Windows {
    private static OperatingSystem host;

    /** The features that not every AArch64 processor has. Only the system can tell them to a program. */
    public enum ArmFeature {
        /** sdot. */
        DOT_PRODUCTS,
        /** smmla and usdot. */
        BYTE_MATRICES
    }

    OperatingSystem() {}

    public static boolean isLinux() {
        return System.getProperty("os.name").equals("Linux");
    }

    public static boolean isWindows() {
        return System.getProperty("os.name").startsWith("Windows");
    }

    /**
     * The system that this process runs on.
     *
     * @throws DeviceException with the reason, if machine code cannot run on it
     */
    public static synchronized OperatingSystem require() {
        if (host == null) {
            boolean isMac = System.getProperty("os.name").equals("Mac OS X");
            if (!isLinux() && !isWindows() && !isMac) {
                throw new DeviceException("machine code needs Linux, Windows or macOS");
            }
            requireNativeAccess();
            host = isLinux() ? new Linux() : isMac ? new MacOs() : new Windows();
        }
        return host;
    }

    /** Throws if the JVM denies native access. One that has no flag either way allows it, with a warning. */
    @SuppressWarnings("restricted")
    private static void requireNativeAccess() {
        try {
            MemorySegment.NULL.reinterpret(0);
        } catch (IllegalCallerException e) {
            throw new DeviceException("the JVM denies native access; add --enable-native-access", e);
        }
    }

    public abstract boolean has(ArmFeature feature);

    /** The address of fresh pages that may be read and written, or 0. */
    abstract long allocate(long bytes);

    /** Makes pages executable and read-only, and says whether the system has allowed that. */
    abstract boolean makeExecutable(MemorySegment pages);

    /** Arm's caches for instructions do not see what has been written as data until they are flushed. */
    abstract void flushInstructions(MemorySegment pages);

    abstract void free(MemorySegment pages);
}
