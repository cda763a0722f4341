package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Summation;
import java.lang.foreign.MemorySegment;

/** The operands of one {@link Loop} over one tile. Generated code reads the fields directly. */
final class Frame {
    /** The elements in a tile, which is also a block of a sum. */
    static final int TILE = Summation.BLOCK;

    static final int TILE_BYTES = TILE * Double.BYTES;

    /** How many arrays a pass may use between its loops. */
    static final int SPILLS = 8;

    /** The most blocks that one call takes. */
    static final int BLOCKS = 64;

    /** The loop's inputs, its outputs, and the spills. */
    final MemorySegment[] segments;

    /** Where the tile starts in each segment, in bytes. */
    final long[] offsets;

    /** The bytes from each block of an array to the next. */
    final long[] strides;

    /** For a fold, each input that is a widened half. */
    final float[][] widened;

    final long[] scalars;

    /** The result of each block of a fold. */
    final long[] folded = new long[BLOCKS];

    final Staging staging;

    /** For loops that have no scalars, spill nothing and finish every lane. */
    Frame(int arrays) {
        this(arrays, 0, null);
    }

    Frame(int arrays, int scalarCount, Staging staging) {
        this.segments = new MemorySegment[arrays + SPILLS];
        this.offsets = new long[arrays + SPILLS];
        this.strides = new long[arrays + SPILLS];
        this.widened = new float[arrays][];
        this.scalars = new long[scalarCount];
        this.staging = staging;
        for (int spill = 0; staging != null && spill < SPILLS; spill++) {
            segments[arrays + spill] = staging.spills;
            offsets[arrays + spill] = spill * Staging.SPILL_STRIDE;
        }
    }

    void point(int array, MemorySegment segment, long offset) {
        segments[array] = segment;
        offsets[array] = offset;
    }
}
