package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Cuts a routine into passes that are short enough for the JIT to compile well. A call of a math function stays in one
 * pass, together with its slow paths.
 */
final class PassPlanner {
    /** About the most instructions in a pass. Longer loops run out of registers, and in the end are not compiled. */
    private static final int BUDGET = 32;

    private final Routine routine;
    private final BytecodeEmitter emitter;
    private final int firstScratch;

    /** The place of each value that an earlier pass has stored. */
    private final IdentityHashMap<Node, Integer> places = new IdentityHashMap<>();

    /** For each value, the position in the work of the last node that needs it. */
    private final IdentityHashMap<Node, Integer> lastUses = new IdentityHashMap<>();

    private final Deque<Integer> freePlaces = new ArrayDeque<>();
    private int scratchTiles;

    private PassPlanner(Routine routine, BytecodeEmitter emitter) {
        this.routine = routine;
        this.emitter = emitter;
        this.firstScratch = routine.inputs().size() + routine.outputs().size();
    }

    static List<Pass> plan(Routine routine, BytecodeEmitter emitter) {
        return new PassPlanner(routine, emitter).plan();
    }

    private List<Pass> plan() {
        List<Node> work = Graphs.inOrder(routine.outputs()).stream()
                .filter(PassPlanner::canBeStored)
                .toList();
        for (int i = 0; i < work.size(); i++) {
            for (Node used :
                    Graphs.inOrder(work.get(i).operands(), next -> canBeStored(next) ? List.of() : next.operands())) {
                lastUses.put(used, i);
            }
        }
        routine.outputs().forEach(output -> lastUses.put(output, work.size()));
        var steps = new ArrayList<Pass>();
        int start = 0;
        int spent = 0;
        for (int i = 0; i < work.size(); i++) {
            int cost = cost(work.get(i));
            if (spent > 0 && spent + cost > BUDGET) {
                steps.add(cut(work.subList(start, i), i));
                start = i;
                spent = 0;
            }
            spent += cost;
        }
        steps.add(step(
                routine.outputs(),
                IntStream.range(routine.inputs().size(), firstScratch).boxed().toList()));
        return List.copyOf(steps);
    }

    /** Inputs, constants and conditions are not stored. Each pass that needs one computes it again. */
    private static boolean canBeStored(Node node) {
        return !node.operands().isEmpty() && node.type() != Type.BOOL;
    }

    private static int cost(Node node) {
        if (node instanceof Node.Call) {
            return BUDGET;
        } else if (node instanceof Node.Apply apply && apply.op() == Op.BITCAST) {
            return 0;
        }
        int loads = (int)
                node.operands().stream().filter(Node.Input.class::isInstance).count();
        return loads + 1;
    }

    /** Makes a pass of some nodes, which stores those that later nodes or the outputs need. */
    private Pass cut(List<Node> nodes, int end) {
        List<Node> stored =
                nodes.stream().filter(node -> lastUses.get(node) >= end).toList();
        var targets = new ArrayList<Integer>();
        for (int k = 0; k < stored.size(); k++) {
            targets.add(freePlaces.isEmpty() ? firstScratch + scratchTiles++ : freePlaces.pop());
        }
        Pass step = step(stored, targets);
        for (Node earlier : List.copyOf(places.keySet())) {
            if (lastUses.get(earlier) < end) {
                freePlaces.push(places.remove(earlier));
            }
        }
        for (int k = 0; k < stored.size(); k++) {
            places.put(stored.get(k), targets.get(k));
        }
        return step;
    }

    /** Makes the pass that computes the results from the inputs and from what is stored. */
    private Pass step(List<Node> results, List<Integer> targets) {
        var arrays = new ArrayList<Integer>();
        var inputTypes = new ArrayList<Type>();
        var slots = new ArrayList<Integer>();
        var scalarTypes = new ArrayList<Type>();
        var leaves = new IdentityHashMap<Node, Node>();
        for (Node node : Graphs.inOrder(results, next -> places.containsKey(next) ? List.of() : next.operands())) {
            if (node instanceof Node.Scalar scalar) {
                leaves.put(node, new Node.Scalar(node.type(), slots.size()));
                slots.add(scalar.slot());
                scalarTypes.add(node.type());
            } else if (node instanceof Node.Input || places.containsKey(node)) {
                leaves.put(node, new Node.Input(node.type(), arrays.size()));
                arrays.add(node instanceof Node.Input input ? input.slot() : places.get(node));
                inputTypes.add(node.type());
            }
        }
        arrays.addAll(targets);
        var body = new Routine(inputTypes, scalarTypes, Graphs.rewrite(results, leaves, UnaryOperator.identity()));
        return new Pass(emitter.body(body), arrays, body.arrayTypes(), slots);
    }
}
