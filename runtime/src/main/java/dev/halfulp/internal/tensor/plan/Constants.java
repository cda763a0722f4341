package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Multiplier;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Engine;
import dev.halfulp.internal.tensor.memory.Ensemble;
import dev.halfulp.internal.tensor.memory.Pins;
import dev.halfulp.internal.tensor.memory.Storage;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** What a model keeps on the device: large weights, and from their first use on its other constants and its forests. */
public final class Constants implements AutoCloseable {
    /** Weights share buffers of up to this many bytes, since memory in large blocks takes far fewer page faults. */
    private static final long BUFFER_BYTES = 128 << 20;

    /** Each starts at a multiple of this many elements. */
    private static final int ALIGNMENT = 64;

    /** The constants that depend on the shapes of the inputs have no end. Beyond these, each run uploads its own. */
    private static final long MOST_PASSING_BYTES = 4 << 20;

    private static final int MOST_PASSING = 4096;

    private final Engine engine;
    private final List<Storage> buffers = new ArrayList<>();

    /** By array, which reshapes of one constant share. */
    private final IdentityHashMap<Object, Storage> lasting = new IdentityHashMap<>();

    /** By type and contents. */
    private final Map<List<Object>, Storage> passing = new HashMap<>();

    private long passingBytes;
    private final Map<Forest, Ensemble> forests = new HashMap<>();

    /** A tensor as the bytes that a device stores. */
    public interface Weights {
        DataType type();

        long[] shape();

        MemorySegment bytes();
    }

    public Constants(Engine engine) {
        this.engine = engine;
    }

    /** Uploads weights now, and gives a term for each. */
    public synchronized List<Term> upload(List<? extends Weights> tensors) {
        var terms = new ArrayList<Term>();
        while (terms.size() < tensors.size()) {
            List<? extends Weights> rest = tensors.subList(terms.size(), tensors.size());
            DataType type = rest.getFirst().type();
            long most = BUFFER_BYTES / type.storage().bytes();
            long length = padded(rest.getFirst());
            int count = 1;
            while (count < rest.size() && rest.get(count).type() == type && length + padded(rest.get(count)) <= most) {
                length += padded(rest.get(count++));
            }
            Storage buffer = Storage.empty(engine, type.storage(), length);
            buffers.add(buffer);
            long filled = 0;
            for (Weights tensor : rest.subList(0, count)) {
                Storage own = buffer.slice(filled, Shapes.size(tensor.shape()));
                own.write(tensor.bytes());
                terms.add(Term.resident(own, type, tensor.shape()));
                filled += padded(tensor);
            }
            buffer.freeze();
        }
        return terms;
    }

    private static long padded(Weights tensor) {
        return Math.ceilDiv(Shapes.size(tensor.shape()), ALIGNMENT) * ALIGNMENT;
    }

    /** Uploads one constant now. */
    public synchronized Term keep(HostTensor tensor) {
        return Term.resident(copyOf(tensor), tensor.type(), tensor.shape());
    }

    /** Codes a matrix now, as the right factor of products of integers whose left one has some type. Its values are not kept. */
    public synchronized Term code(HostTensor matrix, DataType left, Contraction.Order order) {
        Type type = matrix.type().storage();
        var store = new Kernel(Kernel.Kind.MAP, Routine.of(order.sumType(type), sum -> sum));
        int depth = (int) matrix.shape()[0];
        int columns = (int) matrix.shape()[1];
        return engine.batch(() -> {
            Multiplier multiplier = engine.backend().compile(new Contraction(left.storage(), type, order, store, 0));
            try (var pins = new Pins();
                    Storage values = Storage.copyOf(engine, type, matrix.segment())) {
                Storage codes = Storage.empty(engine, Type.I8, multiplier.codedBytes(depth, columns));
                buffers.add(codes);
                multiplier.code(new Factors.Factor(pins.of(values), 0, 1, columns, 0), depth, columns, pins.of(codes));
                return Term.coded(codes, order, matrix.type(), matrix.shape());
            } finally {
                multiplier.release();
            }
        });
    }

    /** A constant on the device, or null if it is not kept there. */
    synchronized Storage find(HostTensor tensor, boolean lasts) {
        Storage found = lasting.get(tensor.array());
        if (found != null) {
            return found;
        } else if (lasts) {
            lasting.put(tensor.array(), copyOf(tensor));
            return lasting.get(tensor.array());
        }
        MemorySegment bytes = tensor.stored().segment();
        if (bytes.byteSize() > MOST_PASSING_BYTES) {
            return null;
        }
        List<Object> key = List.of(tensor.type(), ByteBuffer.wrap(bytes.toArray(ValueLayout.JAVA_BYTE)));
        if (!passing.containsKey(key) && passing.size() < MOST_PASSING && passingBytes < MOST_PASSING_BYTES) {
            passing.put(key, copyOf(tensor));
            passingBytes += bytes.byteSize();
        }
        return passing.get(key);
    }

    private Storage copyOf(HostTensor tensor) {
        buffers.add(
                Storage.copyOf(engine, tensor.type().storage(), tensor.stored().segment()));
        return buffers.getLast().freeze();
    }

    synchronized Ensemble find(Forest forest) {
        return forests.computeIfAbsent(forest, _ -> Ensemble.upload(engine, forest));
    }

    @Override
    public synchronized void close() {
        engine.workspaces.clear();
        buffers.forEach(Storage::close);
        forests.values().forEach(Ensemble::close);
        buffers.clear();
        lasting.clear();
        passing.clear();
        forests.clear();
    }
}
