package dev.halfulp.internal.ir;

/**
 * The one order of addition. Terms form blocks of {@link #BLOCK}; term {@code i} of a block joins lane {@code i mod}
 * {@link #LANES}; the lanes fold by halves; and block sums combine in f64, neighbours pairwise, level by level.
 *
 * <p>An instance does the last step as sums arrive. Any aligned run of 2^k blocks is a whole subtree, so threads and
 * work-groups can add up such runs apart. Padding with zeros can change only the sign of a zero, which the total drops.
 */
public final class Summation {
    public static final int BLOCK = 1024;
    public static final int LANES = 64;

    /** The sums of the finished subtrees, largest first: one for each set bit of {@link #count}. */
    private final double[] subtrees;

    private long count;

    /** Makes room for the given number of partial sums. */
    public Summation(long capacity) {
        subtrees = new double[Long.SIZE - Long.numberOfLeadingZeros(capacity)];
    }

    /** Takes the sum of the next block, or of the next run of blocks if all runs but the last have one length. */
    public void add(double partial) {
        int depth = Long.bitCount(count);
        double sum = partial;
        for (long carries = count++; (carries & 1) != 0; carries >>>= 1) {
            sum = subtrees[--depth] + sum;
        }
        subtrees[depth] = sum;
    }

    /** The total, with +0 for any zero and the canonical NaN for any NaN. */
    public double total() {
        double sum = 0;
        for (int depth = Long.bitCount(count) - 1; depth >= 0; depth--) {
            sum = subtrees[depth] + sum;
        }
        return Double.isNaN(sum) ? Double.NaN : sum;
    }

    /** The sum of the sums of all blocks, whose zero may have either sign. */
    public static double of(double[] blocks) {
        if (blocks.length == 1) {
            return blocks[0];
        }
        var sum = new Summation(blocks.length);
        for (double block : blocks) {
            sum.add(block);
        }
        return sum.total();
    }
}
