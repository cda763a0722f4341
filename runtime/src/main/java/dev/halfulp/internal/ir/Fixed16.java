package dev.halfulp.internal.ir;

/**
 * The fixed16 product. Each row of the left factor and each column of the right is cut into blocks of {@link Contraction#BLOCK}
 * terms, and each block is rounded to integers of 16 bits, its codes, under one power of two. That power leaves the codes a
 * Euclidean length of at most {@link #LONGEST} + 8, so by the Cauchy-Schwarz inequality every partial sum of the products of two
 * blocks fits 32 bits, and hardware may add them in any order.
 */
public final class Fixed16 {
    /** The first exponent, E, scales a block's largest magnitude to [2^9, 2^10), unless E would exceed its limit. */
    public static final int FIRST_BITS = 9;

    public static final int LARGEST_FIRST_EXPONENT = 110;

    /**
     * The most that is added to E. Each step doubles the codes, and is taken while their length stays within
     * {@link #LONGEST}.
     */
    public static final int MOST_DOUBLINGS = 5;

    public static final int LONGEST = 32000;

    /** Adding this to a number below 2^22 leaves the nearest integer in the low bits of an f32. */
    private static final float ROUNDER = 0x1.8p23f;

    private Fixed16() {}

    /** 2^e for a block, or NaN if any of its values is not finite. */
    public static float scale(float[] block, int count) {
        float largest = 0;
        for (int k = 0; k < count; k++) {
            largest = Math.max(largest, Math.abs(block[k]));
        }
        if (!Float.isFinite(largest)) {
            return Float.NaN;
        }
        int first = Math.min(FIRST_BITS - Math.getExponent(largest), LARGEST_FIRST_EXPONENT);
        double scale = Math.scalb(1.0, first);
        int squares = 0;
        for (int k = 0; k < count; k++) {
            int above = (int) Math.ceil(Math.abs(block[k]) * scale);
            squares += above * above;
        }
        int doublings = MOST_DOUBLINGS;
        while (squares > mostSquares(doublings)) {
            doublings--;
        }
        return Math.scalb(1f, first + doublings);
    }

    /** The largest S that allows some doublings. S sums the squares of the magnitudes, each scaled by 2^E and rounded up. */
    public static int mostSquares(int doublings) {
        return (LONGEST * LONGEST) >> (2 * doublings);
    }

    /** An i32 whose low 16 bits are the code of an f32, given 2^e. */
    public static Node code(Node value, Node scale) {
        return value.fma(scale, value.like(ROUNDER)).bits();
    }

    /** Adds the integer sum of one more pair of blocks to a total. The units are 2^-e for each block. */
    public static Node accumulate(Node total, Node sum, Node leftUnit, Node rightUnit) {
        return sum.convert(Type.F32).mul(leftUnit).fma(rightUnit, total);
    }
}
