package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.spi.IndexGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A thread takes the elements of one index, in their order. With no index repeated, that is the element of its own number. A launch
 * takes one {@link Part}, whose first thread and range follow the kernel's words.
 */
final class ScatterSchedule {
    static final int WORDS = 3;

    /** The most elements of one thread in a launch. Each waits about a microsecond for the store of the one before. */
    private static final int LONGEST_CHAIN = 1 << 17;

    /** A range of the elements in the order of {@link IndexGroups}, and the threads that have any of them. */
    record Part(int firstThread, int threads, int from, int to) {}

    private ScatterSchedule() {}

    /** Cuts the elements into parts of at most a length, in which no thread has a long chain. */
    static List<Part> cut(int[] grouping, int length, long most) {
        var parts = new ArrayList<Part>();
        int thread = 0;
        for (int from = 0; from < length; from = parts.getLast().to()) {
            int to = (int) Math.min(from + most, length);
            if (grouping.length == 0) {
                parts.add(new Part(from, to - from, from, to));
                continue;
            }
            int first = grouping[length + thread + 1] == from ? thread + 1 : thread;
            for (thread = first; ; thread++) {
                int end = grouping[length + thread + 1];
                int start = Math.max(grouping[length + thread], from);
                to = end - start > LONGEST_CHAIN ? Math.min(to, start + LONGEST_CHAIN) : to;
                if (end >= to) {
                    break;
                }
            }
            parts.add(new Part(first, thread + 1 - first, from, to));
        }
        return parts;
    }

    static void emit(KernelOperands operands, Kernel kernel) {
        ProgramBuilder code = operands.code;
        Region grouping = operands.own(Type.I32);
        Node groups = operands.extra(KernelOperands.Extra.COUNT);
        Node repeats = code.compute(groups.isGreater(0));
        int word = KernelOperands.wordCount(kernel);
        Node thread = code.compute(code.globalThread().add(code.word(word, Type.I32)));
        code.when(thread.isLess(repeats.select(groups, operands.length)), () -> {
            Variable next = code.variable(thread);
            Variable end = code.variable(thread.add(1));
            code.when(
                    repeats,
                    () -> Stream.of(next, end)
                            .forEach(bound -> code.set(
                                    bound,
                                    code.load(grouping, operands.length.add(bound), 1)
                                            .getFirst())));
            code.set(next, next.max(code.word(word + 1, Type.I32)));
            code.set(end, end.apply(Op.MIN, code.word(word + 2, Type.I32)));
            code.loop(next, end, thread.like(1), () -> {
                Variable element = code.variable(next);
                code.when(
                        repeats,
                        () -> code.set(element, code.load(grouping, next, 1).getFirst()));
                List<List<Node>> inputs = operands.load(element, 1);
                Node index = inputs.getFirst().getLast();
                Node value = operands.evaluate(inputs).getFirst().getFirst();
                if (kernel.kind() == Kernel.Kind.SCATTER_ADD) {
                    value = StoredValues.canonical(operands.read(operands.lastArray(), index, 1)
                            .getFirst()
                            .add(value));
                }
                operands.write(operands.lastArray(), index, List.of(value));
            });
        });
    }
}
