package dev.halfulp.simulator;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The driver's functions, under their C names, for one card. Work on a stream is put off until something waits for it,
 * and freeing waits for nothing. So a missing wait gives wrong data, and memory that is freed too early a fault.
 */
@SuppressWarnings("restricted")
final class DriverFunctions {
    static final long TOTAL_BYTES = 1 << 28;

    private static final long CONTEXT = 0xc0de;

    private AddressSpace global = new AddressSpace();
    private Streams streams = new Streams(global);
    private final Map<Long, Object> handles = new HashMap<>();

    private final Map<Thread, Integer> pushes = new HashMap<>();
    private long nextHandle = 0x1000;
    private int retains;
    int driverVersion = 13_000;
    int launches;
    int waits;
    int modulesLoaded;
    final Set<String> texts = new HashSet<>();

    private record Pinned(MemorySegment memory) {}

    /** Launches, each of which must depend on the one before. */
    private record Graph(List<Runnable> nodes) {}

    private record ExecutableGraph(List<Runnable> nodes) {}

    private static final class Event {
        Streams.Mark mark;
        long nanos;
    }

    /** Handles, device bytes, retains and pushes that have not been given back. */
    long resourcesHeld() {
        return handles.size() + global.bytesInUse() + retains + pushes.size();
    }

    /** The modules that are loaded now. */
    long modulesHeld() {
        return handles.values().stream().filter(PtxModule.class::isInstance).count();
    }

    /** As when another library resets the card. */
    void destroyContext() {
        handles.clear();
        global = new AddressSpace();
        streams = new Streams(global);
    }

    void requireContext() {
        require(
                retains > 0 && pushes.containsKey(Thread.currentThread()),
                Fault.INVALID_CONTEXT,
                "no context is current");
    }

    void cuInit(int flags) {
        require(flags == 0, Fault.INVALID_VALUE, "flags must be 0");
    }

    void cuDriverGetVersion(MemorySegment version) {
        put(version, driverVersion);
    }

    void cuGetErrorName(int status, MemorySegment name) {
        put(name, Arena.global().allocateFrom("CUDA_ERROR_" + status).address());
    }

    void cuDeviceGetCount(MemorySegment count) {
        put(count, 1);
    }

    void cuDeviceGet(MemorySegment device, int ordinal) {
        put(device, ordinal);
    }

    void cuDeviceGetName(MemorySegment name, int length, int device) {
        name.reinterpret(length).setString(0, "PTX interpreter " + device);
    }

    void cuDeviceGetAttribute(MemorySegment value, int attribute, int device) {
        // The place on the PCI bus, and the compute capability.
        require(
                device == 0 && Set.of(33, 34, 50, 75, 76).contains(attribute),
                Fault.INVALID_VALUE,
                "unknown attribute");
        put(value, attribute == 75 ? 9 : 0);
    }

    void cuDeviceTotalMem_v2(MemorySegment bytes, int device) {
        put(bytes, TOTAL_BYTES);
    }

    void cuDevicePrimaryCtxRetain(MemorySegment context, int device) {
        retains++;
        put(context, CONTEXT);
    }

    void cuDevicePrimaryCtxRelease_v2(int device) {
        retains--;
    }

    void cuCtxPushCurrent_v2(MemorySegment context) {
        require(context.address() == CONTEXT && retains > 0, Fault.INVALID_CONTEXT, "not a context");
        pushes.merge(Thread.currentThread(), 1, Integer::sum);
    }

    void cuCtxPopCurrent_v2(MemorySegment context) {
        pushes.compute(Thread.currentThread(), (_, depth) -> depth == 1 ? null : depth - 1);
        put(context, CONTEXT);
    }

    void cuStreamCreate(MemorySegment result, int flags) {
        put(result, register(streams.create()));
    }

    void cuStreamSynchronize(MemorySegment queue) {
        waits++;
        streams.runTo(streams.end(find(queue, Streams.Stream.class)));
    }

    void cuStreamWaitEvent(MemorySegment queue, MemorySegment event, int flags) {
        require(flags == 0, Fault.INVALID_VALUE, "flags must be 0");
        streams.follow(find(queue, Streams.Stream.class), find(event, Event.class).mark);
    }

