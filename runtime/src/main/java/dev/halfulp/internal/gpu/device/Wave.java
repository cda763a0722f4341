package dev.halfulp.internal.gpu.device;

/**
 * The threads that a device runs in step, and its cycle counter.
 *
 * @param clockBits how many low bits of the counter can be relied on, or 0 if there is none
 */
public record Wave(int threads, int clockBits) {
    public static final Wave NVIDIA = new Wave(32, 64);

    /** RDNA 2 and 3 have the narrowest counter, and all of AMD's cards are read as if they were those. */
    public static final Wave AMD_GCN = new Wave(64, 20);

    public static final Wave AMD_RDNA = new Wave(32, 20);

    /** The wave of an OpenCL device, from what it says of itself. AMD names a card by its architecture. */
    public static Wave of(boolean gpu, String vendor, String name) {
        if (gpu && vendor.contains("NVIDIA")) {
            return NVIDIA;
        } else if (gpu && name.startsWith("gfx")) {
            return name.matches("(?s)gfx1\\d{3}.*") ? AMD_RDNA : AMD_GCN;
        }
        return new Wave(gpu ? 32 : 1, 0);
    }
}
