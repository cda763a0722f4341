package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.memory.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** A graph as a list of launches, with the buffers and the tensors on the host that those name. */
final class Launches {
    final List<Launch> list = new ArrayList<>();

    /** By slot. The first are null, since each run gives its own. */
    final List<Storage> buffers = new ArrayList<>();

    final int givenBuffers;

    /** For each slot on the host, what a run starts with there. */
    private final List<Function<List<HostTensor>, HostTensor>> starts = new ArrayList<>();

    private final List<Block> outputs = new ArrayList<>();
    private final List<long[]> shapes = new ArrayList<>();

    Launches(int givenBuffers) {
        this.givenBuffers = givenBuffers;
        buffers.addAll(Collections.nCopies(givenBuffers, null));
    }

    Block addBuffer(Storage storage) {
        buffers.add(storage);
        return new Block(Block.Home.BUFFER, buffers.size() - 1, storage.type, storage.length());
    }

    /** Takes what makes the tensor from a run's inputs, or null if a launch does. */
    Block addTensor(DataType type, long length, Function<List<HostTensor>, HostTensor> start) {
        starts.add(start);
        return new Block(Block.Home.HOST, starts.size() - 1, type == DataType.STRING ? null : type.storage(), length);
    }

    void addOutput(Block tensor, long[] shape) {
        outputs.add(tensor);
        shapes.add(shape);
    }

    HostTensor[] tensors(List<HostTensor> inputs) {
        var tensors = new HostTensor[starts.size()];
        for (int slot = 0; slot < tensors.length; slot++) {
            tensors[slot] = starts.get(slot) == null ? null : starts.get(slot).apply(inputs);
        }
        return tensors;
    }

    List<HostTensor> outputs(HostTensor[] tensors) {
        var results = new ArrayList<HostTensor>();
        for (int k = 0; k < outputs.size(); k++) {
            results.add(tensors[outputs.get(k).slot].reshape(shapes.get(k)));
        }
        return results;
    }
}
