package dev.halfulp.internal.ptx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halfulp.DeviceException;
import dev.halfulp.DeviceLostException;
import dev.halfulp.DeviceMemoryException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;

/** Calls into the CUDA driver, and turns its errors into exceptions. */
@SuppressWarnings("restricted")
final class Cuda {
    private static final Executor PLATFORM_THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("halfulp-cuda").factory());

    private static final ScopedValue<Scope> SCOPE = ScopedValue.newInstance();

    /** Work of one thread, during which a context stays current from its first call on. */
    private static final class Scope {
        final Cuda owner;
        boolean pushed;

        Scope(Cuda owner) {
            this.owner = owner;
        }
    }

    private final Map<CudaFunction, MethodHandle> handles;
    private final SymbolLookup library;

    /** What is current during each call, or null. */
    private final MemorySegment context;

    /** Where the driver says which context it has popped. Nothing reads it. */
    private final MemorySegment popped = Arena.ofAuto().allocate(ADDRESS);

    Cuda(SymbolLookup library) {
        this(library, new ConcurrentHashMap<>(), null);
        call(CudaFunction.INIT, 0);
    }

    private Cuda(SymbolLookup library, Map<CudaFunction, MethodHandle> handles, MemorySegment context) {
        this.library = library;
        this.handles = handles;
        this.context = context;
    }

    /**
     * A binding that makes a context current during each call, and then restores the previous one for other libraries.
     */
    Cuda within(MemorySegment other) {
        return new Cuda(library, handles, other);
    }

    /** Does some work whose calls share one push of the context, and one pop. */
    <T> T inOneScope(Supplier<T> work) {
        var scope = new Scope(this);
        try {
            return ScopedValue.where(SCOPE, scope).call(work::get);
        } finally {
            if (scope.pushed) {
                invoke(CudaFunction.CTX_POP, popped);
            }
        }
    }

    boolean has(CudaFunction function) {
        return library.find(function.symbol).isPresent();
    }

    /** The driver that is installed on this machine. */
    static SymbolLookup installedLibrary() {
        String name = System.getProperty("os.name").startsWith("Windows") ? "nvcuda.dll" : "libcuda.so.1";
        try {
            return SymbolLookup.libraryLookup(name, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new DeviceException("no NVIDIA driver (" + name + ") was found", e);
        }
    }

    void call(CudaFunction function, Object... arguments) {
        check(function, attempt(function, arguments), "");
    }

    /** Calls a function whose first parameter receives a pointer or a 64-bit integer, and gives that. */
    long obtain(CudaFunction function, Object... others) {
        return receive(JAVA_LONG.byteSize(), result -> result.get(JAVA_LONG, 0), function, others);
    }

    MemorySegment obtainHandle(CudaFunction function, Object... others) {
        return MemorySegment.ofAddress(obtain(function, others));
    }

    int obtainInt(CudaFunction function, Object... others) {
        return receive(JAVA_INT.byteSize(), result -> result.get(JAVA_INT, 0), function, others);
    }

    /** Calls a function whose first parameter points to room for its result, and reads that. */
    <T> T receive(long bytes, Function<MemorySegment, T> reader, CudaFunction function, Object... others) {
        try (Arena arena = Arena.ofConfined()) {
            var arguments = new Object[others.length + 1];
            MemorySegment result = arena.allocate(bytes, Long.BYTES);
            arguments[0] = result;
            System.arraycopy(others, 0, arguments, 1, others.length);
            call(function, arguments);
            return reader.apply(result);
        }
    }

    /** Calls a function and gives its status. Releases go this way: nothing can be done if one fails. */
    int attempt(CudaFunction function, Object... arguments) {
        if (context == null) {
            return invoke(function, arguments);
        } else if (Thread.currentThread().isVirtual()) {
            // The driver keeps the context for each native thread, and a virtual one may change that at any moment.
            Object[] shared = Arrays.stream(arguments)
                    .map(each ->
                            each instanceof MemorySegment pointer ? MemorySegment.ofAddress(pointer.address()) : each)
                    .toArray();
            return CompletableFuture.supplyAsync(() -> attempt(function, shared), PLATFORM_THREADS)
                    .join();
        }
        Scope scope = SCOPE.isBound() && equals(SCOPE.get().owner) ? SCOPE.get() : null;
        if (scope == null) {
            return inOneScope(() -> attempt(function, arguments));
        } else if (!scope.pushed) {
            int status = invoke(CudaFunction.CTX_PUSH, context);
            if (status != 0) {
                return status;
            }
            scope.pushed = true;
        }
        return invoke(function, arguments);
    }

    private int invoke(CudaFunction function, Object... arguments) {
        MethodHandle handle = handles.computeIfAbsent(function, this::link);
        try {
            return (int) handle.invokeExact(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    void check(CudaFunction function, int status, String detail) {
        if (status == 0) {
            return;
        }
        String message =
                function.symbol + " failed with " + errorName(status) + (detail.isEmpty() ? "" : ": " + detail);
        if (status == CudaConstant.CUDA_ERROR_OUT_OF_MEMORY.value) {
            throw new DeviceMemoryException(message);
        }
        throw CudaConstant.isFatal(status)
                ? new DeviceLostException("the device is lost: " + message)
                : new DeviceException(message);
    }

    private MethodHandle link(CudaFunction function) {
        MemorySegment address = library.find(function.symbol)
                .orElseThrow(() -> new DeviceException("the NVIDIA driver is too old: it has no " + function.symbol));
        return Linker.nativeLinker()
                .downcallHandle(address, function.descriptor())
                .asSpreader(Object[].class, function.parameters.length());
    }

    private String errorName(int status) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(ADDRESS);
            return invoke(CudaFunction.GET_ERROR_NAME, status, name) == 0
                    ? name.get(ADDRESS, 0).reinterpret(Integer.MAX_VALUE).getString(0)
                    : "error " + status;
        }
    }
}
