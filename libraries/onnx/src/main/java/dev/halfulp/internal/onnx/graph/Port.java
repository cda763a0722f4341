package dev.halfulp.internal.onnx.graph;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.List;

/**
 * An input or output as the file declares it.
 *
 * @param shape -1 for a size that is free, or null if the rank is
 */
public record Port(String name, DataType type, List<Long> shape) {
    /** Checks a tensor that is given for this input. */
    public void require(HostTensor tensor) {
        require(tensor, 0);
    }

    /** Checks a tensor that has any number of rows for this input. */
    public void requireRows(HostTensor tensor) {
        require(tensor, 1);
    }

    private void require(HostTensor tensor, int firstAxis) {
        long[] given = tensor.shape();
        boolean fits = tensor.type() == type && (shape == null || shape.size() == given.length);
        for (int axis = firstAxis; fits && shape != null && axis < given.length; axis++) {
            fits = shape.get(axis) < 0 || shape.get(axis) == given[axis];
        }
        if (!fits) {
            String sizes = shape == null ? "" : shape.toString().replace("-1", "any");
            throw new IllegalArgumentException("the input '" + name + "' must be " + type + sizes + ", not " + tensor);
        }
    }
}
