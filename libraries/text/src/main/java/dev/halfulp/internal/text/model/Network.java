package dev.halfulp.internal.text.model;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.onnx.CompiledModel;
import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A graph on a device, which gives each sample the row that it would get alone. */
final class Network implements AutoCloseable {
    private final Feed feed;
    private final CompiledModel model;
    private final String output;

    Network(Device device, Graph graph, Precision precision) {
        feed = new Feed(graph.inputs());
        output = graph.outputs().getFirst().name();
        model = new CompiledModel(Internals.executor(device), graph, precision);
    }

    boolean passesOverPrompts() {
        return feed.passesOverPrompts();
    }

    List<float[]> run(List<Sample> samples) {
        var rows = new float[samples.size()][];
        List<List<Integer>> groups = List.copyOf(IntStream.range(0, samples.size())
                .boxed()
                .collect(Collectors.groupingBy(k -> samples.get(k).shapeKey(), TreeMap::new, Collectors.toList()))
                .values());
        List<HostTensor> results = model.runPacked(
                groups.stream()
                        .map(group -> feed.of(group.stream().map(samples::get).toList()))
                        .toList(),
                output);
        for (int k = 0; k < groups.size(); k++) {
            List<Integer> group = groups.get(k);
            float[] values = results.get(k).floats();
            int width = values.length / group.size();
            for (int row = 0; row < group.size(); row++) {
                rows[group.get(row)] = Arrays.copyOfRange(values, row * width, (row + 1) * width);
            }
        }
        return List.of(rows);
    }

    @Override
    public void close() {
        model.close();
    }
}
