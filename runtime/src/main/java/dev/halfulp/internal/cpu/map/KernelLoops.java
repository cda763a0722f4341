package dev.halfulp.internal.cpu.map;

import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The loops that hold one kernel's routine. Each is compiled when it is first needed. */
@SuppressWarnings("EnumOrdinal")
public final class KernelLoops implements AutoCloseable {
    /** What a loop does with the routine's outputs. */
    public enum Use {
        STORE,
        FOLD,
        /** Takes them into running results, which are an input after the routine's own and the one output. */
        ACCUMULATE
    }

    static final int VARIANTS = 2 * Use.values().length;

    public final Kernel kernel;

    /** Whether the routine can be computed inside a fold. */
    public final boolean fuses;

    private final Emitter emitter;
    private final BitSet perRow = new BitSet();
    private final Loop[] loops = new Loop[VARIANTS];
    private boolean closed;

    public KernelLoops(Kernel kernel, Emitter emitter) {
        this.kernel = kernel;
        this.emitter = emitter;
        for (int input = 0; input < kernel.access().size(); input++) {
            perRow.set(input, kernel.access().get(input).isPerRow());
        }
        fuses = kernel.kind() != Kernel.Kind.MAP && !kernel.scatters() && emitter.fuses(kernel.routine(), perRow);
    }

    /** Numbers the loops. One for staged inputs differs only if some are per row. */
    int variant(Use use, boolean staged) {
        return 2 * use.ordinal() + (staged && !perRow.isEmpty() ? 1 : 0);
    }

    public synchronized Loop get(Use use, boolean staged) {
        int variant = variant(use, staged);
        if (loops[variant] == null) {
            BitSet spread = staged ? new BitSet() : perRow;
            Routine routine = use == Use.ACCUMULATE ? accumulating() : kernel.routine();
            loops[variant] = use == Use.FOLD ? emitter.fold(routine, spread) : emitter.map(routine, spread);
            if (closed) {
                loops[variant].close();
            }
        }
        return loops[variant];
    }

    private Routine accumulating() {
        Routine routine = kernel.routine();
        var inputs = new ArrayList<>(routine.inputs());
        Node lane = new Node.Input(kernel.termType(), inputs.size());
        inputs.add(lane.type());
        return new Routine(inputs, routine.scalars(), List.of(Kernel.accumulate(lane, routine.outputs())));
    }

    @Override
    public synchronized void close() {
        closed = true;
        for (Loop loop : loops) {
            if (loop != null) {
                loop.close();
            }
        }
    }
}
