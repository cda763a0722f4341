package dev.halfulp.internal.onnx.table;

import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** A number that stands for a missing value, such as -999. It is compared in the type of each f32 or f64 input. */
public record Sentinel(double value) implements Serializable {
    /** No sentinel: only NaN is missing. */
    public static final Sentinel NONE = new Sentinel(Double.NaN);

    /** The inputs, with NaN in place of this number. */
    public Map<String, Tensor> replaceIn(Map<String, Tensor> inputs) {
        if (Double.isNaN(value)) {
            return inputs;
        }
        var replaced = new HashMap<>(inputs);
        replaced.replaceAll((_, tensor) -> replaceIn(tensor));
        return replaced;
    }

    private Tensor replaceIn(Tensor tensor) {
        if (tensor.type() == ElementType.F32) {
            float[] numbers = tensor.toFloatArray().clone();
            for (int k = 0; k < numbers.length; k++) {
                numbers[k] = numbers[k] == (float) value ? Float.NaN : numbers[k];
            }
            return Tensor.of(numbers, tensor.shape());
        } else if (tensor.type() == ElementType.F64) {
            double[] numbers = tensor.toDoubleArray().clone();
            for (int k = 0; k < numbers.length; k++) {
                numbers[k] = numbers[k] == value ? Double.NaN : numbers[k];
            }
            return Tensor.of(numbers, tensor.shape());
        }
        return tensor;
    }
}
