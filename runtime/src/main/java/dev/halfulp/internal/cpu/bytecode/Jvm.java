package dev.halfulp.internal.cpu.bytecode;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/** What this JVM can do with bytecode. Each shortcoming that makes it slow is reported once, on standard error. */
public final class Jvm {
    private static final AtomicBoolean WARNED_OF_MODULE = new AtomicBoolean();
    private static final AtomicBoolean WARNED_OF_FMA = new AtomicBoolean();

    private Jvm() {}

    /** The widest vectors, up to a cap, that the JIT can use: 128, 256 or 512 bits, or 0 for none. */
    public static int vectorBits(int cap) {
        if (option("UseFMA").equals("false")) {
            warn(
                    WARNED_OF_FMA,
                    "this JVM has no FMA instruction to use, so functions on cpu are about 100 times slower");
            return 0;
        } else if (cap == 0 || option("TieredStopAtLevel").matches("[0-3]")) {
            return 0;
        }
        try {
            // By reflection, so that this class loads without the module.
            Class<?> shapes = Class.forName("jdk.incubator.vector.VectorShape");
            Object preferred = shapes.getMethod("preferredShape").invoke(null);
            int bits = Integer.highestOneBit(
                    (int) shapes.getMethod("vectorBitSize").invoke(preferred));
            return bits < 128 ? 0 : Math.min(bits, cap);
        } catch (ReflectiveOperationException e) {
            warn(WARNED_OF_MODULE, "cpu runs slower scalar code; add --add-modules=jdk.incubator.vector to java");
            return 0;
        }
    }

    /** On x86-64 the JIT has no instructions for a mask of two lanes, and a loop that has one stays boxed. */
    static boolean compilesMasks(int lanes) {
        return lanes > 2 || !System.getProperty("os.arch").matches("amd64|x86_64");
    }

    /** The value of one of HotSpot's options, or an empty text in a JVM that does not tell. */
    private static String option(String name) {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return "";
        }
        try {
            return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption(name)
                    .getValue();
        } catch (IllegalArgumentException _) {
            return "";
        }
    }

    private static void warn(AtomicBoolean warned, String text) {
        if (!warned.getAndSet(true)) {
            System.err.println("halfulp: " + text);
        }
    }
}