    void cuStreamDestroy_v2(MemorySegment queue) {
        unregister(queue, Streams.Stream.class);
    }

    void cuEventCreate(MemorySegment result, int flags) {
        put(result, register(new Event()));
    }

    void cuEventRecord(MemorySegment handle, MemorySegment queue) {
        Event event = find(handle, Event.class);
        enqueue(queue, () -> event.nanos = System.nanoTime());
        event.mark = streams.end(find(queue, Streams.Stream.class));
    }

    void cuEventSynchronize(MemorySegment handle) {
        waits++;
        streams.runTo(find(handle, Event.class).mark);
    }

    void cuEventElapsedTime(MemorySegment millis, MemorySegment start, MemorySegment end) {
        require(find(end, Event.class).mark.isReached(), Fault.INVALID_VALUE, "the event has not happened yet");
        put(millis, Float.floatToRawIntBits((float)
                ((find(end, Event.class).nanos - find(start, Event.class).nanos) / 1e6)));
    }

    void cuEventDestroy_v2(MemorySegment handle) {
        unregister(handle, Event.class);
    }

    void cuMemAlloc_v2(MemorySegment address, long bytes) {
        require(bytes > 0, Fault.INVALID_VALUE, "an empty allocation");
        require(bytes <= TOTAL_BYTES - global.bytesInUse(), Fault.OUT_OF_MEMORY, "out of memory");
        put(address, global.allocate(bytes));
    }

    void cuMemFree_v2(long address) {

        global.free(address);
    }

    void cuMemAllocHost_v2(MemorySegment address, long bytes) {
        var pinned = new Pinned(Arena.ofAuto().allocate(bytes));
        handles.put(pinned.memory().address(), pinned);
        put(address, pinned.memory().address());
    }

    void cuMemFreeHost(MemorySegment address) {

        unregister(address, Pinned.class);
    }

    void cuMemsetD8Async(long address, byte value, long bytes, MemorySegment queue) {
        enqueue(queue, () -> onCard(address, bytes, true).fill(value));
    }

    void cuMemcpyHtoDAsync_v2(long address, MemorySegment host, long bytes, MemorySegment queue) {
        enqueue(queue, () -> onCard(address, bytes, true).copyFrom(pinned(host, bytes)));
    }

    void cuMemcpyDtoHAsync_v2(MemorySegment host, long address, long bytes, MemorySegment queue) {
        enqueue(queue, () -> pinned(host, bytes).copyFrom(onCard(address, bytes, false)));
    }

    void cuModuleLoadDataEx(
            MemorySegment result, MemorySegment image, int count, MemorySegment options, MemorySegment values) {
        try {
            put(result, register(new PtxModule(text(image), global)));
            modulesLoaded++;
            texts.add(text(image));
        } catch (Fault fault) {
            int log = Arrays.stream(options.reinterpret(4L * count).toArray(JAVA_INT))
                    .boxed()
                    .toList()
                    .indexOf(5);
            values.reinterpret(8L * count)
                    .getAtIndex(ADDRESS, log)
                    .reinterpret(1024)
                    .setString(0, fault.getMessage());
            throw fault;
        }
    }

    void cuModuleGetFunction(MemorySegment result, MemorySegment module, MemorySegment name) {
        require(find(module, PtxModule.class).name.equals(text(name)), Fault.NOT_FOUND, "no such kernel");
        put(result, module.address());
    }

    void cuModuleUnload(MemorySegment module) {

        unregister(module, PtxModule.class).tables.values().forEach(global::free);
    }

    void cuLaunchKernel(
            MemorySegment function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes,
            MemorySegment queue,
            MemorySegment parameters,
            MemorySegment extra) {
        int[] shape = {gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes};
        enqueue(queue, launch(function, shape, parameters, extra));
        launches++;
    }

