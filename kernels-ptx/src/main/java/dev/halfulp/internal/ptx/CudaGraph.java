package dev.halfulp.internal.ptx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.internal.gpu.device.Driver;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.util.List;

/**
 * A chain of launches as a CUDA graph. It is built node by node: while a stream is being captured, another library's call to
 * synchronize the shared context would fail.
 */
record CudaGraph(Cuda cuda, MemorySegment executable) implements Driver.Graph {
    /** {@code CUDA_KERNEL_NODE_PARAMS}. The first version of it, which the driver reads, ends after {@code extra}. */
    static final StructLayout NODE = MemoryLayout.structLayout(
            ADDRESS.withName("func"),
            JAVA_INT.withName("gridDimX"),
            JAVA_INT.withName("gridDimY"),
            JAVA_INT.withName("gridDimZ"),
            JAVA_INT.withName("blockDimX"),
            JAVA_INT.withName("blockDimY"),
            JAVA_INT.withName("blockDimZ"),
            JAVA_INT.withName("sharedMemBytes"),
            MemoryLayout.paddingLayout(Integer.BYTES),
            ADDRESS.withName("kernelParams"),
            ADDRESS.withName("extra"),
            ADDRESS.withName("kern"),
            ADDRESS.withName("ctx"));

    static CudaGraph of(Cuda cuda, List<Driver.Launch> launches) {
        MemorySegment graph = cuda.obtainHandle(CudaFunction.GRAPH_CREATE, 0);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment previous = MemorySegment.NULL;
            for (Driver.Launch launch : launches) {
                long dependencies = previous.address() == 0 ? 0 : 1;
                previous = arena.allocateFrom(
                        ADDRESS,
                        cuda.obtainHandle(
                                CudaFunction.GRAPH_ADD_KERNEL_NODE,
                                graph,
                                previous,
                                dependencies,
                                node(arena, launch)));
            }
            return new CudaGraph(cuda, cuda.obtainHandle(CudaFunction.GRAPH_INSTANTIATE, graph, 0L));
        } finally {
            cuda.attempt(CudaFunction.GRAPH_DESTROY, graph);
        }
    }

    private static MemorySegment node(Arena arena, Driver.Launch launch) {
        var kernel = (CudaKernel) launch.program();
        int[] shape = {launch.groups(), 1, 1, kernel.groupSize, 1, 1};
        MemorySegment node = arena.allocate(NODE);
        node.set(ADDRESS, offsetOf("func"), kernel.function);
        MemorySegment.copy(shape, 0, node, JAVA_INT, offsetOf("gridDimX"), shape.length);
        node.set(ADDRESS, offsetOf("kernelParams"), CudaKernel.parameters(arena, launch.pointers(), launch.words()));
        return node;
    }

    static long offsetOf(String field) {
        return NODE.byteOffset(MemoryLayout.PathElement.groupElement(field));
    }

    @Override
    public void launch(Driver.Queue queue) {
        cuda.call(CudaFunction.GRAPH_LAUNCH, executable, ((CudaQueue) queue).stream);
    }

    @Override
    public void close() {
        cuda.attempt(CudaFunction.GRAPH_EXEC_DESTROY, executable);
    }
}
