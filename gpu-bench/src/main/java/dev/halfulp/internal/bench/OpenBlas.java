package dev.halfulp.internal.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.DType;
import dev.halfulp.internal.toolchain.Tool;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Optional;

/**
 * OpenBLAS, the peer of products on the CPU. It picks the best kernels for the processor unless the environment has
 * {@code OPENBLAS_CORETYPE} or {@code OPENBLAS_L2_SIZE}. Those can halve its speed, so unset both for a fair race.
 */
@SuppressWarnings("restricted")
public final class OpenBlas {
    /** The constants of CBLAS. */
    private static final int ROW_MAJOR = 101;

    private static final int AS_IT_IS = 111;
    private static final int TRANSPOSED = 112;

    private final SymbolLookup library;

    /** As last set, or 0. */
    private int threads;

    private OpenBlas(SymbolLookup library) {
        this.library = library;
    }

    /** The library, if it is installed. */
    public static Optional<OpenBlas> find() {
        return Tool.OPENBLAS.find().map(path -> new OpenBlas(SymbolLookup.libraryLookup(path, Arena.global())));
    }

    /** Its version, and the kernels that it has picked. */
    public String description() {
        return text("openblas_get_config").replaceFirst("^(\\S+ \\S+).*", "$1") + " with its "
                + text("openblas_get_corename") + " kernels"
                + (System.getenv("OPENBLAS_CORETYPE") == null ? "" : ", which OPENBLAS_CORETYPE has forced on it");
    }

    /** Sets the threads of every later product in this process. */
    public void useThreads(int count) {
        if (count != threads) {
            bound("openblas_set_num_threads", count).run();
            threads = count;
        }
    }

    /**
     * The product {@code c = a b} of {@code rows x depth} by {@code depth x columns} in f32 or f64, ready to run. The matrices lie row
     * after row in native memory. One row goes to gemv, which is the faster routine for it.
     *
     * @param transposed whether {@code b} lies column after column instead
     */
    public Runnable product(
            DType type,
            int rows,
            int depth,
            int columns,
            MemorySegment a,
            MemorySegment b,
            boolean transposed,
            MemorySegment c) {
        if (type == DType.F16) {
            throw new IllegalArgumentException("OpenBLAS does not multiply f16 matrices");
        }
        boolean wide = type == DType.F64;
        String prefix = wide ? "cblas_d" : "cblas_s";
        Object one = wide ? (Object) 1.0 : (Object) 1f;
        Object zero = wide ? (Object) 0.0 : (Object) 0f;
        int stride = transposed ? depth : columns;
        if (rows == 1) {
            int lines = transposed ? columns : depth;
            int how = transposed ? AS_IT_IS : TRANSPOSED;
            return bound(prefix + "gemv", ROW_MAJOR, how, lines, stride, one, b, stride, a, 1, zero, c, 1);
        }
        int how = transposed ? TRANSPOSED : AS_IT_IS;
        return bound(
                prefix + "gemm",
                ROW_MAJOR,
                AS_IT_IS,
                how,
                rows,
                columns,
                depth,
                one,
                a,
                depth,
                b,
                stride,
                zero,
                c,
                columns);
    }

    /** A call of a function whose result is not wanted. The classes of the arguments give its signature. */
    private Runnable bound(String name, Object... arguments) {
        MemoryLayout[] layouts = Arrays.stream(arguments)
                .map(argument -> switch (argument) {
                    case Integer _ -> JAVA_INT;
                    case Float _ -> JAVA_FLOAT;
                    case Double _ -> JAVA_DOUBLE;
                    default -> ADDRESS;
                })
                .toArray(MemoryLayout[]::new);
        MethodHandle call = MethodHandles.insertArguments(link(name, FunctionDescriptor.ofVoid(layouts)), 0, arguments);
        return () -> {
            try {
                call.invokeExact();
            } catch (Throwable e) {
                throw new IllegalStateException("cannot call " + name, e);
            }
        };
    }

    private String text(String name) {
        try {
            var text =
                    (MemorySegment) link(name, FunctionDescriptor.of(ADDRESS)).invokeExact();
            return text.reinterpret(Integer.MAX_VALUE).getString(0);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + name, e);
        }
    }

    private MethodHandle link(String name, FunctionDescriptor signature) {
        return Linker.nativeLinker().downcallHandle(library.findOrThrow(name), signature);
    }
}
