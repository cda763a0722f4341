package dev.halfulp.internal.tornado;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.ptx.CudaSource;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionResult;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.ByteArray;

/** The array in which a kernel gets its words at each run, and in which one in {@link CudaSource} leaves its receipt. */
public final class LaunchWords {
    private final ByteArray array;
    private final MemorySegment data;
    private boolean receipted;

    /** Adds the array to what a graph sends. Its elements start so many bytes into it. */
    public LaunchWords(TaskGraph graph, int count, int dataOffset) {
        long bytes = dataOffset + CudaSource.RECEIPT_BYTES + (long) count * Long.BYTES;
        MemorySegment whole = Arena.ofAuto().allocate(bytes, HostArray.DATA_OFFSET);
        array = ByteArray.fromSegmentShallow(whole);
        data = whole.asSlice(dataOffset);
        graph.transferToDevice(DataTransferMode.EVERY_EXECUTION, array);
    }

    public ByteArray array() {
        return array;
    }

    /** Readies the graph for a back end. */
    public void prepare(TaskGraph graph, Language language) {
        if (language == Language.CUDA && !receipted) {
            graph.transferToHost(DataTransferMode.EVERY_EXECUTION, array);
            receipted = true;
        }
    }

    /** Runs the kernel's graph with some words, and throws if the kernel was not started. */
    public TornadoExecutionResult run(long[] values, Supplier<TornadoExecutionResult> graph) {
        data.fill((byte) 0).asSlice(receipted ? CudaSource.RECEIPT_BYTES : 0).copyFrom(MemorySegment.ofArray(values));
        TornadoExecutionResult result = graph.get();
        if (receipted && data.get(JAVA_BYTE, 0) != 1) {
            throw new DeviceException("TornadoVM could not launch a kernel, and has printed the driver's reason");
        }
        return result;
    }
}
