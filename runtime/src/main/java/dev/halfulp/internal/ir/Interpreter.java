package dev.halfulp.internal.ir;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Evaluates a routine for one element at a time: every node, in order. Not thread-safe. */
public final class Interpreter {
    private final Node[] nodes;
    private final int[][] operands;
    private final int[] outputs;
    private final long[] values;

    public Interpreter(Routine routine) {
        List<Node> roots = routine.inlined().outputs();
        nodes = Graphs.inOrder(roots).toArray(new Node[0]);
        operands = new int[nodes.length][3];
        values = new long[nodes.length];
        var positions = new IdentityHashMap<Node, Integer>();
        for (int i = 0; i < nodes.length; i++) {
            positions.put(nodes[i], i);
            for (int k = 0; k < nodes[i].operands().size(); k++) {
                operands[i][k] = positions.get(nodes[i].operands().get(k));
            }
        }
        outputs = roots.stream().mapToInt(positions::get).toArray();
    }

    /** Evaluates the routine, given the bits in each input slot and each scalar slot. */
    public void evaluate(IntToLongFunction inputs, IntToLongFunction scalars) {
        for (int i = 0; i < nodes.length; i++) {
            long a = values[operands[i][0]];
            long b = values[operands[i][1]];
            long c = values[operands[i][2]];
            values[i] = switch (nodes[i]) {
                case Node.Apply apply -> Semantics.apply(apply, a, b, c);
                case Node.Constant constant -> constant.pattern();
                case Node.Input input -> inputs.applyAsLong(input.slot());
                case Node.Scalar scalar -> scalars.applyAsLong(scalar.slot());
                case Node.Lookup lookup -> lookup.table().bits((int) a, lookup.column());
                case Node.Rare _ -> a != 0 ? b : c;
                case Node.Call _, Node.Foreign _, Node.Variable _ ->
                    throw new IllegalArgumentException("not part of a flat routine");
            };
        }
    }

    /** The bits of an output in the last evaluation. */
    public long output(int index) {
        return values[outputs[index]];
    }
}
