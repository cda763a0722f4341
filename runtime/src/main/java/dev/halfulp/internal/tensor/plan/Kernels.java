package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.RowKernel;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Multiplier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The kernels that a device has compiled. */
final class Kernels {
    private static final int KEPT = 256;

    private final Backend backend;
    private final BoundedCache<Object, Compiled> cache = new BoundedCache<>(KEPT, Compiled::release);

    /**
     * All that a kernel's code depends on.
     *
     * @param rows null unless it keeps rows on chip; then whether it stores one value for each
     * @param product null unless it is an epilogue
     */
    record Key(
            Formula formula,
            Kernel.Kind kind,
            Kernel.Span span,
            List<Access> access,
            Access written,
            int rank,
            Boolean rows,
            Product product) {}

    /** The product of an epilogue, and which input is given its sums. Whether its right factor is coded changes no code. */
    record Product(Type left, Type right, Contraction.Order order, int input, boolean isCoded) {}

    /** One of the two is null. Code that has been released still runs, but slowly. */
    static final class Compiled {
        final Executable executable;
        final Multiplier multiplier;
        volatile boolean isReleased;

        private Compiled(Executable executable, Multiplier multiplier) {
            this.executable = executable;
            this.multiplier = multiplier;
        }

        private void release() {
            isReleased = true;
            if (executable != null) {
                executable.release();
            } else {
                multiplier.release();
            }
        }
    }

    Kernels(Backend backend) {
        this.backend = backend;
    }

    Compiled get(Key key) {
        // A record's own equals and hashCode are linked at their first call, which a short job would notice.
        Product product = key.product;
        List<Object> parts = Arrays.asList(
                key.formula,
                key.kind,
                key.span,
                key.access,
                key.written,
                key.rank,
                key.rows,
                product == null ? null : List.of(product.left, product.right, product.order, product.input));
        return cache.get(parts, _ -> compile(key));
    }

    private Compiled compile(Key key) {
        var stages = new ArrayList<List<Node>>();
        Product product = key.product;
        Routine routine = key.formula.routine(key.kind, product == null ? -1 : product.input, stages);
        var kernel = new Kernel(key.kind, key.span, routine, key.access, key.written, key.rank);
        if (product != null) {
            return new Compiled(
                    null,
                    backend.compile(
                            new Contraction(product.left, product.right, product.order, kernel, product.input)));
        }
        return new Compiled(
                key.rows == null ? backend.compile(kernel) : backend.compile(new RowKernel(kernel, stages, key.rows)),
                null);
    }

    void clear() {
        cache.clear();
    }
}
