package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Kernel.Span;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.RowKernel;
import dev.halfulp.internal.ir.Type;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Expressions without their buffers and numbers: the key of the kernel cache.
 *
 * <p>The code lists each distinct value once, operands first, as a word and a type. The word is {@link #NUMBER} for the
 * next scalar; {@link #BUFFER}, followed by an access, for the next input; or an {@link Operator}, followed by its detail, a count
 * and the position of each operand in the list. Each {@link #RESULT} is followed by a position alone.
 */
@SuppressWarnings("EnumOrdinal") // The code never leaves the process.
final class KernelKey {
    static final int BUFFER = -1;
    static final int NUMBER = -2;
    static final int RESULT = -3;

    private final Goal goal;
    private final Span span;
    private final int[] code;

    KernelKey(Goal goal, Span span, int[] code) {
        this.goal = goal;
        this.span = span;
        this.code = code;
    }

    Kernel toKernel() {
        return decode(new ArrayList<>());
    }

    /** The span says whether the map stores all elements, or one for each row. */
    RowKernel toRowKernel() {
        var stages = new ArrayList<List<Node>>();
        Kernel kernel = decode(stages);
        return new RowKernel(
                new Kernel(Kernel.Kind.MAP, Span.ALL, kernel.routine(), kernel.access()), stages, span == Span.ROW);
    }

    /** Whether it has reductions of rows among its operations. */
    boolean keepsRows() {
        return goal == Goal.STORE_ROWS;
    }

    private Kernel decode(List<List<Node>> stages) {
        var inputs = new ArrayList<Type>();
        var access = new ArrayList<Access>();
        var scalars = new ArrayList<Type>();
        var outputs = new ArrayList<Node>();
        var values = new ArrayList<Node>();
        // An operation that is written twice is computed once.
        var firstPositions = new HashMap<List<Integer>, Integer>();
        var representatives = new ArrayList<Integer>();
        IntBuffer words = IntBuffer.wrap(code);
        while (words.hasRemaining()) {
            int word = words.get();
            if (word == RESULT) {
                outputs.add(goal.finish(values.get(representatives.get(words.get()))));
                continue;
            }
            Type type = Type.values()[words.get()];
            int representative = values.size();
            if (word == BUFFER) {
                values.add(new Node.Input(type, inputs.size()));
                inputs.add(type);
                access.add(Access.values()[words.get()]);
            } else if (word == NUMBER) {
                values.add(new Node.Scalar(type, scalars.size()));
                scalars.add(type);
            } else {
                int detail = words.get();
                List<Integer> positions = IntStream.range(0, words.get())
                        .mapToObj(_ -> representatives.get(words.get()))
                        .toList();
                List<Integer> signature = Stream.concat(Stream.of(word, detail, type.ordinal()), positions.stream())
                        .toList();
                representative = firstPositions.computeIfAbsent(signature, _ -> values.size());
                List<Node> operands = positions.stream().map(values::get).toList();
                if (word != Operator.ROW_TOTAL.ordinal()) {
                    values.add(Operator.values()[word].lower(detail, type, operands));
                } else {
                    values.add(new Node.Variable(type, stages.size()));
                    stages.add(
                            operands.stream().map(Goal.values()[detail]::finish).toList());
                }
            }
            representatives.add(representative);
        }
        return new Kernel(goal.schedule, span, new Routine(inputs, scalars, outputs), access);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof KernelKey shape
                && goal == shape.goal
                && span == shape.span
                && Arrays.equals(code, shape.code);
    }

    @Override
    public int hashCode() {
        return (Arrays.hashCode(code) * 31 + goal.ordinal()) * 31 + span.ordinal();
    }
}
