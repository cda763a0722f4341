package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Multiplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** An open device: its back end, its allocations and the kernels that it has compiled. */
public final class Engine implements AutoCloseable {
    private static final int CACHED_KERNELS = 256;

    final Allocator allocator;
    private final Backend backend;
    private final BoundedCache<KernelKey, Executable> kernels = new BoundedCache<>(CACHED_KERNELS, Executable::release);
    private final BoundedCache<ProductKey, Multiplier> products =
            new BoundedCache<>(CACHED_KERNELS, Multiplier::release);
    private final Function<KernelKey, Executable> compiler;

    private record ProductKey(Type operands, Contraction.Order order, KernelKey epilogue, int input) {}

    /** Takes the back end over, and closes it after the last of its allocations. */
    public Engine(Backend backend, long memoryLimit) {
        this.backend = backend;
        this.allocator = new Allocator(backend, memoryLimit);
        this.compiler = key -> key.keepsRows() ? backend.compile(key.toRowKernel()) : backend.compile(key.toKernel());
    }

    public Backend backend() {
        return backend;
    }

    public long bytesInUse() {
        return allocator.bytesInUse();
    }

    /** Does some work as a {@link Backend#batch}. The back end stays open until that has ended. */
    public <T> T batch(Supplier<T> work) {
        allocator.acquire();
        try {
            return backend.batch(work);
        } finally {
            allocator.release();
        }
    }

    public void runBatch(Runnable work) {
        batch(() -> {
            work.run();
            return null;
        });
    }

    Executable executable(KernelKey key) {
        return kernels.get(key, compiler);
    }

    Multiplier multiplier(Product product, KernelKey epilogue, int input) {
        return products.get(
                new ProductKey(product.left.source().type, product.order, epilogue, input),
                key -> backend.compile(new Contraction(key.operands(), key.order(), epilogue.toKernel(), input)));
    }

    @Override
    public void close() {
        allocator.close();
        kernels.clear();
        products.clear();
    }
}
