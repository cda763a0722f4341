package dev.halfulp;

/** A device has no room for an allocation. It stays usable. */
public final class DeviceMemoryException extends DeviceException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message that gives the sizes. */
    public DeviceMemoryException(String message) {
        super(message);
    }
}