    /** Takes the three sizes of the grid, those of a block, and the bytes of shared memory. The arguments are copied now. */
    private Runnable launch(MemorySegment function, int[] shape, MemorySegment parameters, MemorySegment extra) {
        PtxModule module = find(function, PtxModule.class);
        require(
                shape[0] > 0
                        && Arrays.equals(shape, new int[] {shape[0], 1, 1, module.groupSize, 1, 1, 0})
                        && extra.address() == 0,
                Fault.INVALID_VALUE,
                "a launch of the wrong shape");
        var arguments = new long[module.parameters.size()];
        MemorySegment pointers = parameters.reinterpret(8L * arguments.length);
        Arrays.setAll(
                arguments, k -> pointers.getAtIndex(ADDRESS, k).reinterpret(8).get(JAVA_LONG, 0));
        return () -> new Grid(find(function, PtxModule.class), global, arguments).run(shape[0]);
    }

    void cuGraphCreate(MemorySegment result, int flags) {
        put(result, register(new Graph(new ArrayList<>())));
    }

    /** A node's handle is its place in the graph, from 1. */
    void cuGraphAddKernelNode(
            MemorySegment result,
            MemorySegment graph,
            MemorySegment dependencies,
            long count,
            MemorySegment parameters) {
        List<Runnable> nodes = find(graph, Graph.class).nodes();
        require(
                nodes.isEmpty()
                        ? count == 0
                        : count == 1 && dependencies.reinterpret(8).get(JAVA_LONG, 0) == nodes.size(),
                Fault.INVALID_VALUE,
                "only chains of nodes are known");
        MemorySegment node = parameters.reinterpret(56);
        nodes.add(launch(
                node.get(ADDRESS, 0),
                node.asSlice(8, 28).toArray(JAVA_INT),
                node.get(ADDRESS, 40),
                node.get(ADDRESS, 48)));
        put(result, (long) nodes.size());
    }

    void cuGraphDestroy(MemorySegment graph) {
        unregister(graph, Graph.class);
    }

    void cuGraphInstantiateWithFlags(MemorySegment result, MemorySegment graph, long flags) {
        put(
                result,
                register(
                        new ExecutableGraph(List.copyOf(find(graph, Graph.class).nodes()))));
    }

    void cuGraphLaunch(MemorySegment graph, MemorySegment queue) {
        for (Runnable node : find(graph, ExecutableGraph.class).nodes()) {
            enqueue(queue, node);
            launches++;
        }
    }

    void cuGraphExecDestroy(MemorySegment graph) {
        unregister(graph, ExecutableGraph.class);
    }

    private MemorySegment pinned(MemorySegment start, long bytes) {
        for (Object handle : handles.values()) {
            if (handle instanceof Pinned(MemorySegment memory)
                    && start.address() >= memory.address()
                    && start.address() + bytes <= memory.address() + memory.byteSize()) {
                return memory.asSlice(start.address() - memory.address(), bytes);
            }
        }
        throw new Fault(Fault.INVALID_VALUE, "not pinned memory");
    }

    private MemorySegment onCard(long address, long bytes, boolean writes) {
        return MemorySegment.ofBuffer(global.watched(address, bytes, writes));
    }

    private void enqueue(MemorySegment queue, Runnable work) {
        streams.enqueue(find(queue, Streams.Stream.class), work);
    }

    private long register(Object resource) {
        handles.put(nextHandle, resource);
        return nextHandle++;
    }

    private <T> T find(MemorySegment handle, Class<T> kind) {
        require(kind.isInstance(handles.get(handle.address())), Fault.INVALID_HANDLE, "not a " + kind.getSimpleName());
        return kind.cast(handles.get(handle.address()));
    }

    private <T> T unregister(MemorySegment handle, Class<T> kind) {
        T resource = find(handle, kind);
        handles.remove(handle.address());
        return resource;
    }

    private static String text(MemorySegment string) {
        return string.reinterpret(Integer.MAX_VALUE).getString(0);
    }

    private static void put(MemorySegment result, int value) {
        result.reinterpret(4).set(JAVA_INT, 0, value);
    }

    private static void put(MemorySegment result, long value) {
        result.reinterpret(8).set(JAVA_LONG, 0, value);
    }

    private static void require(boolean condition, int status, String complaint) {
        if (!condition) {
            throw new Fault(status, complaint);
        }
    }
}
