package dev.halfulp.internal.text.model;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.onnx.CompiledModel;
import dev.halfulp.internal.onnx.graph.Graph;
import java.util.ArrayList;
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
    private final boolean oneAtATime;

    Network(Device device, Graph graph) {
        feed = new Feed(graph.inputs());
        output = graph.outputs().getFirst().name();
        // Dynamic quantisation takes one scale for all that it is given.
        oneAtATime = feed.takesOneText()
                || graph.nodes().stream().anyMatch(node -> node.operator.startsWith("DynamicQuantize"));
        model = new CompiledModel(Internals.executor(device), graph);
    }

    boolean passesOverPrompts() {
        return feed.passesOverPrompts();
    }

    List<float[]> run(List<Sample> samples) {
        var rows = new float[samples.size()][];
        var groups = IntStream.range(0, samples.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        k -> oneAtATime ? k : samples.get(k).shapeKey(),
                        TreeMap::new,
                        Collectors.toCollection(ArrayList::new)));
        for (List<Integer> group : groups.values()) {
            float[] values = model.run(feed.of(group.stream().map(samples::get).toList()))
                    .get(output)
                    .floats();
            int width = values.length / group.size();
            for (int k = 0; k < group.size(); k++) {
                rows[group.get(k)] = Arrays.copyOfRange(values, k * width, (k + 1) * width);
            }
        }
        return List.of(rows);
    }

    @Override
    public void close() {
        model.close();
    }
}
