package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.engine.Engine;
import dev.halfulp.internal.engine.Storage;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.spi.BoundedCache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The buffers and plans that one run at a time may use. All of its plans share the buffers, which only grow. */
public final class Workspace implements AutoCloseable {
    private static final int KEPT_PLANS = 64;

    final Engine engine;
    final Residents weights;

    private final Map<Plan.Slot, Storage> buffers = new HashMap<>();
    private final BoundedCache<Object, Prepared> plans =
            new BoundedCache<>(KEPT_PLANS, prepared -> prepared.residents.close());

    /** The terms of the outputs. They are reusable if other inputs of the same shapes have the same ones. */
    public record Traced(List<Term> outputs, boolean reusable) {}

    private record Prepared(Plan plan, Residents residents, boolean reusable) {}

    public Workspace(Engine engine, Residents weights) {
        this.engine = engine;
        this.weights = weights;
    }

    /** Runs the plan that is kept under a key, after tracing it if there is none. */
    public List<HostTensor> run(Object key, Supplier<Traced> tracer, Map<String, HostTensor> inputs) {
        Prepared prepared = plans.get(key, _ -> prepare(tracer.get()));
        try {
            return run(prepared, inputs);
        } finally {
            if (!prepared.reusable) {
                plans.dropIf(key::equals);
            }
        }
    }

    /** Computes one term now. */
    public HostTensor evaluate(Term term, Map<String, HostTensor> inputs) {
        return term.constant()
                .orElseGet(() -> run(term, () -> new Traced(List.of(term), false), inputs)
                        .getFirst());
    }

    private Prepared prepare(Traced traced) {
        return new Prepared(
                new Plan(traced.outputs, engine.backend().longestRowOnChip() > 0),
                new Residents(engine),
                traced.reusable);
    }

    private List<HostTensor> run(Prepared prepared, Map<String, HostTensor> inputs) {
        prepared.plan.lengths.forEach((slot, length) -> {
            Storage old = buffers.get(slot);
            if (old != null && old.length() < length) {
                buffers.remove(slot).close();
            }
            buffers.computeIfAbsent(slot, _ -> Storage.empty(engine, slot.type(), length));
        });
        return engine.batch(() -> new Run(this, prepared.plan, prepared.residents, inputs).results());
    }

    Storage buffer(Plan.Slot slot) {
        return buffers.get(slot);
    }

    @Override
    public void close() {
        plans.clear();
        buffers.values().forEach(Storage::close);
        buffers.clear();
    }
}
