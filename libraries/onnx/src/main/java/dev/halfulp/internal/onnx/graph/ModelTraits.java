package dev.halfulp.internal.onnx.graph;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a model's graph says of the table that it was trained on, and of the results that its user is after.
 *
 * @param categories for each input of strings, the strings that each of its columns is compared with. An input of no stated width
 *     has one set for all
 * @param classLabels in the order of the columns of the scores; empty if the graph does not tell
 * @param labelsArePositions whether the label is the position of the best score
 * @param predictions the outputs that are neither constants nor inputs that are passed through
 * @param forestInputs the file of a model that has the same inputs, and gives what reaches each forest that has lost its routing of
 *     missing values; empty if there is no such forest
 * @param weightFiles the other files that it has read weights from
 */
public record ModelTraits(
        Map<String, List<Set<String>>> categories,
        Optional<HostTensor> classLabels,
        boolean labelsArePositions,
        List<String> predictions,
        Optional<byte[]> forestInputs,
        Format format,
        List<Path> weightFiles) {
    /** Whose file the model is. */
    public enum Format {
        ONNX,
        XGBOOST,
        LIGHTGBM
    }

    /** Whether it has margins besides its predictions. */
    public boolean isBooster() {
        return format != Format.ONNX;
    }

    static ModelTraits of(
            ModelProto model,
            List<Port> inputs,
            List<Port> outputs,
            List<Node> nodes,
            Map<String, HostTensor> weights,
            List<Path> weightFiles) {
        var sources = new HashMap<String, Node>();
        nodes.forEach(node -> node.outputs.forEach(name -> sources.put(name, node)));
        var results = new OutputTrace(outputs, sources, weights);
        return new ModelTraits(
                CategoryTrace.of(inputs, nodes, weights),
                results.classLabels(),
                results.labelsArePositions(),
                results.predictions(model.getProducerName(), inputs, nodes),
                UnroutedForests.inputsOf(model, nodes),
                Format.ONNX,
                weightFiles);
    }
}
