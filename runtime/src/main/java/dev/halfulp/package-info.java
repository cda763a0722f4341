/**
 * Elementwise math and reductions that give the same bits on every CPU and GPU. Start at {@link dev.halfulp.Device}.
 *
 * <p>Bad input throws {@link java.lang.IllegalArgumentException} or {@link java.lang.IndexOutOfBoundsException}, use
 * after {@code close} throws {@link java.lang.IllegalStateException}, and a device's own failure throws {@link
 * dev.halfulp.DeviceException}.
 */
package dev.halfulp;
