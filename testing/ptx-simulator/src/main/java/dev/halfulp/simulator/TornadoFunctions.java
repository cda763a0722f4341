package dev.halfulp.simulator;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The driver's functions that TornadoVM calls, under their C names, with pointers as longs. They differ from those that our
 * own binding calls: it has a context of its own, a stream for each plan, and pageable copies. Work
 * on a stream is put off until something waits for it.
 */
@SuppressWarnings("restricted")
final class TornadoFunctions {
    private static final long TOTAL_BYTES = 1 << 28;
    private static final long CONTEXT = 0xc0de;
    private static final int NOT_READY = 600;
    private static final int OUT_OF_RESOURCES = 701;
    private static final int ALREADY_REGISTERED = 712;

    /** The groups that our kernels run in, and a smaller size that would fill a multiprocessor better for some of them. */
    private static final int GROUP = 256;

    private static final int SMALLER_GROUP = 160;

    /** By {@code CUdevice_attribute}: the largest group and grid, and the compute capability. All others are 1. */
    private static final Map<Integer, Integer> ATTRIBUTES =
            Map.of(1, 1024, 2, 1024, 3, 1024, 5, Integer.MAX_VALUE, 8, 48 << 10, 10, 32, 75, 9);

    final Set<String> texts = new HashSet<>();
    long capacity = TOTAL_BYTES;

    /** The minor compute capability. For one that no toolkit knows, NVRTC is asked for PTX and not for machine code. */
    int minorCapability;

    boolean refusesLaunches;

    private final AddressSpace global = new AddressSpace();
    private final Map<Long, Object> handles = new HashMap<>();
    private final NavigableMap<Long, MemorySegment> pinned = new TreeMap<>();
    private final ThreadLocal<Long> current = ThreadLocal.withInitial(() -> 0L);
    private long nextHandle = 0x1000;

    private static final class Stream {
        final Deque<Runnable> work = new ArrayDeque<>();

        void drain() {
            while (!work.isEmpty()) {
                work.remove().run();
            }
        }
    }

    private static final class Event {
        Stream pendingOn;
        long nanos;
    }

    /** A kernel's text. The interpreter takes the size of a group from the text, so it is read again for another size. */
    private final class Module {
        final String text;
        PtxModule kernel;

        Module(String text) {
            this.text = text;
            read(GROUP);
        }

        boolean fixesGroup() {
            return text.contains(".reqntid");
        }

        void read(int groupSize) {
            kernel = new PtxModule(
                    fixesGroup() ? text : text.replace("\n)\n", "\n)\n.reqntid " + groupSize + "\n"), global);
        }

        void unload() {
            cuCtxSynchronize();
            kernel.tables.values().forEach(global::free);
        }
    }

    void requireContext() {
        require(current.get() == CONTEXT, Fault.INVALID_CONTEXT, "no context is current");
    }

    void cuInit(int flags) {}

    void cuDriverGetVersion(long version) {
        putInt(version, 13_000);
    }

    void cuGetErrorName(int status, long name) {
        putLong(name, Arena.global().allocateFrom("CUDA_ERROR_" + status).address());
    }

    void cuGetErrorString(int status, long text) {
        cuGetErrorName(status, text);
    }

    /** NVRTC asks for the driver's private functions, to use its cache. */
    int cuGetExportTable(long table, long id) {
        return Fault.NOT_FOUND;
    }

    void cuDeviceGetCount(long count) {
        putInt(count, 1);
    }

    void cuDeviceGet(long device, int ordinal) {
        putInt(device, ordinal);
    }

    void cuDeviceGetName(long name, int length, int device) {
        host(name, length).setString(0, "PTX interpreter " + device);
    }

    void cuDeviceGetAttribute(long value, int attribute, int device) {
        putInt(value, attribute == 76 ? minorCapability : ATTRIBUTES.getOrDefault(attribute, 1));
    }

    void cuDeviceTotalMem_v2(long bytes, int device) {
        putLong(bytes, TOTAL_BYTES);
    }

    void cuCtxCreate_v2(long context, int flags, int device) {
        putLong(context, CONTEXT);
        current.set(CONTEXT);
    }

    void cuCtxCreate_v4(long context, long parameters, int flags, int device) {
        cuCtxCreate_v2(context, flags, device);
    }

