package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.spi.Tiling;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Engine;
import dev.halfulp.internal.tensor.memory.IndexList;
import dev.halfulp.internal.tensor.memory.Storage;
import java.util.List;
import java.util.function.Supplier;

/** Runs graphs on one device, and keeps the kernels and the plans of expressions that it has made. */
public final class Executor implements AutoCloseable {
    private static final int KEPT_PLANS = 256;

    public final Engine engine;

    final Tiling tiling;
    final Kernels kernels;

    /** Whether the device's work has ended when a launch returns. */
    final boolean isOnHost;

    private final BoundedCache<Call.Signature, Plan> plans = new BoundedCache<>(KEPT_PLANS);

    /** Takes the engine over. */
    public Executor(Engine engine) {
        this(engine, engine.backend().tiling(), new Kernels(engine.backend()));
    }

    private Executor(Engine engine, Tiling tiling, Kernels kernels) {
        this.engine = engine;
        this.tiling = tiling;
        this.kernels = kernels;
        isOnHost = !engine.backend().queuesWork();
    }

    /** One for the same device that cuts its work in another way, so that a check can meet tiles in a small case. It needs no closing. */
    public Executor withTiling(Tiling other) {
        return new Executor(engine, other, kernels);
    }

    /**
     * Stores values that broadcast to a shape, as one kernel and as if all reads came before all writes. The targets have the length of
     * that shape, and do not overlap each other.
     */
    public void assign(List<Storage> targets, List<Term> values, long[] shape) {
        run(new Call(values, shape, targets), null);
    }

    public void assign(Storage target, Term value) {
        assign(List.of(target), List.of(value), value.shape);
    }

    /** Reduces all the elements of one term, or of the products of two, and gives what {@link Executable#run} does; 0 if there are none. */
    public long reduce(Kernel.Kind kind, Term... terms) {
        return run(new Call(List.of(Reductions.ofAll(kind, terms)), Shapes.broadcast(terms), List.of()), null);
    }

    /** Stores or adds values at some indices, which are known to be within the target. */
    public void scatter(Kernel.Kind kind, Storage target, IndexList indices, Term values) {
        Term root = Reductions.scatter(kind, values, termOf(indices));
        run(new Call(List.of(root), root.shape, List.of(target)), indices::grouping);
    }

    public static Term termOf(IndexList indices) {
        return Term.stored(indices.storage, DataType.of(indices.storage.type), indices.storage.length());
    }

    /** Computes a term, and brings it to the host. */
    public HostTensor compute(Term value) {
        HostTensor result = HostTensor.blank(value.type, value.shape);
        try (Storage target = Storage.empty(engine, value.type.storage(), value.length)) {
            engine.runBatch(() -> {
                assign(target, value);
                target.read(result.segment());
            });
        }
        return result;
    }

    private long run(Call call, Supplier<int[]> grouping) {
        long length = Shapes.size(call.shape);
        if (length == 0) {
            for (Storage buffer : call.buffers) {
                buffer.requireOpen();
            }
            return 0;
        }
        Plan plan = plans.get(call.signature(), _ -> new Plan(this, Planner.forCall(this, call, false), true));
        return plan.run(call.buffers, call.numbers, call.isFlat ? length : 0, grouping);
    }

    @Override
    public void close() {
        engine.close();
        plans.clear();
        kernels.clear();
    }
}
