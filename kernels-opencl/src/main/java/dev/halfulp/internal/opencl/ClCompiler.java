package dev.halfulp.internal.opencl;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.device.BinaryCache;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** Builds kernels for a device, from what an earlier run has kept if it can. */
record ClCompiler(cl_context context, ClDevice device, Optional<BinaryCache> cache) {
    cl_kernel kernel(String source, String name) {
        // A user's own function may include files, which the key would not cover.
        Optional<BinaryCache> usable = cache.filter(_ -> !source.contains("include"));
        String key = usable.isPresent() ? key(source) : "";
        return usable.flatMap(kept -> kept.get(key))
                .flatMap(binary -> fromBinary(binary, name))
                .orElseGet(() -> build(
                        ClErrors.create(
                                "clCreateProgramWithSource",
                                status ->
                                        CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, status)),
                        program -> {
                            usable.ifPresent(kept -> binary(program).ifPresent(binary -> kept.put(key, binary)));
                            return kernelOf(program, name);
                        }));
    }

    /** All that a binary depends on. Drivers take further options from the environment. */
    private String key(String source) {
        String environment = System.getenv().entrySet().stream()
                .filter(variable -> variable.getKey().matches(".*(OCL|OPENCL|COMGR|RUSTICL|CLOVER|IGC_).*"))
                .map(Object::toString)
                .sorted()
                .collect(Collectors.joining("\n"));
        return String.join("\0", device.vendor(), device.description(), device.buildOptions(), environment, source);
    }

    private Optional<cl_kernel> fromBinary(byte[] binary, String name) {
        try {
            return Optional.of(build(
                    ClErrors.create(
                            "clCreateProgramWithBinary",
                            status -> CL.clCreateProgramWithBinary(
                                    context,
                                    1,
                                    ids(),
                                    new long[] {binary.length},
                                    new byte[][] {binary},
                                    null,
                                    status)),
                    program -> kernelOf(program, name)));
        } catch (DeviceException _) {
            // The source is compiled again, which reports any failure that is not the binary's.
            return Optional.empty();
        }
    }

    /** Builds a program, has its kernel made, and lets go of it, since the kernel holds it. */
    private cl_kernel build(cl_program program, Function<cl_program, cl_kernel> finish) {
        try {
            int result =
                    ClErrors.statusOf(() -> CL.clBuildProgram(program, 1, ids(), device.buildOptions(), null, null));
            if (result == CL.CL_BUILD_PROGRAM_FAILURE) {
                throw new DeviceException("the OpenCL compiler refused a kernel: " + buildLog(program));
            }
            ClErrors.check("clBuildProgram", () -> result);
            return finish.apply(program);
        } finally {
            ClErrors.statusOf(() -> CL.clReleaseProgram(program));
        }
    }

    private static cl_kernel kernelOf(cl_program program, String name) {
        return ClErrors.create("clCreateKernel", status -> CL.clCreateKernel(program, name, status));
    }

    private static Optional<byte[]> binary(cl_program program) {
        try {
            var binary = new byte
                    [(int) ClInfo.number(
                            "clGetProgramInfo",
                            (room, value, size) ->
                                    CL.clGetProgramInfo(program, CL.CL_PROGRAM_BINARY_SIZES, room, value, size))];
            if (binary.length == 0) {
                return Optional.empty();
            }
            ByteBuffer given = ByteBuffer.allocateDirect(binary.length);
            ClErrors.check(
                    "clGetProgramInfo",
                    () -> CL.clGetProgramInfo(
                            program, CL.CL_PROGRAM_BINARIES, Sizeof.POINTER, Pointer.to(Pointer.to(given)), null));
            given.get(binary);
            return Optional.of(binary);
        } catch (DeviceException _) {
            // The kernel works all the same, and is compiled again next time.
            return Optional.empty();
        }
    }

    private String buildLog(cl_program program) {
        return Installation.obstacle(device.platformName())
                .orElseGet(() -> ClInfo.text(
                                "clGetProgramBuildInfo",
                                (room, value, size) -> CL.clGetProgramBuildInfo(
                                        program, device.id(), CL.CL_PROGRAM_BUILD_LOG, room, value, size))
                        .replaceAll("\\s+", " "));
    }

    private cl_device_id[] ids() {
        return new cl_device_id[] {device.id()};
    }
}
