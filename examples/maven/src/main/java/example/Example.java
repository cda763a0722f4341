package example;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Scores a model, searches an index and computes an expression. */
final class Example {
    private Example() {}

    static void main() throws IOException {
        try (Device device = Device.open("auto");
                Model model = Model.load(device, Path.of("../ripeness.onnx"));
                VectorIndex index = VectorIndex.create(device, 2, DType.F32, Metric.DOT);
                Buffer p = device.upload(new float[] {0.5f, 0.25f, 0.25f})) {
            Map<String, Tensor> outputs = model.run(Map.of(
                    "fruit", Tensor.of(new String[] {"pear"}, 1, 1),
                    "sugar", Tensor.of(new float[] {15.9f}, 1, 1),
                    "firmness", Tensor.of(new float[] {4.6f}, 1, 1)));
            IO.println(outputs.get("output_probability").toFloatArray()[1]); // 0.98473495

            index.add(new float[] {1, 0, 0, 1, 2, 2});
            IO.println(index.search(new float[] {1, 3}, 1).id(0, 0)); // 2

            IO.println(-p.mul(p.log()).sum()); // 1.0397207736968994
        }
    }
}
