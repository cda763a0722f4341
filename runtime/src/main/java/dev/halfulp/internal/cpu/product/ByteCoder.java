package dev.halfulp.internal.cpu.product;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;

/** Lays out a factor of bytes. A word has neighbouring terms. */
final class ByteCoder extends Coder {
    private static final Routine WIDEN_SIGNED = widening(true);
    private static final Routine WIDEN_UNSIGNED = widening(false);

    private final MemorySegment source;

    private final Type type;
    private final SharedLoops loops;
    private final Scratch scratch;

    private final byte[] line;
    private Invocation toWords;
    private byte[] block;

    ByteCoder(Factors.Factor factor, Type type, IntegerTile tile, SharedLoops loops, Scratch scratch) {
        super(factor, tile);
        this.type = type;
        this.loops = loops;
        this.scratch = scratch;
        source = ((HostMemory) factor.memory()).segment();

        line = new byte[blockTerms];
    }

    @Override
    void blockOfRows(long position, int rows, int terms, MemorySegment target, long offset, long units) {
        int length = tile.words().count(terms) * tile.words().terms;
        MemorySegment bytes = source;
        long start = position;
        long stride = factor.outerStride();
        if (factor.depthStride() != 1 || terms != length) {
            bytes = scratch.area(Scratch.Area.ROWS, (long) rows * length);
            start = 0;
            stride = length;
            Arrays.fill(line, terms, length, (byte) 0);
            for (int row = 0; row < rows; row++) {
                read(position + row * factor.outerStride(), factor.depthStride(), terms);
                MemorySegment.copy(line, 0, bytes, JAVA_BYTE, row * stride, length);
            }
        }
        if (toWords == null) {
            toWords = tile.words().terms == 4
                    ? loops.move(Move.COPY, Type.I32)
                    : loops.map("widen " + type, type == Type.I8 ? WIDEN_SIGNED : WIDEN_UNSIGNED, new BitSet());
        }
        toWords.point(0, bytes, start, stride);
        toWords.point(1, target, offset, IntegerTile.ROW_BYTES);
        toWords.run(rows, tile.words().count(terms), scratch);
    }

    /** From two bytes, which are read as the bits of an f16, to a word with 16 bits for each. */
    private static Routine widening(boolean signed) {
        return Routine.of(Type.F16, pair -> {
            Node bits = pair.bits();
            Node word = bits.or(bits.shiftLeft(Byte.SIZE)).and(0x00ff00ff);
            return signed ? word.or(word.and(0x00800080).mul(0x1fe)) : word;
        });
    }

    @Override
    void blockOfPanels(long position, int columns, int terms, MemorySegment target, long offset, long stride) {
        if (block == null) {
            block = new byte[IntegerTile.BLOCK * tile.lineBytes()];
        }
        int ofWord = tile.words().terms;
        int bytes = tile.words().count(terms) * tile.lineBytes();
        for (int first = 0; first < columns; first += tile.width(), offset += stride) {
            int width = Math.min(columns - first, tile.width());
            Arrays.fill(block, terms / ofWord * tile.lineBytes(), bytes, (byte) 0);
            for (int k = 0; k < terms; k++) {
                read(position + first * factor.outerStride() + k * factor.depthStride(), factor.outerStride(), width);
                int at = k / ofWord * tile.lineBytes() + k % ofWord;
                for (int column = 0; column < width; column++) {
                    block[at + column * ofWord] = line[column];
                }
            }
            MemorySegment.copy(block, 0, target, JAVA_BYTE, offset, bytes);
        }
    }

    private void read(long position, long step, int count) {
        if (step == 1) {
            MemorySegment.copy(source, JAVA_BYTE, position, line, 0, count);
            return;
        }
        for (int k = 0; k < count; k++) {
            line[k] = source.get(JAVA_BYTE, position + k * step);
        }
    }
}
