package dev.halfulp.internal.cpu.product;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Fixed16;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * Rounds a factor to the codes of {@link Fixed16}. A word has a term from each half of its block, so that no lanes are shuffled.
 *
 * <p>A block's exponent is the largest e for which 2^(e - E) sqrt(S) is at most {@link Fixed16#LONGEST}. Let N be the Euclidean length
 * of its n terms. Rounding their magnitudes up adds at most sqrt(n) to the length, so 2^-E sqrt(S) lies between N and N + 2^-E sqrt(n).
 * Where both ends give one exponent, S is not needed. For 19 blocks in 20 it is enough to know that 2^-E is at most N / 512, and for
 * most others to find E.
 */
final class Fixed16Coder extends Coder {
    /** What turns those ends, squared, into fractions of the longest length. They also allow for the rounding of an f32 sum. */
    private static final double LOW = 0.9999 / Fixed16.LONGEST / Fixed16.LONGEST;

    private static final double HIGH = 1.0001 / Fixed16.LONGEST / Fixed16.LONGEST;

    /** Above this N^2, the squares that underflow do not count, and E is below its cap. */
    private static final double LEAST_SQUARES = 0x1p-100;

    /** The bytes of the rows that are coded at a time, which stay in the first-level cache between their two readings. */
    private static final int TOGETHER_BYTES = 16 << 10;

    private static final int EXPONENT_BITS = 0x7f800000;
    private static final Routine PAIR = pair();
    private static final BitSet SCALE_IS_PER_ROW = BitSet.valueOf(new long[] {1 << 2});

    private final Type stored;
    private final SharedLoops loops;
    private final Scratch scratch;
    private final Packer packer;
    private final Invocation sumSquares;
    private final Invocation round;
    private final double[] squares = new double[MOST_LINES];
    private final float[] scales = new float[MOST_LINES];
    private final float[] units = new float[MOST_LINES];
    private final int[] bits = new int[Contraction.BLOCK];
    private final float[] block = new float[Contraction.BLOCK];

    Fixed16Coder(Factors.Factor factor, Type stored, IntegerTile tile, SharedLoops loops, Scratch scratch) {
        super(factor, tile);
        this.stored = stored;
        this.loops = loops;
        this.scratch = scratch;
        packer = new Packer(factor, stored, loops, scratch);
        sumSquares = loops.foldOfArrays(Type.F32, 2);
        round = loops.map("fixed16 codes", PAIR, SCALE_IS_PER_ROW);
    }

    private static Routine pair() {
        Node scale = new Node.Input(Type.F32, 2);
        Node low = Fixed16.code(new Node.Input(Type.F32, 0), scale).and(0xffff);
        Node high = Fixed16.code(new Node.Input(Type.F32, 1), scale).shiftLeft(Short.SIZE);
        return new Routine(Collections.nCopies(3, Type.F32), List.of(), List.of(low.or(high)));
    }

    @Override
    void blockOfRows(long position, int rows, int terms, MemorySegment target, long offset, long unitsAt) {
        code(position, rows, terms, target, offset);
        MemorySegment.copy(units, 0, target, JAVA_FLOAT, unitsAt, rows);
    }

    @Override
    void blockOfPanels(long position, int columns, int terms, MemorySegment target, long offset, long stride) {
        MemorySegment lines = scratch.area(Scratch.Area.STAGED_PANEL, (long) columns * IntegerTile.ROW_BYTES);
        code(position, columns, terms, lines, 0);
        var byWord = new Factors.Factor(new HostMemory(lines, () -> {}), 0, 1, IntegerTile.BLOCK, 0);
        var transposer = new Packer(byWord, Type.F32, loops, scratch);
        for (int first = 0; first < columns; first += tile.width(), offset += stride) {
            int width = Math.min(columns - first, tile.width());
            MemorySegment.copy(units, first, target, JAVA_FLOAT, offset, width);
            transposer.lines(
                    (long) first * IntegerTile.BLOCK,
                    tile.words().count(terms),
                    width,
                    target.asSlice(offset + tile.headerBytes()),
                    tile.width());
        }
    }

