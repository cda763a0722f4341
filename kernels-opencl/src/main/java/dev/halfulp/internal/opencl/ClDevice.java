package dev.halfulp.internal.opencl;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.WorkGroups;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** An OpenCL device, and what it says of itself. */
record ClDevice(cl_platform_id platform, cl_device_id id) {
    /**
     * Every device of every platform. A broken platform does not hide the others.
     *
     * @throws DeviceException with the reason, if there is none
     */
    static List<ClDevice> all() {
        var devices = new ArrayList<ClDevice>();
        var count = new int[1];
        if (ClErrors.statusOf(() -> CL.clGetPlatformIDs(0, null, count)) != CL.CL_SUCCESS || count[0] == 0) {
            throw Installation.noDevice(List.of());
        }
        var platforms = new cl_platform_id[count[0]];
        ClErrors.check("clGetPlatformIDs", () -> CL.clGetPlatformIDs(platforms.length, platforms, null));
        for (cl_platform_id platform : platforms) {
            if (ClErrors.statusOf(() -> CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count)) == 0) {
                var ids = new cl_device_id[count[0]];
                ClErrors.check(
                        "clGetDeviceIDs",
                        () -> CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, ids.length, ids, null));
                Arrays.stream(ids).forEach(id -> devices.add(new ClDevice(platform, id)));
            }
        }
        if (devices.isEmpty()) {
            throw Installation.noDevice(
                    Arrays.stream(platforms).map(ClDevice::nameOf).toList());
        }
        return devices;
    }

    String description() {
        return text(CL.CL_DEVICE_NAME) + ", " + text(CL.CL_DEVICE_VERSION) + ", driver " + text(CL.CL_DRIVER_VERSION);
    }

    /** Simulators claim to be every kind of device at once. */
    boolean isGpu() {
        return (number(CL.CL_DEVICE_TYPE) & (CL.CL_DEVICE_TYPE_GPU | CL.CL_DEVICE_TYPE_CPU)) == CL.CL_DEVICE_TYPE_GPU;
    }

    String vendor() {
        return text(CL.CL_DEVICE_VENDOR);
    }

    Dialect dialect() {
        return text(CL.CL_DEVICE_EXTENSIONS).contains("cl_khr_fp16")
                ? Dialect.ofAmd(text(CL.CL_DEVICE_NAME))
                : Dialect.OPENCL;
    }

    long maxBytes() {
        return number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    }

    String buildOptions() {
        boolean exact = (number(CL.CL_DEVICE_SINGLE_FP_CONFIG) & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
        return exact ? OpenClEmitter.EXACT_DIVIDE_OPTIONS : "";
    }

    /** Refuses a device that lacks what the kernels need. Its arithmetic is probed later, since claims can be wrong. */
    void requireCapable() {
        if (!text(CL.CL_DEVICE_EXTENSIONS).contains("cl_khr_fp64")) {
            throw new DeviceException("it has no f64 arithmetic, which sums and correct rounding need");
        }
        if (number(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE) < WorkGroups.SIZE) {
            throw new DeviceException("its work-groups hold fewer than " + WorkGroups.SIZE + " threads");
        }
        if ((number(CL.CL_DEVICE_ENDIAN_LITTLE) != 0) != ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)) {
            throw new DeviceException("its byte order differs from the host's");
        }
    }

    String platformName() {
        return nameOf(platform);
    }

    private static String nameOf(cl_platform_id platform) {
        return ClInfo.text(
                "clGetPlatformInfo",
                (room, value, size) -> CL.clGetPlatformInfo(platform, CL.CL_PLATFORM_NAME, room, value, size));
    }

    private long number(int property) {
        return ClInfo.number("clGetDeviceInfo", info(property));
    }

    private String text(int property) {
        return ClInfo.text("clGetDeviceInfo", info(property));
    }

    private ClInfo info(int property) {
        return (room, value, size) -> CL.clGetDeviceInfo(id, property, room, value, size);
    }
}
