package dev.halfulp.internal.onnx;

import dev.halfulp.internal.engine.Engine;
import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.onnx.plan.Residents;
import dev.halfulp.internal.onnx.plan.Workspace;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.Layout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** A model on a device. Each run borrows a workspace, so threads share only the weights. */
public final class CompiledModel implements AutoCloseable {
    private final Engine engine;
    private final List<Port> inputs;
    private final List<Port> outputs;

    private final Program program;
    private final Residents weights;
    private final Deque<Workspace> idle = new ArrayDeque<>();
    private int borrowed;
    private boolean closed;

    public CompiledModel(Engine engine, Graph graph) {
        this.engine = engine;
        inputs = graph.inputs();
        outputs = graph.outputs();
        program = new Program(graph);

        weights = new Residents(engine);
        Workspace workspace = borrow();
        try {
            program.prepare(graph.bulk(), workspace, weights);
        } catch (RuntimeException e) {
            close();
            throw e;
        } finally {
            giveBack(workspace);
        }
    }

    public List<Port> inputs() {
        return inputs;
    }

    public List<Port> outputs() {
        return outputs;
    }

    public Map<String, HostTensor> run(Map<String, HostTensor> given) {
        List<String> names = inputs.stream().map(Port::name).toList();
        if (!given.keySet().equals(new HashSet<>(names))) {
            throw new IllegalArgumentException(
                    "the model takes the inputs " + names + ", not " + new TreeSet<>(given.keySet()));
        }
        var shapes = new ArrayList<Layout>();
        for (Port input : inputs) {
            input.require(given.get(input.name()));
            shapes.add(Layout.dense(0, given.get(input.name()).shape()));
        }
        Workspace workspace = borrow();
        try {
            List<HostTensor> tensors = workspace.run(shapes, () -> program.trace(given, workspace), given);
            var results = new LinkedHashMap<String, HostTensor>();
            for (int k = 0; k < outputs.size(); k++) {
                results.put(outputs.get(k).name(), tensors.get(k));
            }
            return results;
        } finally {
            giveBack(workspace);
        }
    }

    private synchronized Workspace borrow() {
        if (closed) {
            throw new IllegalStateException("the model is closed");
        }
        borrowed++;
        return idle.isEmpty() ? new Workspace(engine, weights) : idle.pop();
    }

    private synchronized void giveBack(Workspace workspace) {
        borrowed--;
        idle.push(workspace);
        if (closed) {
            close();
        }
    }

    /** Runs that have begun go on, and the last of them frees the memory. */
    @Override
    public synchronized void close() {
        closed = true;
        if (borrowed == 0) {
            idle.forEach(Workspace::close);
            idle.clear();
            weights.close();
        }
    }
}
