package dev.halfulp.internal.cpu;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * How the {@code cpu} device runs. No setting changes a result.
 *
 * @param vectorBits 128, 256 or 512, or 0 for scalar code
 * @param eager whether vector code runs even before the JIT has compiled it, which is slow but lets tests reach it
 */
public record CpuSettings(int threads, int vectorBits, boolean eager) {
    /** The system property that caps the vector width. */
    public static final String BITS_PROPERTY = "halfulp.cpu.bits";

    private static final AtomicBoolean WARNED = new AtomicBoolean();

    /** The settings that suit this machine. */
    public static CpuSettings detect(int threads) {
        String cap = System.getProperty(BITS_PROPERTY, "512");
        if (!List.of("0", "128", "256", "512").contains(cap)) {
            throw new IllegalArgumentException(BITS_PROPERTY + " must be 0, 128, 256 or 512, not '" + cap + "'");
        }
        int bits = cap.equals("0") ? 0 : Math.min(Integer.parseInt(cap), hardwareBits());
        return new CpuSettings(threads, bits < 128 ? 0 : bits, false);
    }

    /** How many vector registers a processor with this width has at least. */
    int registers() {
        return vectorBits == 512 ? 32 : 16;
    }

    private static int hardwareBits() {
        try {
            // By reflection, so that this class loads without the module.
            Class<?> shapes = Class.forName("jdk.incubator.vector.VectorShape");
            Object preferred = shapes.getMethod("preferredShape").invoke(null);
            return Integer.highestOneBit((int) shapes.getMethod("vectorBitSize").invoke(preferred));
        } catch (ReflectiveOperationException e) {
            if (!WARNED.getAndSet(true)) {
                System.err.println(
                        "halfulp: cpu runs slower scalar code; add --add-modules=jdk.incubator.vector to java");
            }
            return 0;
        }
    }
}
