package dev.halfulp.internal.simt;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import java.util.Locale;

/** The GPU schedule of each kind of kernel. */
public final class Schedules {
    /** The threads of a work-group: whole warps of 32 and whole wavefronts of 64. */
    public static final int GROUP = 256;

    /** The most elements in a launch, so that programs index with 32 bits. It is a whole subtree of a sum. */
    public static final long MAX_LAUNCH = 1 << 30;

    /** The most work-groups in a launch. */
    static final long MAX_GROUPS = MAX_LAUNCH / GROUP;

    private Schedules() {}

    public static int mapGroups(Kernel kernel, Variant variant, long length) {
        return mapGroups(length, variant.aligned() ? Operands.pack(kernel) : 1);
    }

    public static Program program(Kernel kernel, Variant variant, Dialect dialect) {
        var operands = new Operands(kernel, variant, dialect);
        int pack = variant.aligned() ? Operands.pack(kernel) : 1;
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

    /** The work-groups of a map whose threads take {@code pack} elements each. */
    static int mapGroups(long length, int pack) {
        return (int) Math.ceilDiv(length, (long) GROUP * pack);
    }

    /** Each thread takes one access's worth of elements. The one that meets the end takes its share one by one. */
    private static void map(Operands operands, int pack) {
        ProgramBuilder code = operands.code;
        Node.Variable index = code.variable(code.globalThread().mul(pack));
        code.when(index.add(pack).isAtMost(operands.length), () -> mapElements(operands, index, pack), () -> {
            if (pack > 1) {
                code.loop(index, operands.length, ProgramBuilder.integer(1), () -> mapElements(operands, index, 1));
            }
        });
    }

    private static void mapElements(Operands operands, Node index, int count) {
        operands.store(index, operands.evaluate(operands.load(index, count)));
    }
}
