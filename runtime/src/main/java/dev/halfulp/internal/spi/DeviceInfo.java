package dev.halfulp.internal.spi;

/**
 * A device that has been found but not opened.
 *
 * @param busAddress its domain, bus and device on PCI as one number that orders the cards, or 0 if its driver does not tell
 */
public record DeviceInfo(String name, String description, boolean gpu, long busAddress) {
    public DeviceInfo(String name, String description, boolean gpu) {
        this(name, description, gpu, 0);
    }
}
