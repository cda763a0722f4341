package dev.halfulp.internal.spi;

import java.util.List;

/** Finds and opens the devices of one back end. Found by {@link java.util.ServiceLoader}. */
public interface Provider {
    /** What its device names start with, such as {@code opencl}. */
    String family();

    /**
     * The devices, in the order of their indices.
     *
     * @throws dev.halfulp.DeviceException with the reason, if there is none
     */
    List<DeviceInfo> devices();

    /**
     * Opens one of {@link #devices}.
     *
     * @param threads the most host threads to compute on
     * @throws dev.halfulp.DeviceException if the device cannot keep the contract
     */
    Backend open(int index, int threads);
}
