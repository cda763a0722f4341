package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.RowKernel;
import dev.halfulp.internal.ir.Type;
import java.util.List;
import java.util.stream.Stream;

/** Estimates the work of a kernel on one element, in the units of {@link Driver#maxWork}. */
final class ElementCost {

    private static final int OF_DIVISION = 8;
    private static final int OF_BYTE = 8;

    /**
     * One element in this many is assumed to take the slow paths. If all do, a launch still ends before a display's
     * watchdog.
     */
    private static final int RARE_ONE_IN = 8;

    private ElementCost() {}

    static long of(Kernel kernel) {
        return of(kernel, kernel.routine().outputs());
    }

    static long of(RowKernel kernel) {
        return of(
                kernel.map(),
                Stream.concat(kernel.stages().stream().flatMap(List::stream), kernel.map().routine().outputs().stream())
                        .toList());
    }

    private static long of(Kernel kernel, List<Node> results) {
        List<Node> roots = kernel.routine().withOutputs(results).inlined().outputs();
        long common = sum(Graphs.inOrder(roots, Node::commonOperands));
        long rare = sum(Graphs.inOrder(roots)) - common;
        return 1
                + common
                + rare / RARE_ONE_IN
                + OF_BYTE * kernel.arrayTypes().stream().mapToLong(Type::bytes).sum();
    }

    private static long sum(List<Node> nodes) {
        return nodes.stream()
                .mapToLong(node -> node instanceof Node.Apply apply
                        ? (apply.type() == Type.F64 ? Driver.COST_OF_F64 : 1L)
                                * (apply.op() == Op.DIV || apply.op() == Op.SQRT ? OF_DIVISION : 1)
                        : 0)
                .sum();
    }
}
