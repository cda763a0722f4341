package dev.halfulp;

/** A device is absent, cannot keep the contract, or has failed. */
public class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message that names the cause. */
    public DeviceException(String message) {
        super(message);
    }

    /** Creates an exception with a message and the failure behind it. */
    public DeviceException(String message, Throwable cause) {
        super(message, cause);
    }
}
