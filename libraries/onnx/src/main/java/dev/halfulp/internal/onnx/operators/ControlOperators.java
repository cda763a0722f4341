package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.onnx.graph.Subgraph;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** If, Loop and Scan. */
final class ControlOperators {
    private static final int ANY = Integer.MAX_VALUE;

    private ControlOperators() {}

    static void addTo(Operators table) {
        table.add("If", 1, 1, ANY, node -> {
            requirePorts(node, "then_branch", 0, node.outputs.size());
            requirePorts(node, "else_branch", 0, node.outputs.size());
            return in -> in.body(Loop.holds(in.get(0), in.scope()) ? "then_branch" : "else_branch")
                    .trace(List.of(), in.scope());
        });
        table.add("Loop", 2, ANY, ANY, ControlOperators::loop);
        table.add("Scan", 1, ANY, ANY, ControlOperators::scan);
    }

    private static void requirePorts(Node node, String attribute, int inputs, int outputs) {
        Subgraph graph = node.subgraph(attribute);
        if (graph.inputs().size() != inputs || graph.outputs().size() != outputs) {
            throw new IllegalArgumentException(
                    "its " + attribute + " must have " + inputs + " inputs and " + outputs + " outputs");
        }
    }

    private static Lowering loop(Node node) {
        int inputs = node.statedInputs;
        requirePorts(node, "body", inputs, Math.max(node.outputs.size(), inputs - 2) + 1);
        return in -> {
            var state = new ArrayList<>(List.of(in.has(1) ? in.get(1) : Term.scalar(DataType.BOOL, 1)));
            IntStream.range(2, inputs).mapToObj(in::value).forEach(state::add);
            long mostTrips = in.has(0) ? in.single(0).longs()[0] : Long.MAX_VALUE;
            List<Term> results = new Loop(in.body("body"), state, List.of(), mostTrips, true).trace(in.scope());
            return results.subList(1, results.size());
        };
    }

    private static Lowering scan(Node node) {
        int inputs = node.statedInputs;
        long given = node.integer("num_scan_inputs");
        if (node.opset < 9) {
            node.refuse("the batch axis of opset 8");
            node.ignore("body", "directions");
            return _ -> List.of();
        } else if (given < 1 || given > inputs) {
            throw new IllegalArgumentException("it cannot scan " + given + " of " + inputs + " inputs");
        }
        int scans = (int) given;
        int carried = inputs - scans;
        int outputs = Math.max(node.outputs.size(), carried);
        requirePorts(node, "body", inputs, outputs);
        long[] inputAxes = each(node, "scan_input_axes", scans);
        long[] inputDirections = each(node, "scan_input_directions", scans);
        long[] outputAxes = each(node, "scan_output_axes", outputs - carried);
        long[] outputDirections = each(node, "scan_output_directions", outputs - carried);
        return in -> {
            var scanned = new ArrayList<Term>();
            for (int k = 0; k < scans; k++) {
                Term x = in.get(carried + k);
                scanned.add(directed(Moves.moveAxis(x, Shapes.axis(inputAxes[k], x.rank()), 0), inputDirections[k]));
                if (scanned.getLast().shape[0] != scanned.getFirst().shape[0]) {
                    throw new IllegalArgumentException("it cannot scan " + in.get(carried) + " together with " + x);
                }
            }
            var loop = new Loop(
                    in.body("body"), in.all().subList(0, carried), scanned, scanned.getFirst().shape[0], false);
            var results = new ArrayList<>(loop.trace(in.scope()));
            for (int k = 0; k < outputAxes.length; k++) {
                Term y = directed(results.get(carried + k), outputDirections[k]);
                results.set(carried + k, Moves.moveAxis(y, 0, Shapes.axis(outputAxes[k], y.rank())));
            }
            return results;
        };
    }

    private static long[] each(Node node, String attribute, int count) {
        long[] values = node.find(attribute).map(HostTensor::longs).orElse(new long[count]);
        if (values.length != count) {
            throw new IllegalArgumentException("its " + attribute + " must have " + count + " values");
        }
        return values;
    }

    private static Term directed(Term x, long direction) {
        return direction == 0 || x.length == 0 ? x : Moves.slice(x, 0, x.shape[0] - 1, x.shape[0], -1);
    }
}
