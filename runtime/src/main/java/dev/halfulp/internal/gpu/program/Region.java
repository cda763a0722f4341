package dev.halfulp.internal.gpu.program;

import dev.halfulp.internal.ir.Type;

/**
 * An array that a program indexes by element.
 *
 * @param id for global memory, the position of the pointer among the parameters; otherwise unique in the program
 * @param length the number of elements, or 0 for global memory
 */
public record Region(Space space, int id, Type type, int length) {
    /** Who sees a region. */
    public enum Space {
        GLOBAL,
        /** One work-group. */
        SHARED,
        /** One thread. Only benchmarks use it, since it is slow. */
        PRIVATE
    }

    public static Region global(int pointer, Type type) {
        return new Region(Space.GLOBAL, pointer, type, 0);
    }
}
