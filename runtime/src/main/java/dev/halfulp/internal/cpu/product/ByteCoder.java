package dev.halfulp.internal.cpu.product;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Lays out a factor of bytes. A word has neighbouring terms. */
final class ByteCoder extends Coder {
    private final MemorySegment source;

    /** What keeps the value of a byte whose sign has been extended. */
    private final int mask;

    private final byte[] line;
    private final short[] widened;
    private byte[] block;

    ByteCoder(Factors.Factor factor, Type type, IntegerTile tile) {
        super(factor, tile);
        source = ((HostMemory) factor.memory()).segment();
        mask = type == Type.U8 ? 0xff : -1;
        line = new byte[blockTerms];
        widened = new short[blockTerms];
    }

    @Override
    void blockOfRows(long position, int rows, int terms, MemorySegment target, long offset, long units) {
        int length = tile.words().count(terms) * tile.words().terms;
        Arrays.fill(line, terms, length, (byte) 0);
        for (int row = 0; row < rows; row++, offset += IntegerTile.ROW_BYTES) {
            read(position + row * factor.outerStride(), factor.depthStride(), terms);
            if (tile.words().terms == 2) {
                widen(line, mask, widened, length);
                MemorySegment.copy(widened, 0, target, JAVA_SHORT, offset, length);
            } else {
                MemorySegment.copy(line, 0, target, JAVA_BYTE, offset, length);
            }
        }
    }

    private static void widen(byte[] bytes, int mask, short[] widened, int length) {
        for (int k = 0; k < length; k++) {
            widened[k] = (short) (bytes[k] & mask);
        }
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
