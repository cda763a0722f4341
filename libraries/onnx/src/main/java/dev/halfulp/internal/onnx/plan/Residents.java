package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.engine.Engine;
import dev.halfulp.internal.engine.Ensemble;
import dev.halfulp.internal.engine.IndexList;
import dev.halfulp.internal.engine.Storage;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.RawTensor;
import dev.halfulp.internal.onnx.tensor.Shapes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What stays on the device: large weights, and from their first use on other constants, forests and tables of positions. */
public final class Residents implements AutoCloseable {
    /** Weights share blocks of up to this many bytes, since memory in large blocks takes far fewer page faults. */
    private static final long BLOCK_BYTES = 128 << 20;

    /** Each starts at a multiple of this many elements. */
    private static final int ALIGNMENT = 64;

    private final Engine engine;
    private final List<Storage> blocks = new ArrayList<>();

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

    /** Uploads weights now, and gives a term for each. */
    public synchronized List<Term> upload(List<RawTensor> tensors) {
        var terms = new ArrayList<Term>();
        while (terms.size() < tensors.size()) {
            List<RawTensor> rest = tensors.subList(terms.size(), tensors.size());
            DataType type = rest.getFirst().type;
            long most = BLOCK_BYTES / type.onDevice().bytes();
            long length = padded(rest.getFirst());
            int count = 1;
            while (count < rest.size() && rest.get(count).type == type && length + padded(rest.get(count)) <= most) {
                length += padded(rest.get(count++));
            }
            Storage block = Storage.empty(engine, type.onDevice(), length);
            blocks.add(block);
            long filled = 0;
            for (RawTensor tensor : rest.subList(0, count)) {
                Storage own = block.slice(filled, Shapes.length(tensor.shape));
                own.write(tensor.bytes);
                terms.add(Term.of(type, tensor.shape, new Definition.Resident(own), List.of()));
                filled += padded(tensor);
            }
            block.freeze();
        }
        return terms;
    }

    private static long padded(RawTensor tensor) {
        return (long) Math.ceilDiv(Shapes.length(tensor.shape), ALIGNMENT) * ALIGNMENT;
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
        blocks.forEach(Storage::close);
        blocks.clear();
        constants.values().forEach(Storage::close);
        forests.values().forEach(Ensemble::close);
        tables.values().forEach(table -> table.storage.close());
        constants.clear();
        forests.clear();
        tables.clear();
    }
}
