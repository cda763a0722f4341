package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import java.util.Locale;

/** The GPU schedule of each kind of kernel. */
public final class KernelPrograms {
    private KernelPrograms() {}

    public static int mapGroups(Kernel kernel, Variant variant, long length) {
        return WorkGroups.count(length, variant.aligned() ? KernelOperands.pack(kernel) : 1);
    }

    public static Program program(Kernel kernel, Variant variant, Dialect dialect) {
        var operands = kernel.scatters()
                ? new KernelOperands(kernel, variant, dialect, WorkGroups.SIZE, ScatterSchedule.WORDS)
                : new KernelOperands(kernel, variant, dialect);
        int pack = variant.aligned() ? KernelOperands.pack(kernel) : 1;
        if (kernel.span() != Kernel.Span.ALL) {
            AxisSchedule.emit(operands, kernel, pack > 1);
        } else {
            switch (kernel.kind()) {
                case MAP -> map(operands, pack);
                case SUM -> SumSchedule.emit(operands, kernel, pack > 1);
                case SCATTER, SCATTER_ADD -> ScatterSchedule.emit(operands, kernel);
                case MAX, ARGMAX -> new MaxSchedule(operands, kernel.termType()).emit(pack);
            }
        }
        return operands.code.build("halfulp_" + kernel.kind().name().toLowerCase(Locale.ROOT));
    }

    /**
     * Emits a map. Each thread takes the elements of one vector access, and the thread at the end takes its elements
     * one by one.
     */
    private static void map(KernelOperands operands, int pack) {
        ProgramBuilder code = operands.code;
        Node.Variable index = code.variable(code.globalThread().mul(pack));
        code.when(index.add(pack).isAtMost(operands.length), () -> mapElements(operands, index, pack), () -> {
            if (pack > 1) {
                code.loop(index, operands.length, ProgramBuilder.integer(1), () -> mapElements(operands, index, 1));
            }
        });
    }

    private static void mapElements(KernelOperands operands, Node index, int count) {
        operands.store(index, operands.evaluate(operands.load(index, count)));
    }
}
