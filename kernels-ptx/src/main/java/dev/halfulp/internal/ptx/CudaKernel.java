package dev.halfulp.internal.ptx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halfulp.internal.simt.Driver;
import dev.halfulp.internal.simt.Program;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** PTX that the driver has compiled for its card, or has found in its own cache on disk. */
final class CudaKernel implements Driver.Launcher {
    private static final long LOG_BYTES = 4096;

    /** The events on either side of a timed launch. */
    record Stopwatch(MemorySegment start, MemorySegment end) {}

    private final CudaContext context;
    private final Cuda cuda;
    private final Stopwatch stopwatch;
    private final int groupSize;
    private final MemorySegment module;
    private final MemorySegment function;

    CudaKernel(CudaContext context, Stopwatch stopwatch, Program program, String ptx) {
        this.context = context;
        this.cuda = context.cuda;
        this.stopwatch = stopwatch;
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

    @Override
    public long launch(int groups, List<Memory> pointers, long[] words, boolean timed) {
        try (Arena arena = Arena.ofConfined()) {
            // Every parameter is 64 bits wide, and the driver wants a pointer to each.
            int count = pointers.size() + words.length;
            MemorySegment values = arena.allocate(JAVA_LONG, count);
            MemorySegment parameters = arena.allocate(JAVA_LONG, count);
            for (int k = 0; k < count; k++) {
                long value =
                        k < pointers.size() ? ((CudaMemory) pointers.get(k)).address() : words[k - pointers.size()];
                values.setAtIndex(JAVA_LONG, k, value);
                parameters.setAtIndex(JAVA_LONG, k, values.address() + (long) k * Long.BYTES);
            }
            context.complete(() -> {
                mark(timed, stopwatch.start());
                cuda.call(
                        CudaFunction.LAUNCH_KERNEL,
                        function,
                        groups,
                        1,
                        1,
                        groupSize,
                        1,
                        1,
                        0,
                        context.stream,
                        parameters,
                        MemorySegment.NULL);
                mark(timed, stopwatch.end());
            });
        }
        return timed ? elapsedNanos() : 0;
    }

    private void mark(boolean timed, MemorySegment event) {
        if (timed) {
            cuda.call(CudaFunction.EVENT_RECORD, event, context.stream);
        }
    }

    private long elapsedNanos() {
        int millis = cuda.obtainInt(CudaFunction.EVENT_ELAPSED_TIME, stopwatch.start(), stopwatch.end());
        return Math.round(Float.intBitsToFloat(millis) * 1e6);
    }

    @Override
    public void close() {
        cuda.attempt(CudaFunction.MODULE_UNLOAD, module);
    }
}
