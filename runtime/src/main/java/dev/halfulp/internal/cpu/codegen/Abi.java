package dev.halfulp.internal.cpu.codegen;

import java.util.List;

/** A calling convention, and the roles that loops give the general registers under it. */
public interface Abi {
    /** Points to the arguments and the slots. */
    Register frame();

    Register constants();

    Register temporary();

    /** The current element of the row. */
    Register index();

    /** In a loop's tail, the current element less the length of the row. */
    Register overrun();

    /** The registers that are left, with those first that need not be preserved. */
    List<Register> spares();

    /**
     * Writes the start of a function whose only argument is its frame. That saves what the caller relies on, sets the registers of the
     * frame and the constants, and makes arithmetic round to nearest, keep subnormals and trap on nothing.
     *
     * @return where in the frame the caller's state lies
     */
    Address enter(Procedure procedure);

    /** Writes its end, which restores that state and returns. */
    void leave(Procedure procedure, Address saved);
}
