package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Makes one of a run's tensors on the host from others. */
record HostWork(Function<List<HostTensor>, HostTensor> function, List<Block> operands, Block result)
        implements Work, Command {
    @Override
    public Command bind(Launch launch, Place[] places, Kernels kernels) {
        return this;
    }

    @Override
    public void run(Frame frame) {
        if (result.stage > 0) {
            frame.awaitDownloads();
        }
        var values = new ArrayList<HostTensor>();
        for (Block operand : operands) {
            values.add(frame.tensors[operand.slot]);
        }
        frame.tensors[result.slot] = function.apply(values);
    }
}
