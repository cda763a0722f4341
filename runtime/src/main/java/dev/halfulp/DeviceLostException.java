package dev.halfulp;

/** A device has failed for good. Its buffers are gone, and all that is left to do is to close it. */
public final class DeviceLostException extends DeviceException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message that gives the driver's error. */
    public DeviceLostException(String message) {
        super(message);
    }
}
