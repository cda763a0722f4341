package dev.halfulp.internal.cpu.codegen;

import java.util.List;

/** A calling convention, and the roles that loops give the general registers under it. */
public abstract class Abi {
    /** Points to the arguments and the slots. */
    final Register frame;

    final Register constants;
    final Register temporary;

    /** The current element of the row. */
    final Register index;

    /** In a loop's tail, the current element less the length of the row. */
    final Register overrun;

    /** The registers that are left, with those first that need not be preserved. */
    public final List<Register> spares;

    protected Abi(
            Register frame,
            Register constants,
            Register temporary,
            Register index,
            Register overrun,
            List<Register> spares) {
        this.frame = frame;
        this.constants = constants;
        this.temporary = temporary;
        this.index = index;
        this.overrun = overrun;
        this.spares = List.copyOf(spares);
    }

    /**
     * Writes the start of a function whose only argument is its frame. That saves what the caller relies on, sets the registers of the
     * frame and the constants, and makes arithmetic round to nearest, keep subnormals and trap on nothing.
     *
     * @return where in the frame the caller's state lies
     */
    protected abstract Address enter(Procedure procedure);

    /** Writes its end, which restores that state and returns. */
    protected abstract void leave(Procedure procedure, Address saved);
}
