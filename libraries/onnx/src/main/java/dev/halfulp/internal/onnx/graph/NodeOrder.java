package dev.halfulp.internal.onnx.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Sorts nodes so that each follows its sources, and keeps the file's order where that allows. */
final class NodeOrder {
    private static final int GIVEN = -1;

    private NodeOrder() {}

    static List<Node> sort(List<Node> nodes, List<String> given, List<Port> outputs) {
        var sources = new HashMap<String, Integer>();
        given.forEach(name -> define(sources, name, GIVEN));
        for (int k = 0; k < nodes.size(); k++) {
            for (String name : nodes.get(k).outputs) {
                define(sources, name, k);
            }
        }
        outputs.forEach(output -> source(sources, output.name(), "the model's output"));
        var waiting = new int[nodes.size()];
        var readers = new HashMap<Integer, List<Integer>>();
        var ready = new TreeSet<Integer>();
        for (int k = 0; k < nodes.size(); k++) {
            for (String name : nodes.get(k).inputs) {
                int source = name.isEmpty() ? GIVEN : source(sources, name, nodes.get(k));
                if (source != GIVEN) {
                    waiting[k]++;
                    readers.computeIfAbsent(source, _ -> new ArrayList<>()).add(k);
                }
            }
            if (waiting[k] == 0) {
                ready.add(k);
            }
        }
        var sorted = new ArrayList<Node>();
        while (!ready.isEmpty()) {
            int next = ready.pollFirst();
            sorted.add(nodes.get(next));
            for (int reader : readers.getOrDefault(next, List.of())) {
                if (--waiting[reader] == 0) {
                    ready.add(reader);
                }
            }
        }
        for (int k = 0; k < nodes.size(); k++) {
            if (waiting[k] > 0) {
                throw new IllegalArgumentException("the graph has a cycle, which " + nodes.get(k) + " depends on");
            }
        }
        return sorted;
    }

    private static void define(Map<String, Integer> sources, String name, int source) {
        if (!name.isEmpty() && sources.put(name, source) != null) {
            throw definedTwice(name);
        }
    }

    static IllegalArgumentException definedTwice(String name) {
        return new IllegalArgumentException("the graph defines '" + name + "' twice");
    }

    private static int source(Map<String, Integer> sources, String name, Object reader) {
        Integer source = sources.get(name);
        if (source == null) {
            throw new IllegalArgumentException(reader + " needs '" + name + "', which the graph does not define");
        }
        return source;
    }
}
