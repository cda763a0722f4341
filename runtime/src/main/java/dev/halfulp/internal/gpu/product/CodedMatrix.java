package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;

/**
 * How a factor of a product of integers lies in words of four signed bytes, so that a wave reads the operands of a matrix instruction
 * straight from global memory, in one piece.
 *
 * <p>A matrix is a series of strips of {@link #LINES} rows or columns. A strip starts with a header word for each block and line:
 * 2^-e in fixed16, and for bytes what makes up for the flipped sign bits of unsigned ones. Then come its steps of {@link #STEP}
 * terms, each with one plane for bytes and two for fixed16. A plane has a chunk of four words for each pair of lines and each
 * quarter of the step, as {@link #chunk} orders them.
 *
 * @param planes 1 or 2
 */
record CodedMatrix(int planes) {
    static final int LINES = 16;
    static final int STEP = 32;
    static final int QUARTERS = 4;
    static final int CHUNK = 4;
    static final int PLANE = LINES * STEP / Integer.BYTES;

    /** The depth is padded with zeros to a multiple of this. */
    static final int PADDED = 2 * STEP;

    static CodedMatrix of(Type type) {
        return new CodedMatrix(type.isByte() ? 1 : 2);
    }

    int stepWords() {
        return planes * PLANE;
    }

    long stripWords(int depth) {
        return (long) LINES * Math.ceilDiv(depth, Contraction.BLOCK) + 2L * stepWords() * Math.ceilDiv(depth, PADDED);
    }

    long matrixWords(int depth, int lines) {
        return stripWords(depth) * Math.ceilDiv(lines, LINES);
    }

    /** A loop loads one step ahead, so there is room for one after the last. */
    long bytes(int matrices, int depth, int lines) {
        return (Math.multiplyExact(matrixWords(depth, lines), matrices) + stepWords()) * Integer.BYTES;
    }

    /** The words before a strip's first step. */
    static Node headerWords(ProgramBuilder code, Node depth) {
        return code.compute(code.ceilDiv(depth, Contraction.BLOCK).mul(LINES));
    }

    /** Where in a plane the chunk starts that has a line's words of a quarter. */
    static Node chunk(Node line, Node quarter) {
        return line.shiftRight(1).mul(QUARTERS).add(quarter).mul(CHUNK);
    }

    /** Where in its chunk a word of a line lies. A line's two are neighbours, unless the lines are interleaved. */
    static Node inChunk(Node line, Node word, boolean interleaved) {
        return interleaved
                ? word.and(1).mul(2).add(line.and(1))
                : line.and(1).mul(2).add(word.and(1));
    }
}
