package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.cpu.loop.TreeLoop;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Some consecutive trees in bit-sliced form: as boolean logic on lines, each of which has a bit for each row of a
 * block.
 *
 * <ol>
 *   <li>Each row is marked in the line of the first threshold that its value is at most. A running OR over a feature's lines then
 *       gives, for each threshold, the rows that go left.
 *   <li>Let P(i) be the rows that end at a tree's leaf i or to the right of it. A split has one boundary between leaves, and one gate
 *       gives its line: {@code P(middle) = P(end) | (P(first) & ~left)}.
 *   <li>Bit b of the Gray code of a leaf's number is set on runs of leaves, so its plane is an OR of differences of those lines.
 *   <li>Eight planes are transposed into a byte for each row, which picks the weight to add.
 * </ol>
 *
 * A byte tells only 256 leaves apart, so a larger tree is cut into pieces. A row takes -0 from the pieces that it does not end in,
 * which changes no sum.
 *
 * @param cuts those of each feature that is tested. Their lines lie between {@link #FIRST_MARK} and the end of the marks
 * @param gates the records of {@link TreeLoop#GATES}
 * @param terms the records of {@link TreeLoop#SUMS_F64}
 * @param weights in the type of the forest's sums
 */
record Circuit(
        List<Cuts> cuts,
        int endOfMarks,
        int lines,
        List<Round> rounds,
        MemorySegment gates,
        MemorySegment terms,
        MemorySegment weights) {
    static final int ROWS = TreeLoop.LINE * Byte.SIZE;

    /** The most pieces in a round. Their planes take half of the first-level cache. */
    static final int PIECES = 32;

    /**
     * The distance, in lines, between two planes of a piece. An odd number spreads the planes over the cache's sets.
     */
    static final int PLANE_STRIDE = PIECES + 1;

    /** The index of the line of all ones. The planes come before it, and a line of all zeros after it. */
    static final int ONES = Byte.SIZE * PLANE_STRIDE;

    static final int ZEROS = ONES + 1;
    static final int FIRST_MARK = ZEROS + 1;

    /** The gates that fill the planes of some pieces, and the sums to which those pieces' weights are then added. */
    record Round(int firstGate, int gates, int pieces, List<Sum> sums) {}

    /** Some terms of an output, in the order of the trees. */
    record Sum(int output, int firstTerm, int terms) {}
}
