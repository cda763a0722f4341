package dev.halfulp.internal.cpu.loop;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.halfulp.internal.cpu.loop.IntegerTile.Words;
import java.lang.foreign.MemorySegment;

/** An {@link IntegerTile} in plain Java. It unpacks each block into arrays, whose dot products the JIT vectorises. */
final class PlainIntegerTile extends Invocation {
    private final IntegerTile tile;
    private final Words words;
    private final short[] row;
    private final short[][] columns;

    PlainIntegerTile(IntegerTile tile) {
        super(IntegerTile.ARRAYS, IntegerTile.SCALARS);
        this.tile = tile;
        words = tile.words();
        row = new short[IntegerTile.BLOCK * words.terms];
        columns = new short[tile.width()][row.length];
    }

    @Override
    public void run(long panels, long length, Scratch scratch) {
        long rows = tile.rows(scalars[IntegerTile.TILES]);
        for (long panel = 0; panel < panels; panel++) {
            for (long first = 0; first < length; first += IntegerTile.BLOCK) {
                int count = (int) Math.min(length - first, IntegerTile.BLOCK);
                long block = offsets[IntegerTile.PANELS] + panel * strides[IntegerTile.PANELS] + tile.panelBytes(first);
                readColumns(block + tile.headerBytes(), count);
                long sums = offsets[IntegerTile.SUMS] + panel * tile.width() * Integer.BYTES;
                for (long k = 0; k < rows; k++) {
                    long at = sums + k * strides[IntegerTile.SUMS];
                    if (first == 0 && scalars[IntegerTile.ADDS] == 0) {
                        segments[IntegerTile.SUMS]
                                .asSlice(at, (long) tile.width() * Integer.BYTES)
                                .fill((byte) 0);
                    }
                    take(first / IntegerTile.BLOCK * rows + k, count, block, at);
                }
            }
        }
    }

    private void readColumns(long at, int count) {
        MemorySegment panels = segments[IntegerTile.PANELS];
        for (int word = 0; word < count; word++) {
            for (short[] column : columns) {
                for (int k = word * words.terms; k < (word + 1) * words.terms; k++, at += words.termBytes) {
                    column[k] = words == Words.CODES
                            ? panels.get(JAVA_SHORT, at)
                            : widen(panels.get(JAVA_BYTE, at), words.unsignedPanels);
                }
            }
        }
    }

    private void readRow(long at, int terms) {
        MemorySegment left = segments[IntegerTile.LEFT];
        if (words.terms == 2) {
            MemorySegment.copy(left, JAVA_SHORT, at, row, 0, terms);
            return;
        }
        for (int k = 0; k < terms; k++) {
            row[k] = widen(left.get(JAVA_BYTE, at + k), words.unsignedLeft);
        }
    }

    private static short widen(byte value, boolean unsigned) {
        return (short) (unsigned ? value & 0xff : value);
    }

    /** Adds the products of one block of a left row with the block of a panel that has been read. */
    private void take(long ofLeft, int count, long block, long at) {
        int terms = count * words.terms;
        readRow(offsets[IntegerTile.LEFT] + ofLeft * IntegerTile.ROW_BYTES, terms);
        MemorySegment sums = segments[IntegerTile.SUMS];
        for (int column = 0; column < columns.length; column++, at += Integer.BYTES) {
            int sum = dot(row, columns[column], terms);
            if (words == Words.CODES) {
                float leftUnit =
                        segments[IntegerTile.UNITS].get(JAVA_FLOAT, offsets[IntegerTile.UNITS] + ofLeft * Float.BYTES);
                float rightUnit = segments[IntegerTile.PANELS].get(JAVA_FLOAT, block + (long) column * Float.BYTES);
                sums.set(JAVA_FLOAT, at, Math.fma((float) sum * leftUnit, rightUnit, sums.get(JAVA_FLOAT, at)));
            } else {
                sums.set(JAVA_INT, at, sums.get(JAVA_INT, at) + sum);
            }
        }
    }

    private static int dot(short[] a, short[] b, int terms) {
        int sum = 0;
        for (int k = 0; k < terms; k++) {
            sum += a[k] * b[k];
        }
        return sum;
    }
}
