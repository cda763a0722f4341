package dev.halfulp.internal.cpu.trees;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.TreeLoop;
import java.lang.foreign.MemorySegment;

/** The {@link TreeLoop}s in plain Java, for an emitter that has no machine code for them. */
final class JavaTreeLoop extends Invocation {
    private final TreeLoop loop;

    JavaTreeLoop(TreeLoop loop) {
        super(loop.arrays, 0);
        this.loop = loop;
    }

    @Override
    public void run(long rows, long length, Scratch scratch) {
        for (int row = 0; row < rows; row++) {
            switch (loop) {
                case MARKS_F32 ->
                    search(segments[TreeLoop.VALUES].get(JAVA_FLOAT, start(TreeLoop.VALUES, row)), row, length);
                case MARKS_F64 ->
                    search(segments[TreeLoop.VALUES].get(JAVA_DOUBLE, start(TreeLoop.VALUES, row)), row, length);
                case GATES, SUMS_F32, SUMS_F64 -> follow(row, length);
            }
        }
    }

    private void search(double value, int row, long leaves) {
        MemorySegment program = segments[TreeLoop.PROGRAM];
        long first = offsets[TreeLoop.PROGRAM];
        long node = 1;
        while (node < leaves) {
            node = 2 * node + (value >= program.get(JAVA_DOUBLE, first + node * Double.BYTES) ? 0 : 1);
        }
        mark(
                segments[TreeLoop.LINES],
                offsets[TreeLoop.LINES] + program.get(JAVA_LONG, first + node * Long.BYTES),
                row);
    }

    /** Sets a row's bit in the line at an offset. */
    static void mark(MemorySegment lines, long line, int row) {
        long at = line + row % TreeLoop.LINE;
        lines.set(JAVA_BYTE, at, (byte) (lines.get(JAVA_BYTE, at) | 1 << (row / TreeLoop.LINE)));
    }

    private void follow(int row, long records) {
        for (long record = 0; record < records; record++) {
            long at = offsets[TreeLoop.PROGRAM] + record * loop.recordBytes;
            if (loop == TreeLoop.GATES) {
                gate(line(row, at, 0), line(row, at, 1), line(row, at, 2), line(row, at, 3));
            } else {
                add(line(row, at, 0), start(TreeLoop.WEIGHTS, row) + field(at, 1), start(TreeLoop.TOTALS, row));
            }
        }
    }

    private int field(long record, int field) {
        return segments[TreeLoop.PROGRAM].get(JAVA_INT, record + (long) field * Integer.BYTES);
    }

    private long start(int array, long row) {
        return offsets[array] + row * strides[array];
    }

    private long line(long row, long record, int field) {
        return start(TreeLoop.LINES, row) + field(record, field);
    }

    private void gate(long target, long a, long b, long c) {
        MemorySegment lines = segments[TreeLoop.LINES];
        for (int k = 0; k < TreeLoop.LINE; k += Long.BYTES) {
            long bits = lines.get(JAVA_LONG, a + k) | (lines.get(JAVA_LONG, b + k) & ~lines.get(JAVA_LONG, c + k));
            lines.set(JAVA_LONG, target + k, bits);
        }
    }

    private void add(long line, long firstWeight, long firstTotal) {
        MemorySegment lines = segments[TreeLoop.LINES];
        MemorySegment weights = segments[TreeLoop.WEIGHTS];
        MemorySegment totals = segments[TreeLoop.TOTALS];
        for (int k = 0; k < TreeLoop.LINE; k++) {
            long weight = firstWeight + Byte.toUnsignedLong(lines.get(JAVA_BYTE, line + k)) * loop.type.bytes();
            long total = firstTotal + (long) k * loop.type.bytes();
            if (loop == TreeLoop.SUMS_F32) {
                totals.set(JAVA_FLOAT, total, totals.get(JAVA_FLOAT, total) + weights.get(JAVA_FLOAT, weight));
            } else {
                totals.set(JAVA_DOUBLE, total, totals.get(JAVA_DOUBLE, total) + weights.get(JAVA_DOUBLE, weight));
            }
        }
    }
}
