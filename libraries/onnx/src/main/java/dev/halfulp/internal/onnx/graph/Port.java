package dev.halfulp.internal.onnx.graph;

import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import java.util.List;

/**
 * An input or output as the file declares it.
 *
 * @param shape -1 for a size that is free, or null if the rank is
 */
public record Port(String name, DataType type, List<Long> shape) {
    /** Checks a tensor that is given for this input. */
    public void require(HostTensor tensor) {
        long[] given = tensor.shape();
        boolean fits = tensor.type() == type && (shape == null || shape.size() == given.length);
        for (int axis = 0; fits && shape != null && axis < given.length; axis++) {
            fits = shape.get(axis) < 0 || shape.get(axis) == given[axis];
        }
        if (!fits) {
            String sizes = shape == null ? "" : shape.toString().replace("-1", "any");
            throw new IllegalArgumentException("the input '" + name + "' must be " + type + sizes + ", not " + tensor);
        }
    }
}
