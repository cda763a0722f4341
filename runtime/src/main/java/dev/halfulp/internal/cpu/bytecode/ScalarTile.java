package dev.halfulp.internal.cpu.bytecode;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Runs a {@link Tile} on one thread, in plain Java loops that the JIT can vectorise. */
final class ScalarTile extends Invocation {
    private final Tile tile;
    private final int width;

    /** Each left row of the tile at hand, as an array of floats or of doubles. */
    private final Object[] rows;

    /** The offsets of the panel at hand, and of its first row of sums. */
    private long panel;

    private long firstSums;

    ScalarTile(Tile tile, int rowBytes) {
        super(Tile.ARRAYS, Tile.SCALARS);
        this.tile = tile;
        width = rowBytes / tile.type().bytes();
        rows = tile.type() == Type.F32
                ? new float[tile.rows()][Summation.BLOCK]
                : new double[tile.rows()][Summation.BLOCK];
    }

    @Override
    public void run(long panels, long length, Scratch scratch) {
        long block = tile.order() == Tile.Order.CHAIN ? Contraction.BLOCK : length;
        for (long start = 0; start < length; start += block) {
            for (long k = 0; k < scalars[Tile.TILES]; k++) {
                runTile(k * tile.rows(), panels, start, (int) Math.min(block, length - start));
            }
        }
    }

    private void runTile(long first, long panels, long start, int length) {
        ValueLayout layout = tile.type() == Type.F32 ? JAVA_FLOAT_UNALIGNED : JAVA_DOUBLE_UNALIGNED;
        long rowBytes = width * layout.byteSize();
        firstSums = offsets[Tile.SUMS] + first * strides[Tile.SUMS];
        for (int row = 0; row < tile.rows(); row++) {
            long from = offsets[Tile.LEFT] + (first + row) * strides[Tile.LEFT] + start * layout.byteSize();
            MemorySegment.copy(segments[Tile.LEFT], layout, from, rows[row], 0, length);
            if (scalars[Tile.ADDS] == 0 && start == 0) {
                segments[Tile.SUMS].asSlice(sumsOf(row), panels * rowBytes).fill((byte) 0);
            }
        }
        for (long k = 0; k < panels; k++, firstSums += rowBytes) {
            panel = offsets[Tile.PANELS] + k * strides[Tile.PANELS] + start * rowBytes;
            if (tile.type() == Type.F32) {
                ofFloats(length);
            } else {
                ofDoubles(length);
            }
        }
    }

    private long sumsOf(int row) {
        return firstSums + row * strides[Tile.SUMS];
    }

    /** Sums f32 terms. The chain order is computed as the 64-lane order with a single lane. */
    private void ofFloats(int length) {
        int lanes = tile.order() == Tile.Order.CHAIN ? 1 : Summation.LANES;
        int steps = length / lanes;
        var ofPanel = new float[width];
        var stack = new float[Integer.numberOfTrailingZeros(lanes) + 1][tile.rows()][width];
        for (int turn = 0; turn < lanes; turn++) {
            int depth = Integer.bitCount(turn);
            for (float[] sums : stack[depth]) {
                Arrays.fill(sums, 0);
            }
            for (int step = 0; step < steps; step++) {
                long at = panel + (long) (turn * steps + step) * width * Float.BYTES;
                MemorySegment.copy(segments[Tile.PANELS], JAVA_FLOAT_UNALIGNED, at, ofPanel, 0, width);
                for (int row = 0; row < tile.rows(); row++) {
                    take(stack[depth][row], ((float[]) rows[row])[Tile.lane(turn) + step * lanes], ofPanel);
                }
            }
            for (int carries = turn; (carries & 1) != 0; carries >>>= 1, depth--) {
                for (int row = 0; row < tile.rows(); row++) {
                    add(stack[depth - 1][row], stack[depth][row]);
                }
            }
        }
        for (int row = 0; row < tile.rows(); row++) {
            MemorySegment.copy(segments[Tile.SUMS], JAVA_FLOAT_UNALIGNED, sumsOf(row), ofPanel, 0, width);
            add(ofPanel, stack[0][row]);
            MemorySegment.copy(ofPanel, 0, segments[Tile.SUMS], JAVA_FLOAT_UNALIGNED, sumsOf(row), width);
        }
    }

    private void take(float[] sums, float element, float[] others) {
        if (tile.order() == Tile.Order.LANES_OF_DIFFERENCES) {
            for (int k = 0; k < sums.length; k++) {
                sums[k] = Math.fma(element - others[k], element - others[k], sums[k]);
            }
        } else {
            for (int k = 0; k < sums.length; k++) {
                sums[k] = Math.fma(element, others[k], sums[k]);
            }
        }
    }

    private static void take(double[] sums, double element, double[] others) {
        for (int k = 0; k < sums.length; k++) {
            sums[k] = Math.fma(element, others[k], sums[k]);
        }
    }

    private static void add(float[] sums, float[] terms) {
        for (int k = 0; k < sums.length; k++) {
            sums[k] += terms[k];
        }
    }

    /** Sums f64 products. Squared differences need no f64 form, since only searches use them. */
    private void ofDoubles(int length) {
        int lanes = tile.order() == Tile.Order.CHAIN ? 1 : Summation.LANES;
        int steps = length / lanes;
        var others = new double[width];
        var ofLanes = new double[lanes][tile.rows()][width];
        for (int step = 0; step < length; step++) {
            long at = panel + (long) step * width * Double.BYTES;
            MemorySegment.copy(segments[Tile.PANELS], JAVA_DOUBLE_UNALIGNED, at, others, 0, width);
            int lane = Tile.lane(step / steps);
            for (int row = 0; row < tile.rows(); row++) {
                take(ofLanes[lane][row], ((double[]) rows[row])[lane + step % steps * lanes], others);
            }
        }
        for (int half = lanes / 2; half > 0; half /= 2) {
            for (int k = 0; k < half * tile.rows(); k++) {
                take(ofLanes[k % half][k / half], 1, ofLanes[half + k % half][k / half]);
            }
        }
        double[][] sums = ofLanes[0];
        for (int row = 0; row < sums.length; row++) {
            MemorySegment.copy(segments[Tile.SUMS], JAVA_DOUBLE_UNALIGNED, sumsOf(row), others, 0, width);
            take(others, 1, sums[row]);
            MemorySegment.copy(others, 0, segments[Tile.SUMS], JAVA_DOUBLE_UNALIGNED, sumsOf(row), width);
        }
    }
}
