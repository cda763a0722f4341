package dev.halfulp.internal.ir;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * One fused pass over some elements: a routine, and what becomes of its results. Back ends own a schedule for each kind,
 * and no mathematics.
 *
 * @param access how each of the routine's inputs is read
 * @param written how a map's outputs are written: {@link Access#DENSE} or {@link Access#RUNS}
 * @param rank the axes of the arrays' layouts, or 0 if none has one
 */
public record Kernel(Kind kind, Span span, Routine routine, List<Access> access, Access written, int rank) {
    /** The schedules. */
    public enum Kind {
        /** Stores each output to an array. */
        MAP,
        /** Adds up one output, or by fma the products of two, in f32 or f64 and in the order of {@link Summation}. */
        SUM,
        /** Finds the largest value of the one output, an i32 or i64. */
        MAX,
        /** Finds the first position of the largest value of the one output. */
        ARGMAX,
        /** Stores the one output at the position that the last input holds, in the order of the elements. */
        SCATTER,
        /**
         * Adds the one output to the element at the position that the last input holds, in the order of the elements.
         */
        SCATTER_ADD
    }

    /** What a sum or a maximum goes over. The results for rows or columns go to an array, sums as f64. */
    public enum Span {
        ALL,
        ROW,
        COLUMN
    }

    /** A kernel over whole arrays of one length. */
    public Kernel(Kind kind, Routine routine) {
        this(kind, Span.ALL, routine, Collections.nCopies(routine.inputs().size(), Access.DENSE));
    }

    /** A kernel whose arrays have no layouts. */
    public Kernel(Kind kind, Span span, Routine routine, List<Access> access) {
        this(kind, span, routine, access, Access.DENSE, 0);
    }

    /**
     * How one of the {@link #arrayTypes} is read or written. A kernel that is not a map writes at computed positions.
     */
    public Access access(int array) {
        return array < access.size() ? access.get(array) : kind == Kind.MAP ? written : Access.GATHERED;
    }

    /** The type of a reduction's terms. */
    public Type termType() {
        return routine.outputs().getFirst().type();
    }

    public boolean scatters() {
        return kind == Kind.SCATTER || kind == Kind.SCATTER_ADD;
    }

    /** Whether it needs to know the rows and columns of its elements. */
    public boolean isTwoDimensional() {
        return span != Span.ALL || rank > 0 || access.stream().anyMatch(Access::needsRowAndColumn);
    }

    /** The type of each array: the inputs, then those that it writes. */
    public List<Type> arrayTypes() {
        if (span != Span.ALL) {
            return Stream.concat(routine.inputs().stream(), Stream.of(kind == Kind.SUM ? Type.F64 : termType()))
                    .toList();
        }
        return kind == Kind.MAP || scatters() ? routine.arrayTypes() : routine.inputs();
    }

    /** A text that two kernels share only if they compute the same thing in the same way. */
    public String fingerprint() {
        return kind + " " + span + access + written + rank + routine.fingerprint();
    }

    /** A lane of a reduction, after the outputs for one more element have been accumulated into it. */
    public static Node accumulate(Node lane, List<? extends Node> outputs) {
        if (!lane.type().isFloat()) {
            return lane.max(outputs.getFirst());
        }
        return outputs.size() == 1
                ? lane.add(outputs.getFirst())
                : outputs.getFirst().fma(outputs.getLast(), lane);
    }

    /** The value that a lane of the reduction starts from. */
    public static Node.Constant identity(Type type) {
        return new Node.Constant(type, type.isFloat() ? 0 : 1L << (8 * type.bytes() - 1));
    }
}
