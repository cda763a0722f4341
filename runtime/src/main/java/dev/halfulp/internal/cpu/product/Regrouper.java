package dev.halfulp.internal.cpu.product;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.IntegerTile.Grouping;
import dev.halfulp.internal.cpu.loop.IntegerTile.Words;
import java.lang.foreign.MemorySegment;

/** One thread's rearranging of coded words, in place, as a {@link Grouping} says. */
final class Regrouper {
    private static final int OCTETS_OF_A_ROW = IntegerTile.ROW_BYTES / Long.BYTES;
    private static final long SIGNS = 0x8000_8000_8000_8000L;
    private static final long HALVES = 0x0080_0080_0080_0080L;

    private final IntegerTile tile;
    private final boolean splits;
    private final boolean pairs;

    private final long[] row = new long[OCTETS_OF_A_ROW];
    private final long[] twoRows = new long[2 * OCTETS_OF_A_ROW];
    private final int[] lines;
    private final int[] regrouped;

    Regrouper(IntegerTile tile) {
        this.tile = tile;
        splits = tile.words() == Words.CODES;
        pairs = tile.grouping() == Grouping.OCTETS;
        lines = new int[IntegerTile.BLOCK * tile.width()];
        regrouped = new int[lines.length];
    }

    /** Takes one block of some left rows. */
    void rows(MemorySegment memory, long offset, int rows, int terms) {
        int octets = tile.words().count(terms) / 2;
        for (int first = 0, together; first < rows; first += together) {
            together = pairs ? Math.min(rows - first, 2) : 1;
            long start = offset + (long) first * IntegerTile.ROW_BYTES;
            for (int each = 0; each < together; each++) {
                MemorySegment.copy(
                        memory, JAVA_LONG_UNALIGNED, start + (long) each * IntegerTile.ROW_BYTES, row, 0, octets);
                for (int k = 0; k < octets; k += 2) {
                    twoRows[k * together + each] = firstOctet(row[k], row[k + 1]);
                    twoRows[(k + 1) * together + each] = secondOctet(row[k], row[k + 1]);
                }
            }
            MemorySegment.copy(twoRows, 0, memory, JAVA_LONG_UNALIGNED, start, together * octets);
        }
    }

    /** Takes a whole panel. */
    void panel(MemorySegment memory, long offset, int terms) {
        int words = tile.words().count(terms);
        int width = tile.width();
        // How far apart neighbouring columns are to lie, and the two words of an octet.
        int across = pairs ? 2 : 1;
        int along = pairs ? 1 : width;
        for (int done = 0; done < words; done += IntegerTile.BLOCK) {
            long start = offset + tile.panelBytes(done) + tile.headerBytes();
            int count = Math.min(words - done, IntegerTile.BLOCK) * width;
            MemorySegment.copy(memory, JAVA_INT_UNALIGNED, start, lines, 0, count);
            for (int group = 0; group < count; group += IntegerTile.UNROLLED * width) {
                for (int column = 0; column < width; column++) {
                    long one = octetAt(group + column);
                    long other = octetAt(group + 2 * width + column);
                    put(firstOctet(one, other), group + across * column, along);
                    put(secondOctet(one, other), group + 2 * width + across * column, along);
                }
            }
            MemorySegment.copy(regrouped, 0, memory, JAVA_INT_UNALIGNED, start, count);
        }
    }

    private long octetAt(int word) {
        return Integer.toUnsignedLong(lines[word]) | (long) lines[word + tile.width()] << Integer.SIZE;
    }

    private void put(long octet, int word, int along) {
        regrouped[word] = (int) octet;
        regrouped[word + along] = (int) (octet >>> Integer.SIZE);
    }

    private long firstOctet(long one, long other) {
        return splits ? lowBytes(rounded(one) >>> Byte.SIZE, rounded(other) >>> Byte.SIZE) : one;
    }

    private long secondOctet(long one, long other) {
        return splits ? lowBytes(one, other) : other;
    }

    /** Adds 128 to each of four codes, with no carry from one to the next. That leaves the high byte that goes with a signed low one. */
    private static long rounded(long codes) {
        return ((codes & ~SIGNS) + HALVES) ^ (codes & SIGNS);
    }

    private static long lowBytes(long one, long other) {
        return lowBytes(one) | lowBytes(other) << Integer.SIZE;
    }

    private static long lowBytes(long codes) {
        long bytes = codes & 0x00ff_00ff_00ff_00ffL;
        long twos = (bytes | bytes >>> Byte.SIZE) & 0x0000_ffff_0000_ffffL;
        return (twos | twos >>> Short.SIZE) & 0xffff_ffffL;
    }
}
