package dev.halfulp.internal.ir;

import java.util.List;

/**
 * One fused pass over arrays of equal length: a routine, and what becomes of its results. Back ends own a schedule for
 * each kind, and no mathematics.
 */
public record Kernel(Kind kind, Routine routine) {
    /** The schedules. */
    public enum Kind {
        /** Stores each output to an array. */
        MAP,
        /** Adds up the one output, an f32 or f64, in the order of {@link Summation}. */
        SUM,
        /** Finds the largest value of the one output, an i32 or i64. */
        MAX,
        /** Finds the first position of that value. */
        ARGMAX
    }

    /** The type of a reduction's terms. */
    public Type termType() {
        return routine.outputs().getFirst().type();
    }

    /** The type of each array: the inputs, then the outputs of a map. */
    public List<Type> arrayTypes() {
        return kind == Kind.MAP ? routine.arrayTypes() : routine.inputs();
    }
}
