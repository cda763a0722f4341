package dev.halfulp.internal.ptx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.program.Program;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** PTX that the driver has compiled for its card, or has found in its own cache on disk. */
final class CudaKernel implements Driver.Resource {
    private static final long LOG_BYTES = 4096;

    final int groupSize;
    final MemorySegment function;

    private final Cuda cuda;
    private final MemorySegment module;

    CudaKernel(Cuda cuda, Program program, String ptx) {
        this.cuda = cuda;
        this.groupSize = program.groupSize();
        module = load(ptx);
        try (Arena arena = Arena.ofConfined()) {
            function = cuda.obtainHandle(CudaFunction.MODULE_GET_FUNCTION, module, arena.allocateFrom(program.name()));
        } catch (RuntimeException e) {
            cuda.attempt(CudaFunction.MODULE_UNLOAD, module);
            throw e;
        }
    }

    private MemorySegment load(String ptx) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ADDRESS);
            MemorySegment log = arena.allocate(LOG_BYTES + 1);
            MemorySegment options = arena.allocateFrom(
                    JAVA_INT,
                    CudaConstant.CU_JIT_ERROR_LOG_BUFFER.value,
                    CudaConstant.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES.value);
            MemorySegment values = arena.allocateFrom(JAVA_LONG, log.address(), LOG_BYTES);
            int status = cuda.attempt(CudaFunction.MODULE_LOAD, result, arena.allocateFrom(ptx), 2, options, values);
            cuda.check(CudaFunction.MODULE_LOAD, status, log.getString(0).trim().replaceAll("\\s+", " "));
            return result.get(ADDRESS, 0);
        }
    }

    /** The arguments of a launch. Each is 64 bits wide, and the driver wants a pointer to each. */
    static MemorySegment parameters(Arena arena, List<Driver.Resource> pointers, long[] words) {
        int count = pointers.size() + words.length;
        MemorySegment values = arena.allocate(JAVA_LONG, count);
        MemorySegment parameters = arena.allocate(JAVA_LONG, count);
        for (int k = 0; k < count; k++) {
            values.setAtIndex(
                    JAVA_LONG,
                    k,
                    k < pointers.size() ? ((CudaMemory) pointers.get(k)).address() : words[k - pointers.size()]);
            parameters.setAtIndex(JAVA_LONG, k, values.address() + (long) k * Long.BYTES);
        }
        return parameters;
    }

    @Override
    public void close() {
        cuda.attempt(CudaFunction.MODULE_UNLOAD, module);
    }
}