    /** Writes the words of one block of some lines, line after line, and leaves their units. */
    private void code(long position, int lines, int terms, MemorySegment target, long offset) {
        int length = 2 * tile.words().count(terms);
        boolean inPlace = stored == Type.F32 && factor.depthStride() == 1 && terms == length;
        long stride = (inPlace ? factor.outerStride() : length) * Float.BYTES;
        MemorySegment floats = inPlace ? packer.source : scratch.area(Scratch.Area.ROWS, lines * stride);
        if (!inPlace) {
            packer.lines(position, lines, terms, floats, length);
        }
        long scalesAt = MOST_LINES * Double.BYTES;
        MemorySegment aside = scratch.area(Scratch.Area.LANES, scalesAt + MOST_LINES * Float.BYTES);
        int together = TOGETHER_BYTES / Float.BYTES / length;
        double slack = Math.sqrt(terms) / (1 << Fixed16.FIRST_BITS);
        for (int first = 0; first < lines; first += together) {
            int count = Math.min(lines - first, together);
            long start = (inPlace ? position * Float.BYTES : 0) + first * stride;
            sumSquares.point(0, floats, start, stride);
            sumSquares.point(1, floats, start, stride);
            sumSquares.point(2, aside, 0, Double.BYTES);
            sumSquares.run(count, length, scratch);
            MemorySegment.copy(aside, JAVA_DOUBLE, 0, squares, 0, count);
            for (int k = 0; k < count; k++) {
                scales[k] = scale(squares[k], slack, floats, start + k * stride, length);
                units[first + k] = 1 / scales[k];
            }
            MemorySegment.copy(scales, 0, aside, JAVA_FLOAT, scalesAt, count);
            round.point(0, floats, start, stride);
            round.point(1, floats, start + (long) length / 2 * Float.BYTES, stride);
            round.point(2, aside, scalesAt, Float.BYTES);
            round.point(3, target, offset + (long) first * IntegerTile.ROW_BYTES, IntegerTile.ROW_BYTES);
            round.run(count, length / 2, scratch);
        }
    }

    /** Takes sqrt(n) / 512 too. */
    private float scale(double sumOfSquares, double slack, MemorySegment floats, long offset, int length) {
        int exponent = exponent(sumOfSquares * LOW);
        if (sumOfSquares > LEAST_SQUARES
                && sumOfSquares <= Float.MAX_VALUE
                && (exponent == exponent(sumOfSquares * (1 + slack) * (1 + slack) * HIGH)
                        || exponent == leastExponent(sumOfSquares, slack * largestPower(floats, offset, length)))) {
            return Float.intBitsToFloat((exponent + Float.MAX_EXPONENT) << (Float.PRECISION - 1));
        }
        MemorySegment.copy(floats, JAVA_FLOAT_UNALIGNED, offset, block, 0, length);
        return Fixed16.scale(block, length);
    }

    /** That of a block whose length grows by some amount. */
    private static int leastExponent(double sumOfSquares, double growth) {
        double length = Math.sqrt(sumOfSquares) + growth;
        return exponent(length * length * HIGH);
    }

    /** The largest magnitude of a block, rounded down to a power of two. */
    private float largestPower(MemorySegment floats, long offset, int length) {
        MemorySegment.copy(floats, JAVA_INT_UNALIGNED, offset, bits, 0, length);
        int largest = 0;
        for (int k = 0; k < length; k++) {
            largest = Math.max(largest, bits[k] & EXPONENT_BITS);
        }
        return Float.intBitsToFloat(largest);
    }

    /** The largest e for which 4^e times a number is below 1. */
    private static int exponent(double squares) {
        return (-Math.getExponent(squares) - 1) >> 1;
    }
}
