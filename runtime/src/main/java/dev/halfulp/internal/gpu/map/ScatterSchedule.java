package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import java.util.List;
import java.util.stream.Stream;

/** A thread takes all the elements of one index, in their order. With no index repeated, that is the element of its own number. */
final class ScatterSchedule {
    private ScatterSchedule() {}

    static void emit(KernelOperands operands, Kernel kernel) {
        ProgramBuilder code = operands.code;
        Region grouping = operands.own(Type.I32);
        Node groups = operands.extra(KernelOperands.Extra.COUNT);
        Node repeats = code.compute(groups.isGreater(0));
        Node thread = code.globalThread();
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
