package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.ir.Fixed16;
import dev.halfulp.internal.ir.Type;

/**
 * The micro-kernel of a product of integers. It multiplies words, each of which holds two or four terms of one row or column, and
 * adds the results to sums in memory.
 *
 * <p>A run takes a number of panels, and the words of a row, a multiple of {@link #UNROLLED}. Those are cut into blocks of
 * {@link #BLOCK}. For each panel and each of its blocks in turn, which stays in the first-level cache, it goes down the rows:
 * {@link #TILES} tiles of {@link Tile#ROWS}, and then the rest.
 *
 * @param width the columns of a panel
 * @param rest the rows after the whole tiles, or 0
 */
public record IntegerTile(Words words, int width, int rest, Grouping grouping) {
    public static final int BLOCK = 128;
    public static final int UNROLLED = 4;

    /** What a left row takes of each block, however short the block is. */
    public static final int ROW_BYTES = BLOCK * Integer.BYTES;

    /** Block after block, and within a block row after row. */
    public static final int LEFT = 0;

    /** For fixed16, the f32 2^-e of each of those. */
    public static final int UNITS = 1;

    /** A panel's block has that f32 for each column if it is of fixed16, and then a line of all its columns for each word. */
    public static final int PANELS = 2;

    /** The f32 totals of fixed16, or the i32 sums of bytes. Those of the panels lie side by side. */
    public static final int SUMS = 3;

    /** Where the epilogue will store the results of the sums, which a tile may prefetch. It is never read. */
    public static final int RESULTS = 4;

    public static final int ARRAYS = 5;

    /** The scalar that counts the whole tiles, which may be none. */
    public static final int TILES = 0;

    /** The one that says how far a prefetch of the next block of the panels is to go on, for every {@link #UNROLLED} words. */
    public static final int PACE = 1;

    /** The one that says whether the sums go on from those in memory. With 0 they start from zero. */
    public static final int ADDS = 2;

    public static final int SCALARS = 3;

    /** Two products of an unsigned byte and a signed one of this magnitude add up to what 16 bits can hold. */
    public static final int SMALL = 64;

    /** What the words hold. */
    public enum Words {
        /** Two codes of {@link Fixed16}, on either side. */
        CODES(2, Short.BYTES, false, false),
        /** Two bytes, which on the left have been widened to 16 bits. The name says which kind the panels have. */
        SIGNED_PAIRS(2, 1, false, false),
        UNSIGNED_PAIRS(2, 1, true, false),
        /** Four bytes. The panels have the kind that the name says, and the left rows the other kind. */
        SIGNED_QUADS(4, 1, false, true),
        UNSIGNED_QUADS(4, 1, true, false),
        /** As {@link #SIGNED_QUADS}, but the panels' magnitudes are at most {@link #SMALL}. */
        SMALL_QUADS(4, 1, false, true),
        /** Four bytes, of the kind that the name says on both sides. Only Arm multiplies those. */
        ALL_SIGNED_QUADS(4, 1, false, false),
        ALL_UNSIGNED_QUADS(4, 1, true, true);

        public final int terms;

        /** Of one term in a panel. */
        public final int termBytes;

        public final boolean unsignedPanels;
        public final boolean unsignedLeft;

        Words(int terms, int termBytes, boolean unsignedPanels, boolean unsignedLeft) {
            this.terms = terms;
            this.termBytes = termBytes;
            this.unsignedPanels = unsignedPanels;
            this.unsignedLeft = unsignedLeft;
        }

        /** Those for factors of some types. Instructions on four bytes take one factor of each kind. */
        public static Words of(Type left, Type right, boolean hasQuads) {
            if (right.isFloat()) {
                return CODES;
            } else if (hasQuads && left != right) {
                return right == Type.U8 ? UNSIGNED_QUADS : SIGNED_QUADS;
            }
            return right == Type.U8 ? UNSIGNED_PAIRS : SIGNED_PAIRS;
        }

        /** The words of some terms, with the zeros that fill the last {@link #UNROLLED}. */
        public int count(int depth) {
            return Math.ceilDiv(depth, terms * UNROLLED) * UNROLLED;
        }
    }

    /** How the terms of each {@link #UNROLLED} words of a row or a column are rearranged once they have been coded. */
    public enum Grouping {
        /** They stay as {@link Words} says. */
        WORDS,
        /** Each of the eight codes is 256 * high + low, with both bytes signed. Two words have the high bytes, and two the low. */
        PLANES,
        /**
         * Codes become planes, and then two words count as one. A line of a panel has eight bytes of each column. The left rows go in
         * pairs, which take turns with eight bytes each; an odd last row stays by itself.
         */
        OCTETS
    }

    public IntegerTile(Words words, int width, int rest) {
        this(words, width, rest, Grouping.WORDS);
    }

    public IntegerTile withRest(int rows) {
        return new IntegerTile(words, width, rows, grouping);
    }

    /** The bytes of one word of all a panel's columns. */
    public int lineBytes() {
        return width * words.terms * words.termBytes;
    }

    /** The bytes before the first line of a panel's block. */
    public int headerBytes() {
        return words == Words.CODES ? width * Float.BYTES : 0;
    }

    /** The bytes of a panel of some words. */
    public long panelBytes(long length) {
        return Math.ceilDiv(length, BLOCK) * headerBytes() + length * lineBytes();
    }

    /** The left rows of a run with some whole tiles. */
    public long rows(long tiles) {
        return tiles * Tile.ROWS + rest;
    }
}
