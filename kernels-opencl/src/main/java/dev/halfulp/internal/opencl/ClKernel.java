package dev.halfulp.internal.opencl;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.simt.Driver;
import dev.halfulp.internal.simt.Program;
import dev.halfulp.internal.spi.Memory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** A built OpenCL kernel. */
final class ClKernel implements Driver.Launcher {
    private final cl_command_queue queue;
    private final int groupSize;
    private final cl_kernel kernel;

    ClKernel(cl_context context, cl_command_queue queue, ClDevice device, Program program, String source) {
        this.queue = queue;
        this.groupSize = program.groupSize();
        cl_program built = ClErrors.create(
                "clCreateProgramWithSource",
                status -> CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, status));
        try {
            cl_device_id[] ids = {device.id()};
            int result = ClErrors.statusOf(() -> CL.clBuildProgram(built, 1, ids, device.buildOptions(), null, null));
            if (result == CL.CL_BUILD_PROGRAM_FAILURE) {
                throw new DeviceException("the OpenCL compiler refused a kernel: " + buildLog(built, device));
            }
            ClErrors.check("clBuildProgram", () -> result);
            kernel = ClErrors.create("clCreateKernel", status -> CL.clCreateKernel(built, program.name(), status));
        } finally {
            // The kernel holds its program.
            CL.clReleaseProgram(built);
        }
    }

    private static String buildLog(cl_program program, ClDevice device) {
        var size = new long[1];
        CL.clGetProgramBuildInfo(program, device.id(), CL.CL_PROGRAM_BUILD_LOG, 0, null, size);
        var log = new byte[(int) size[0] + 1];
        CL.clGetProgramBuildInfo(program, device.id(), CL.CL_PROGRAM_BUILD_LOG, log.length, Pointer.to(log), null);
        return new String(log, StandardCharsets.UTF_8).trim().replaceAll("\\s+", " ");
    }

    @Override
    public long launch(int groups, List<Memory> pointers, long[] words, boolean timed) {
        return launch(0, groups, pointers, words, timed);
    }

    /** Leaves the arguments ahead of a first one as they have been set. */
    long launch(int first, int groups, List<Memory> pointers, long[] words, boolean timed) {
        int index = first;
        for (Memory memory : pointers) {
            setArgument(index++, Sizeof.cl_mem, Pointer.to(((ClMemory) memory).handle()));
        }
        for (long word : words) {
            setArgument(index++, Sizeof.cl_ulong, Pointer.to(new long[] {word}));
        }
        long[] global = {(long) groups * groupSize};
        long[] local = {groupSize};
        var event = new cl_event();
        ClErrors.check(
                "clEnqueueNDRangeKernel",
                () -> CL.clEnqueueNDRangeKernel(queue, kernel, 1, null, global, local, 0, null, event));
        try {
            // Unlike clFinish, this reports a kernel that has failed.
            ClErrors.check("clWaitForEvents", () -> CL.clWaitForEvents(1, new cl_event[] {event}));
            return timed ? time(event, CL.CL_PROFILING_COMMAND_END) - time(event, CL.CL_PROFILING_COMMAND_START) : 0;
        } finally {
            CL.clReleaseEvent(event);
        }
    }

    void setArgument(int index, int size, Pointer value) {
        ClErrors.check("clSetKernelArg", () -> CL.clSetKernelArg(kernel, index, size, value));
    }

    private static long time(cl_event event, int moment) {
        var nanos = new long[1];
        ClErrors.check(
                "clGetEventProfilingInfo",
                () -> CL.clGetEventProfilingInfo(event, moment, Sizeof.cl_ulong, Pointer.to(nanos), null));
        return nanos[0];
    }

    @Override
    public void close() {
        CL.clReleaseKernel(kernel);
    }
}
