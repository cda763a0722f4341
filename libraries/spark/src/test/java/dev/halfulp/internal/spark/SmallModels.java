package dev.halfulp.internal.spark;

import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** Writes models for the tests, and gives their paths. */
public final class SmallModels {
    private SmallModels() {}

    /** Its output, node0, is its input, x. */
    public static String identity(Path folder, DataType type, long... shape) throws IOException {
        var writer = new ModelWriter();
        writer.output(writer.node("Identity", writer.input("x", type, shape)), type);
        return save(folder, writer);
    }

    /** Its output, node3, is the probabilities of three classes. */
    public static String network(Path folder, int features) throws IOException {
        var writer = new ModelWriter();
        String hidden = writer.node(
                "MatMul",
                writer.input("x", DataType.F32, -1, features),
                writer.weights(gaussian(features * 8), features, 8));
        String margins = writer.node("MatMul", writer.node("Tanh", hidden), writer.weights(gaussian(24), 8, 3));
        writer.output(writer.node("Softmax", margins), DataType.F32);
        return save(folder, writer);
    }

    public static String save(Path folder, ModelWriter writer) throws IOException {
        return Files.write(Files.createTempFile(folder, "a model", ".onnx"), writer.toBytes())
                .toString();
    }

    public static float[] gaussian(int length) {
        var random = new Random(length);
        var values = new float[length];
        for (int k = 0; k < length; k++) {
            values[k] = (float) random.nextGaussian();
        }
        return values;
    }
}
