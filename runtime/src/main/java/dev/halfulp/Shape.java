package dev.halfulp;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;

/**
 * An expression without its buffers and numbers: the key of the kernel cache.
 *
 * <p>The code lists each distinct value once, operands first: {@link #BUFFER} or {@link #NUMBER} for the next input or
 * scalar, else an {@link Operator}'s ordinal followed by the position of each operand in that list.
 */
@SuppressWarnings("EnumOrdinal") // The code never leaves the process.
final class Shape {
    static final int BUFFER = -1;
    static final int NUMBER = -2;

    private final Goal goal;
    private final Type type;
    private final int[] code;

    Shape(Goal goal, Type type, int[] code) {
        this.goal = goal;
        this.type = type;
        this.code = code;
    }

    Kernel toKernel() {
        var inputs = new ArrayList<Type>();
        var scalars = new ArrayList<Type>();
        var values = new ArrayList<Node>();
        // An operation that is written twice is computed once.
        var firstPositions = new HashMap<List<Integer>, Integer>();
        var representatives = new ArrayList<Integer>();
        int at = 0;
        while (at < code.length) {
            int word = code[at++];
            int representative = values.size();
            if (word == BUFFER) {
                values.add(new Node.Input(type, inputs.size()));
                inputs.add(type);
            } else if (word == NUMBER) {
                values.add(new Node.Scalar(type, scalars.size()));
                scalars.add(type);
            } else {
                Operator operator = Operator.values()[word];
                var signature = new ArrayList<>(List.of(word));
                var operands = new ArrayList<Node>();
                for (int k = 0; k < operator.arity; k++) {
                    int position = representatives.get(code[at++]);
                    signature.add(position);
                    operands.add(values.get(position));
                }
                firstPositions.putIfAbsent(signature, representative);
                representative = firstPositions.get(signature);
                values.add(operator.lower(type, operands));
            }
            representatives.add(representative);
        }
        return new Kernel(goal.schedule, new Routine(inputs, scalars, List.of(goal.finish(values.getLast()))));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Shape shape
                && goal == shape.goal
                && type == shape.type
                && Arrays.equals(code, shape.code);
    }

    @Override
    public int hashCode() {
        return (Arrays.hashCode(code) * 31 + goal.ordinal()) * 31 + type.ordinal();
    }
}
