package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.ir.Summation;
import java.lang.foreign.MemorySegment;

/** The operands of one {@link Body}. Generated code reads the fields directly. */
final class Frame {
    /** The elements in a tile, which is also a block of a sum. */
    static final int TILE = Summation.BLOCK;

    static final int TILE_BYTES = TILE * Double.BYTES;

    /** The most blocks that one call of a fold takes. */
    static final int BLOCKS = 64;

    /** The inputs, then the outputs. */
    final MemorySegment[] segments;

    /** Where the tile starts in each segment, in bytes. */
    final long[] offsets;

    /** For a fold, the bytes from each block of an array to the next, and the result of each block. */
    final long[] strides;

    long[] folded;

    /** For a micro-kernel, each left row as an array of floats or of doubles. */
    Object[] rows;

    final long[] scalars;
    final Staging staging;

    Frame(int arrays, int scalarCount, Staging staging) {
        this.segments = new MemorySegment[arrays];
        this.offsets = new long[arrays];
        this.strides = new long[arrays];
        this.scalars = new long[scalarCount];
        this.staging = staging;
    }

    void point(int array, MemorySegment segment, long offset) {
        segments[array] = segment;
        offsets[array] = offset;
    }
}
