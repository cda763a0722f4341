package dev.halfulp.internal.cpu;

import java.lang.foreign.MemorySegment;
import dev.halfulp.internal.ir.Summation;

/** The operands of one {@link Loop} over one tile. Generated code reads the fields directly. */
final class Frame {
    /** The elements in a tile, which is also a block of a sum. */
    static final int TILE = Summation.BLOCK;

    static final int TILE_BYTES = TILE * Double.BYTES;

    /** The loop's inputs, then its outputs. */
    final MemorySegment[] segments;

    /** Where the tile starts in each segment, in bytes. */
    final long[] offsets;

    final long[] scalars;

    /** For each vector, a bit for each lane that the vector loop could not finish. */
    final short[] unfinished = new short[TILE / 2];

    /** Room for a fold to take a vector apart. */
    final MemorySegment lanes;

    Frame(int arrays, int scalarCount, MemorySegment lanes) {
        this.segments = new MemorySegment[arrays];
        this.offsets = new long[arrays];
        this.scalars = new long[scalarCount];
        this.lanes = lanes;
    }
}
