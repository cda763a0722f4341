package dev.halfulp.internal.cpu.codegen;

import java.util.Arrays;

/** A virtual register: a vector or a mask. It is written once, unless it is pinned. */
public final class Value {
    public final boolean isMask;

    /** Where it lies in memory from the start, as a constant does, or null. */
    public final Address home;

    /** Whether it has one register for a whole loop, as the lanes of a sum have. */
    final boolean pinned;

    /** Its register as {@link RegisterAllocator} numbers them, or -1. */
    public int register = -1;

    /** Its slot in the frame, if it has been given one, and whether that holds it on the path at hand. */
    Address slot;

    boolean spilled;
    boolean needed;
    int lastUse = -1;

    /** Twice the position of each use, plus 1 for one in a rare path. */
    private int[] uses = new int[4];

    private int useCount;
    private int passed;

    Value(boolean isMask, Address home) {
        this.isMask = isMask;
        this.home = home;
        this.pinned = false;
    }

    /** A vector that is pinned to a register. */
    Value(int register) {
        this.isMask = false;
        this.home = null;
        this.pinned = true;
        this.register = register;
    }

    /** Where it can be read in memory, if it is not in a register. */
    public Address inMemory() {
        return home != null ? home : slot;
    }

    void useAt(int position, boolean rare) {
        if (useCount == uses.length) {
            uses = Arrays.copyOf(uses, 2 * useCount);
        }
        uses[useCount++] = 2 * position + (rare ? 1 : 0);
        lastUse = position;
    }

    /** Whether the common path uses it at a position. */
    boolean isUsedAt(int position) {
        return Arrays.binarySearch(uses, 0, useCount, 2 * position) >= 0;
    }

    /** The first use from a position on. Seen from the common path, uses in rare paths do not count. */
    int nextUse(int position, boolean rare) {
        while (passed < useCount && uses[passed] < 2 * position) {
            passed++;
        }
        for (int k = passed; k < useCount; k++) {
            if (rare || uses[k] % 2 == 0) {
                return uses[k] / 2;
            }
        }
        return Integer.MAX_VALUE;
    }
}
