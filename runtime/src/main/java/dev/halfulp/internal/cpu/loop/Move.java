package dev.halfulp.internal.cpu.loop;

/** The loops that move elements. A copy and a spread have the source for their first array and the target for their second. */
public enum Move {
    COPY,
    /** Fills each row with the one element that the source has for it. */
    SPREAD,
    /** Takes each element from the place in the source's row that the indices give. */
    GATHER,
    /** Stores each element, in order, at the place in the target's row that the indices give. */
    SCATTER,
    /** Adds it to what is there, and stores any NaN as the canonical one. */
    SCATTER_ADD;

    /** The arrays of those that have indices. */
    public static final int SOURCE = 0;

    public static final int INDICES = 1;
    public static final int TARGET = 2;
    public static final int ARRAYS = 3;
}
