package dev.halfulp.internal.conformance;

import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.Map;

/**
 * Image classifiers of published architectures with seeded random weights, and with batch normalisation folded in, as exporters do.
 * They take square images of three channels as {@code x}. A divisor makes them narrower and shallower.
 */
public final class SampleImageModels {
    private static final int CLASSES = 1000;

    private final SampleModels sample = new SampleModels();
    private final ModelWriter writer = sample.writer;
    private final int divisor;

    /** Some images in the graph. */
    private record Images(String name, int channels) {}

    private SampleImageModels(int divisor) {
        this.divisor = divisor;
    }

    public static byte[] resNet50(int side, int divisor) {
        var model = new SampleImageModels(divisor);
        Images x = model.relu(model.convolve(model.input(side), 64 / divisor, 7, 2, 1));
        var pooling = Map.<String, Object>of(
                "kernel_shape", new long[] {3, 3}, "strides", new long[] {2, 2}, "pads", new long[] {1, 1, 1, 1});
        x = new Images(model.writer.node("MaxPool", pooling, x.name), x.channels);
        int[] blocks = {3, 4, 6, 3};
        for (int stage = 0; stage < blocks.length; stage++) {
            for (int block = 0; block < Math.ceilDiv(blocks[stage], divisor); block++) {
                x = model.bottleneck(x, (64 << stage) / divisor, stage > 0 && block == 0 ? 2 : 1);
            }
        }
        return model.classify(x);
    }

    private Images bottleneck(Images x, int width, int stride) {
        Images narrow = relu(convolve(relu(convolve(x, width, 1, 1, 1)), width, 3, stride, 1));
        Images shortcut = x.channels == 4 * width ? x : convolve(x, 4 * width, 1, stride, 1);
        return relu(add(convolve(narrow, 4 * width, 1, 1, 1), shortcut));
    }

    public static byte[] mobileNetV2(int side, int divisor) {
        var model = new SampleImageModels(divisor);
        Images x = model.relu6(model.convolve(model.input(side), 32 / divisor, 3, 2, 1));
        // Each stage has an expansion, channels, blocks and a stride.
        int[][] stages = {
            {1, 16, 1, 1}, {6, 24, 2, 2}, {6, 32, 3, 2}, {6, 64, 4, 2}, {6, 96, 3, 1}, {6, 160, 3, 2}, {6, 320, 1, 1}
        };
        for (int[] stage : stages) {
            for (int block = 0; block < Math.ceilDiv(stage[2], divisor); block++) {
                x = model.invertedResidual(x, stage[0], stage[1] / divisor, block == 0 ? stage[3] : 1);
            }
        }
        return model.classify(model.relu6(model.convolve(x, 1280 / divisor, 1, 1, 1)));
    }

    private Images invertedResidual(Images x, int expansion, int channels, int stride) {
        Images wide = expansion == 1 ? x : relu6(convolve(x, expansion * x.channels, 1, 1, 1));
        Images result = convolve(relu6(convolve(wide, wide.channels, 3, stride, wide.channels)), channels, 1, 1, 1);
        return stride == 1 && channels == x.channels ? add(result, x) : result;
    }

    /** ViT-B/16. */
    public static byte[] visionTransformer(int side, int divisor) {
        var model = new SampleImageModels(divisor);
        SampleModels sample = model.sample;
        ModelWriter writer = model.writer;
        int width = 768 / divisor;
        int tokens = (side / 16) * (side / 16) + 1;
        String grid = writer.node(
                "Reshape", model.convolve(model.input(side), width, 16, 16, 1).name, writer.integers(0, 0, -1));
        String patches = writer.node("Transpose", Map.of("perm", new long[] {0, 2, 1}), grid);
        // The class token is zero here, and so is only its position's embedding.
        String x = writer.node(
                "Add",
                writer.node("Pad", patches, writer.integers(0, 1, 0, 0, 0, 0)),
                sample.weights(1, tokens, width));
        for (int layer = 0; layer < Math.ceilDiv(12, divisor); layer++) {
            x = writer.node("Add", x, sample.attention(sample.normalized(x, width), null, 12, width));
            String hidden = writer.node("Gelu", sample.dense(sample.normalized(x, width), width, 4 * width));
            x = writer.node("Add", x, sample.dense(hidden, 4 * width, width));
        }
        String first = writer.node("Gather", Map.of("axis", 1), sample.normalized(x, width), writer.integers(0));
        return sample.finish(sample.dense(writer.node("Flatten", first), width, CLASSES / divisor));
    }

    private Images input(int side) {
        return new Images(writer.input("x", DataType.F32, -1, 3, side, side), 3);
    }

    /** A window of an odd side is padded, and one of an even side is not. */
    private Images convolve(Images x, int channels, int side, int stride, int groups) {
        long pad = side % 2 == 0 ? 0 : side / 2;
        int inputs = x.channels / groups;
        String filters = sample.weights((float) Math.sqrt(3.0 / (inputs * side * side)), channels, inputs, side, side);
        var attributes = Map.<String, Object>of(
                "strides", new long[] {stride, stride}, "pads", new long[] {pad, pad, pad, pad}, "group", groups);
        return new Images(writer.node("Conv", attributes, x.name, filters, sample.weights(0.1f, channels)), channels);
    }

    private Images relu(Images x) {
        return new Images(writer.node("Relu", x.name), x.channels);
    }

    private Images relu6(Images x) {
        return new Images(writer.node("Clip", x.name, sample.number(0), sample.number(6)), x.channels);
    }

    private Images add(Images a, Images b) {
        return new Images(writer.node("Add", a.name, b.name), a.channels);
    }

    private byte[] classify(Images x) {
        String features = writer.node("Flatten", writer.node("GlobalAveragePool", x.name));
        return sample.finish(sample.dense(features, x.channels, CLASSES / divisor));
    }
}
