package dev.halfulp.internal.onnx;

import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.SizeException;
import java.util.List;

/** Recognises a sequence of tokens that is longer than a model's table of positions. ONNX has no way to declare that limit. */
final class PositionLimit {
    /** RoBERTa's positions start at 2. */
    private static final int UNUSED_POSITIONS = 2;

    private PositionLimit() {}

    /**
     * A failure whose message says that the text is too long, if that is its cause, and otherwise the failure
     * unchanged.
     */
    static IllegalArgumentException explain(
            IllegalArgumentException failure, List<Port> inputs, List<HostTensor> tensors) {
        if (!((failure instanceof SizeException ? failure : failure.getCause()) instanceof SizeException size)) {
            return failure;
        }
        String tooLong = null;
        for (int slot = 0; slot < inputs.size(); slot++) {
            Port input = inputs.get(slot);
            long[] shape = tensors.get(slot).shape();
            if (input.type().isInteger()
                    && shape.length == 2
                    && (input.shape() == null || input.shape().getLast() < 0)) {
                // If one input fits the table, the fault is more likely that the inputs differ in length.
                if (shape[1] <= size.size - (failure instanceof SizeException ? UNUSED_POSITIONS : 0)) {
                    return failure;
                }
                tooLong = tooLong != null ? tooLong : "the input '" + input.name() + "' has " + shape[1] + " tokens";
            }
        }
        return tooLong == null
                ? failure
                : new IllegalArgumentException(
                        tooLong + ", which is too long for a model with a table of " + size.size + " positions",
                        failure);
    }
}
