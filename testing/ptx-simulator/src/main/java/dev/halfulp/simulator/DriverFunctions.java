package dev.halfulp.simulator;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * The driver's functions, under their C names, for one card. Work on a stream is put off until something waits for it,
 * and freeing waits for nothing. So a missing wait gives wrong data, and memory that is freed too early a fault.
 */
@SuppressWarnings("restricted")
final class DriverFunctions {
    static final long TOTAL_BYTES = 1 << 28;

    private static final long CONTEXT = 0xc0de;

    private AddressSpace global = new AddressSpace();
    private final Map<Long, Object> handles = new HashMap<>();

    private final Map<Thread, Integer> pushes = new HashMap<>();
    private long nextHandle = 0x1000;
    private int retains;
    int driverVersion = 13_000;
    int launches;
    int waits;
    int modulesLoaded;

    private record Pinned(MemorySegment memory) {}

    private record Stream(Deque<Runnable> work) {}

    private static final class Event {
        Stream stream;
        int pending;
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
        require(device == 0 && (attribute == 75 || attribute == 76), Fault.INVALID_VALUE, "unknown attribute");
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
        put(result, register(new Stream(new ArrayDeque<>())));
    }

    void cuStreamSynchronize(MemorySegment queue) {
        waits++;
        Deque<Runnable> work = find(queue, Stream.class).work();
        while (!work.isEmpty()) {
            work.remove().run();
        }
    }

    void cuStreamDestroy_v2(MemorySegment queue) {
        unregister(queue, Stream.class);
    }

    void cuEventCreate(MemorySegment result, int flags) {
        put(result, register(new Event()));
    }

    void cuEventRecord(MemorySegment handle, MemorySegment queue) {
        Event event = find(handle, Event.class);
        event.pending++;
        event.stream = find(queue, Stream.class);
        enqueue(queue, () -> {
            event.pending--;
            event.nanos = System.nanoTime();
        });
    }

    void cuEventSynchronize(MemorySegment handle) {
        waits++;
        Event event = find(handle, Event.class);
        while (event.pending > 0) {
            event.stream.work().remove().run();
        }
    }

    void cuEventElapsedTime(MemorySegment millis, MemorySegment start, MemorySegment end) {
        require(find(end, Event.class).pending == 0, Fault.INVALID_VALUE, "the event has not happened yet");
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
        enqueue(queue, () -> onCard(address, bytes).fill(value));
    }

    void cuMemcpyHtoDAsync_v2(long address, MemorySegment host, long bytes, MemorySegment queue) {
        enqueue(queue, () -> onCard(address, bytes).copyFrom(pinned(host, bytes)));
    }

    void cuMemcpyDtoHAsync_v2(MemorySegment host, long address, long bytes, MemorySegment queue) {
        enqueue(queue, () -> pinned(host, bytes).copyFrom(onCard(address, bytes)));
    }

    void cuModuleLoadDataEx(
            MemorySegment result, MemorySegment image, int count, MemorySegment options, MemorySegment values) {
        try {
            put(result, register(new PtxModule(text(image), global)));
            modulesLoaded++;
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
        PtxModule module = find(function, PtxModule.class);
        boolean plain = gridY * gridZ * blockY * blockZ == 1 && sharedBytes == 0 && extra.address() == 0;
        require(plain && gridX > 0 && blockX == module.groupSize, Fault.INVALID_VALUE, "a launch of the wrong shape");
        var arguments = new long[module.parameters.size()];
        MemorySegment pointers = parameters.reinterpret(8L * arguments.length);
        Arrays.setAll(
                arguments, k -> pointers.getAtIndex(ADDRESS, k).reinterpret(8).get(JAVA_LONG, 0));
        launches++;
        enqueue(queue, () -> new Grid(find(function, PtxModule.class), global, arguments).run(gridX));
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

    private MemorySegment onCard(long address, long bytes) {
        return MemorySegment.ofBuffer(global.range(address, bytes));
    }

    private void enqueue(MemorySegment queue, Runnable work) {
        find(queue, Stream.class).work().add(work);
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
