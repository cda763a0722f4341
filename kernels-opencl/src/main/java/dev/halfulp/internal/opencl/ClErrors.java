package dev.halfulp.internal.opencl;

import dev.halfulp.DeviceException;
import dev.halfulp.DeviceLostException;
import dev.halfulp.DeviceMemoryException;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.CLException;

/** Turns OpenCL's error codes into exceptions, whether or not other code has made JOCL throw its own. */
final class ClErrors {
    /** NVIDIA's code for a kernel that has faulted. */
    private static final int NVIDIA_FAULT = -9999;

    private ClErrors() {}

    /** Runs a call that returns its status. */
    static void check(String call, IntSupplier action) {
        int status = statusOf(action);
        if (status != CL.CL_SUCCESS) {
            throw failure(call, status);
        }
    }

    /** Runs a call that returns an object, and puts its status in an array. */
    static <T> T create(String call, Function<int[], T> action) {
        var status = new int[1];
        try {
            T created = action.apply(status);
            check(call, () -> status[0]);
            return created;
        } catch (CLException e) {
            throw failure(call, e.getStatus());
        }
    }

    /** The status of a call. Releases go this way: nothing can be done if one fails. */
    static int statusOf(IntSupplier action) {
        try {
            return action.getAsInt();
        } catch (CLException e) {
            return e.getStatus();
        }
    }

    private static DeviceException failure(String call, int status) {
        String message = call + " failed with " + CL.stringFor_errorCode(status);
        return switch (status) {
            case CL.CL_MEM_OBJECT_ALLOCATION_FAILURE, CL.CL_OUT_OF_HOST_MEMORY, CL.CL_INVALID_BUFFER_SIZE ->
                new DeviceMemoryException(message);
            // After a command has failed, the specification leaves the state of its context to the vendor.
            case CL.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                    CL.CL_INVALID_COMMAND_QUEUE,
                    CL.CL_DEVICE_NOT_AVAILABLE,
                    NVIDIA_FAULT -> new DeviceLostException("the device is lost: " + message);
            default -> new DeviceException(message);
        };
    }
}
