package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.BitSet;
import java.util.Optional;

/**
 * Makes the loops that the schedules call. A loop runs over some rows of one length, and each of its arrays has its own
 * stride from row to row. An emitter belongs to one device, and may be used from many threads.
 */
public interface Emitter extends AutoCloseable {
    /** What runs, in words. */
    String description();

    /**
     * A loop that stores a routine's outputs. Its arrays are the inputs, then the outputs. An output may be exactly the same
     * memory as an input.
     *
     * @param perRow the inputs that have one element for a whole row
     */
    Loop map(Routine routine, BitSet perRow);

    /** Whether {@link #fold} takes a routine. It takes any whose outputs are its inputs, if none is per row. */
    boolean fuses(Routine routine, BitSet perRow);

    /**
     * A loop that reduces each row, of at most {@link Summation#BLOCK} elements, to one element of an array after the inputs:
     * floats or the products of two to their sum in the contract's order, as an f64, and integers to their maximum.
     */
    Loop fold(Routine routine, BitSet perRow);

    /** A loop that moves elements of a type. The type of the indices counts only for a move that has any. */
    Loop move(Move move, Type type, Type indexType);

    /**
     * A loop that stores the rows of its first array as the columns of its second, in the type's arithmetic. The rows and their
     * length must be multiples of {@link #squareSide}.
     */
    Loop transpose(Type type);

    int squareSide(Type type);

    /** The loop of {@link ColumnChains} for a matrix of a type. Only an emitter whose squares have a side over 1 has it. */
    default Loop columnChains(Type type) {
        throw new UnsupportedOperationException(description() + " transposes nothing in registers");
    }

    /** The bytes of a vector in a {@link Tile}. */
    int vectorBytes();

    /** The most vectors in a row of one. */
    int tileVectors();

    Loop tile(Tile tile);

    /** The layout of a product of integers, as a tile with no rest. */
    default IntegerTile integerTileOf(Contraction contraction) {
        return new IntegerTile(IntegerTile.Words.of(contraction.left(), contraction.right(), false), 16, 0);
    }

    /** Whether {@link IntegerTile.Words#SMALL_QUADS} are faster than the words of other unsigned and signed bytes. */
    default boolean prefersSmallQuads() {
        return false;
    }

    default Loop integerTile(IntegerTile tile) {
        return () -> new PlainIntegerTile(tile);
    }

    /** Whether a tile of chains stores any NaN as the canonical one, so that its sums can be a product's results as they are. */
    default boolean chainsAreCanonical() {
        return false;
    }

    /**
     * Runs work on a thread whose rounding, or whose flushing of subnormals, native code has changed. Loops do not depend on those,
     * but the schedules' own arithmetic in Java does, and an emitter that can reach them sets them right meanwhile.
     */
    default void withStandardArithmetic(Runnable work) {
        work.run();
    }

    /** Those of the prefilter, if this emitter can multiply bytes fast enough for it to pay. */
    default Optional<BoundLoops> boundLoops() {
        return Optional.empty();
    }

    /** A loop of bit-sliced trees, if this emitter has its own. */
    default Optional<Loop> treeLoop(TreeLoop loop) {
        return Optional.empty();
    }

    /** Frees every loop, and ends any work in the background. */
    @Override
    void close();
}
