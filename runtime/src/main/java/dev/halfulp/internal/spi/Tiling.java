package dev.halfulp.internal.spi;

/**
 * How a chain of kernels is best cut for a device, so that what one writes is still in its cache when the next reads
 * it.
 *
 * @param bytes what the intermediate results of a tile should take
 * @param rows the fewest rows of a matrix product that keep the device busy
 * @param threads how many tiles it works on at once, through {@link Backend#share}
 */
public record Tiling(long bytes, int rows, int threads) {
    /** Cuts only what would not fit in memory. */
    public static final Tiling NONE = new Tiling(Long.MAX_VALUE, 1, 1);
}