    void cuCtxSetCurrent(long context) {
        current.set(context);
    }

    void cuCtxGetCurrent(long context) {
        putLong(context, current.get());
    }

    void cuCtxDestroy_v2(long context) {}

    void cuCtxGetStreamPriorityRange(long least, long greatest) {
        putInt(least, 0);
        putInt(greatest, 0);
    }

    void cuCtxSynchronize() {
        handles.values().stream().filter(Stream.class::isInstance).forEach(stream -> ((Stream) stream).drain());
    }

    void cuStreamCreateWithPriority(long result, int flags, int priority) {
        putLong(result, register(new Stream()));
    }

    void cuStreamCreate(long result, int flags) {
        cuStreamCreateWithPriority(result, flags, 0);
    }

    void cuStreamWaitEvent(long stream, long event, int flags) {
        cuEventSynchronize(event);
    }

    void cuMemsetD8_v2(long address, int value, long bytes) {
        onCard(address, bytes).fill((byte) value);
    }

    void cuStreamSynchronize(long stream) {
        find(stream, Stream.class).drain();
    }

    void cuStreamIsCapturing(long stream, long status) {
        putInt(status, 0);
    }

    void cuStreamDestroy_v2(long stream) {
        cuStreamSynchronize(stream);
        handles.remove(stream);
    }

    void cuEventCreate(long result, int flags) {
        putLong(result, register(new Event()));
    }

    void cuEventRecord(long handle, long stream) {
        Event event = find(handle, Event.class);
        event.pendingOn = find(stream, Stream.class);
        event.pendingOn.work.add(() -> {
            event.pendingOn = null;
            event.nanos = System.nanoTime();
        });
    }

    int cuEventQuery(long event) {
        return find(event, Event.class).pendingOn == null ? 0 : NOT_READY;
    }

    void cuEventSynchronize(long handle) {
        Event event = find(handle, Event.class);
        while (event.pendingOn != null) {
            event.pendingOn.work.remove().run();
        }
    }

    void cuEventElapsedTime(long millis, long start, long end) {
        require(cuEventQuery(end) == 0, NOT_READY, "the event has not happened yet");
        long nanos = find(end, Event.class).nanos - find(start, Event.class).nanos;
        putInt(millis, Float.floatToRawIntBits((float) (nanos / 1e6)));
    }

    void cuEventElapsedTime_v2(long millis, long start, long end) {
        cuEventElapsedTime(millis, start, end);
    }

    void cuEventDestroy_v2(long event) {
        find(event, Event.class);
        handles.remove(event);
    }

    void cuMemGetInfo_v2(long free, long total) {
        putLong(free, capacity - global.bytesInUse());
        putLong(total, TOTAL_BYTES);
    }

    void cuMemAlloc_v2(long address, long bytes) {
        require(bytes <= capacity - global.bytesInUse(), Fault.OUT_OF_MEMORY, "out of memory");
        putLong(address, global.allocate(bytes));
    }

    void cuMemFree_v2(long address) {
        cuCtxSynchronize();
        global.free(address);
    }

    void cuMemAllocHost_v2(long address, long bytes) {
        MemorySegment memory = Arena.ofAuto().allocate(bytes);
        pinned.put(memory.address(), memory);
        putLong(address, memory.address());
    }

    void cuMemFreeHost(long address) {
        cuMemHostUnregister(address);
    }

    int cuMemHostRegister_v2(long address, long bytes, int flags) {
        return pinned.putIfAbsent(address, host(address, bytes)) == null ? 0 : ALREADY_REGISTERED;
    }

    void cuMemHostUnregister(long address) {
        cuCtxSynchronize();
        require(pinned.remove(address) != null, Fault.INVALID_VALUE, "the memory is not pinned");
    }

    /** Pageable memory is read at once, and pinned memory when the stream gets there. */
    void cuMemcpyHtoDAsync_v2(long address, long from, long bytes, long stream) {
        MemorySegment target = onCard(address, bytes);
        MemorySegment source = isPinned(from)
                ? host(from, bytes)
                : MemorySegment.ofArray(host(from, bytes).toArray(JAVA_BYTE));
        find(stream, Stream.class).work.add(() -> target.copyFrom(source));
    }

