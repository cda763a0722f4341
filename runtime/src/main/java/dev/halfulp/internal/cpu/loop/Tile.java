package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;

/**
 * A micro-kernel: the sums of products of a few left rows with a panel of columns that is a few vectors wide, all in registers.
 *
 * <p>A run takes a number of panels, and the length of the left rows, which is at most {@link Summation#BLOCK}. A panel has one
 * row of its width for each of those elements, with no gaps, and the stride of {@link #PANELS} leads from one panel to the next.
 * The sums of the panels lie side by side.
 */
public record Tile(Type type, int rows, int vectors, Order order) {
    /** The most rows. */
    public static final int ROWS = 6;

    public static final int LEFT = 0;
    public static final int PANELS = 1;
    public static final int SUMS = 2;

    /**
     * Memory that will be needed soon, which a tile may prefetch: some cache lines at each of its 64 turns, or at each term of a
     * chain, each time a stride further on. It is never read, and may end early.
     */
    public static final int AHEAD = 3;

    /** Where the epilogue will store the results of the sums, which a chain may prefetch. It is never read either. */
    public static final int RESULTS = 4;

    public static final int ARRAYS = 5;

    /** The scalar that says whether the sums are added to those in memory. With 0 they are added to +0. */
    public static final int ADDS = 0;

    /** The scalar that says how many tiles lie one under the other. Each runs against every panel before the next. */
    public static final int TILES = 1;

    public static final int SCALARS = 2;

    /** The order of addition. */
    public enum Order {
        /** That of a matrix product: a chain of fmas from +0 for each block of 256 terms, and their sums added in turn. */
        CHAIN,
        /**
         * That of a block of a {@link Summation}, whose length is a multiple of 64. The panel has
         * its rows lane by lane, in the order of {@link #lane}.
         */
        LANES,
        /** That of {@link #LANES}, for sums of squared differences. */
        LANES_OF_DIFFERENCES
    }

    /** The most bytes of {@link #AHEAD} that a chain prefetches for each term. */
    public static int streamedBytes(int vectorBytes) {
        return 2 * vectorBytes;
    }

    /** The lane whose turn it is. Its bits are those of the turn, reversed, so that lanes that fold together are neighbours. */
    public static int lane(int turn) {
        return Integer.reverse(turn) >>> (Integer.SIZE - Integer.numberOfTrailingZeros(Summation.LANES));
    }
}
