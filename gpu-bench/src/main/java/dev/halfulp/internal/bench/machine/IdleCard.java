package dev.halfulp.internal.bench.machine;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Stands in for NVIDIA's driver with a large sm_90 card that runs nothing, and counts what it is asked to do. One thread uses it. */
@SuppressWarnings("restricted")
final class IdleCard implements SymbolLookup, AutoCloseable {
    /** Every function that matters here has its arguments among the first five, which are all integers or pointers. */
    private static final FunctionDescriptor FUNCTION =
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    private static final int MAJOR_CAPABILITY = 75;

    /** A kernel that was launched or put in a graph, and the bytes that had been uploaded by then. */
    record Launch(String ptx, int blocks, long uploaded) {
        boolean isOf(String kernel) {
            return ptx.contains(".entry " + kernel + "(");
        }
    }

    final List<Launch> launches = new ArrayList<>();
    long calls;
    long uploaded;
    long bytesHeld;
    long mostBytesHeld;

    private final Arena arena = Arena.ofConfined();

    /** The text of each module, which is also its one function, and the size of each allocation, by their handles less one. */
    private final List<Object> resources = new ArrayList<>();

    @Override
    public Optional<MemorySegment> find(String name) {
        try {
            MethodHandle call = MethodHandles.lookup()
                    .bind(this, "call", FUNCTION.toMethodType().insertParameterTypes(0, String.class))
                    .bindTo(name);
            return Optional.of(Linker.nativeLinker().upcallStub(call, FUNCTION, arena));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    int call(String name, long first, long second, long third, long fourth, long fifth) {
        calls++;
        switch (name) {
            case "cuDriverGetVersion" -> at(first).set(JAVA_INT, 0, 13_000);
            case "cuDeviceGetAttribute" -> at(first).set(JAVA_INT, 0, (int) second == MAJOR_CAPABILITY ? 9 : 0);
            case "cuDeviceTotalMem_v2" -> at(first).set(JAVA_LONG, 0, 80L << 30);
            case "cuMemAllocHost_v2" -> at(first).set(ADDRESS, 0, arena.allocate(second));
            case "cuMemAlloc_v2" -> {
                bytesHeld += second;
                mostBytesHeld = Math.max(mostBytesHeld, bytesHeld);
                register(first, second);
            }
            case "cuMemFree_v2" -> bytesHeld -= (Long) resources.get((int) first - 1);
            case "cuMemcpyHtoDAsync_v2" -> uploaded += third;
            case "cuModuleLoadDataEx" -> register(first, at(second).getString(0));
            case "cuModuleGetFunction" -> at(first).set(JAVA_LONG, 0, second);
            case "cuLaunchKernel" -> launched(first, (int) second);
            case "cuGraphAddKernelNode" ->
                launched(at(fifth).get(JAVA_LONG, 0), at(fifth).get(JAVA_INT, Long.BYTES));
            default -> {}
        }
        return 0;
    }

    private void register(long result, Object resource) {
        resources.add(resource);
        at(result).set(JAVA_LONG, 0, resources.size());
    }

    private void launched(long function, int blocks) {
        launches.add(new Launch((String) resources.get((int) function - 1), blocks, uploaded));
    }

    private static MemorySegment at(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE);
    }

    @Override
    public void close() {
        arena.close();
    }
}
