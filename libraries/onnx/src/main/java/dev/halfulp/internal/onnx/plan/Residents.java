package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.engine.Engine;
import dev.halfulp.internal.engine.Ensemble;
import dev.halfulp.internal.engine.IndexList;
import dev.halfulp.internal.engine.Storage;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What is uploaded on first use and then stays on the device: constants, forests and tables of positions. */
public final class Residents implements AutoCloseable {
    private final Engine engine;

    /** By array, which views of one constant share. */
    private final IdentityHashMap<Object, Storage> constants = new IdentityHashMap<>();

    private final Map<Forest, Ensemble> forests = new HashMap<>();
    private final Map<Object, IndexList> tables = new HashMap<>();

    public Residents(Engine engine) {
        this.engine = engine;
    }

    /** The bytes that a device holds for a tensor. */
    static MemorySegment bytes(HostTensor tensor) {
        return (tensor.type() == DataType.BOOL ? tensor.cast(DataType.F32) : tensor).segment();
    }

    synchronized Storage constant(HostTensor tensor) {
        return constants.computeIfAbsent(
                tensor.array(),
                _ -> Storage.copyOf(engine, tensor.type().onDevice(), bytes(tensor))
                        .freeze());
    }

    synchronized Ensemble forest(Forest forest) {
        return forests.computeIfAbsent(forest, _ -> Ensemble.upload(engine, forest));
    }

    synchronized IndexList table(Object key, Supplier<long[]> positions) {
        return tables.computeIfAbsent(key, _ -> IndexList.upload(engine, positions.get()));
    }

    @Override
    public synchronized void close() {
        constants.values().forEach(Storage::close);
        forests.values().forEach(Ensemble::close);
        tables.values().forEach(table -> table.storage.close());
        constants.clear();
        forests.clear();
        tables.clear();
    }
}