    /** A copy to pageable memory is done when this returns. */
    void cuMemcpyDtoHAsync_v2(long to, long address, long bytes, long stream) {
        MemorySegment source = onCard(address, bytes);
        find(stream, Stream.class).work.add(() -> host(to, bytes).copyFrom(source));
        if (!isPinned(to)) {
            cuStreamSynchronize(stream);
        }
    }

    void cuModuleLoadDataEx(long result, long image, int count, long options, long values) {
        String text = host(image, Integer.MAX_VALUE).getString(0);
        texts.add(text);
        putLong(result, register(new Module(NvrtcText.isOutput(text) ? NvrtcText.plain(text) : text)));
    }

    void cuModuleGetFunction(long result, long module, long name) {
        String wanted = host(name, Integer.MAX_VALUE).getString(0);
        require(find(module, Module.class).kernel.name.equals(wanted), Fault.NOT_FOUND, "no kernel " + wanted);
        putLong(result, module);
    }

    void cuModuleUnload(long module) {
        find(module, Module.class).unload();
        handles.remove(module);
    }

    /** A real driver looks no further than {@code .reqntid} allows, and for many counts of registers then prefers less. */
    void cuOccupancyMaxPotentialBlockSize(long grid, long block, long function, long callback, long shared, int limit) {
        putInt(grid, 1);
        putInt(block, find(function, Module.class).fixesGroup() ? SMALLER_GROUP : GROUP);
    }

    int cuLaunchKernel(
            long function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes,
            long stream,
            long parameters,
            long extra) {
        if (refusesLaunches) {
            return OUT_OF_RESOURCES;
        }
        Module module = find(function, Module.class);
        if (module.kernel.groupSize != blockX) {
            module.unload();
            module.read(blockX);
        }
        PtxModule kernel = module.kernel;
        boolean plain = gridY * gridZ * blockY * blockZ == 1 && sharedBytes == 0 && (parameters == 0) != (extra == 0);
        require(plain && gridX > 0 && blockX == kernel.groupSize, Fault.INVALID_VALUE, "a launch of the wrong shape");
        int count = kernel.parameters.size();
        long[] arguments = parameters == 0
                ? inOneBuffer(extra, count)
                : Arrays.stream(host(parameters, (long) count * Long.BYTES).toArray(JAVA_LONG))
                        .map(pointer -> host(pointer, Long.BYTES).get(JAVA_LONG.withByteAlignment(1), 0))
                        .toArray();
        find(stream, Stream.class).work.add(() -> new Grid(kernel, global, arguments).run(gridX));
        return 0;
    }

    /** The extras of a launch are a key and the buffer, then a key and a pointer to its size. */
    private static long[] inOneBuffer(long extra, int count) {
        long[] extras = host(extra, 4 * Long.BYTES).toArray(JAVA_LONG);
        long bytes = host(extras[3], Long.BYTES).get(JAVA_LONG, 0);
        require(bytes == (long) count * Long.BYTES, Fault.INVALID_VALUE, "the wrong number of arguments");
        return host(extras[1], bytes).toArray(JAVA_LONG.withByteAlignment(1));
    }

    private boolean isPinned(long address) {
        Map.Entry<Long, MemorySegment> block = pinned.floorEntry(address);
        return block != null && address < block.getKey() + block.getValue().byteSize();
    }

    /** A copy to no allocation is a bad argument, and does not lose the card. */
    private MemorySegment onCard(long address, long bytes) {
        try {
            return MemorySegment.ofBuffer(global.range(address, bytes));
        } catch (Fault e) {
            throw new Fault(Fault.INVALID_VALUE, e.getMessage());
        }
    }

    private long register(Object resource) {
        handles.put(nextHandle, resource);
        return nextHandle++;
    }

    private <T> T find(long handle, Class<T> kind) {
        require(kind.isInstance(handles.get(handle)), Fault.INVALID_HANDLE, "not a " + kind.getSimpleName());
        return kind.cast(handles.get(handle));
    }

    private static MemorySegment host(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    private static void putInt(long address, int value) {
        host(address, Integer.BYTES).set(JAVA_INT, 0, value);
    }

    private static void putLong(long address, long value) {
        host(address, Long.BYTES).set(JAVA_LONG, 0, value);
    }

    private static void require(boolean condition, int status, String complaint) {
        if (!condition) {
            throw new Fault(status, complaint);
        }
    }
}
