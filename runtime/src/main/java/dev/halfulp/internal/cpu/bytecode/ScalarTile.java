package dev.halfulp.internal.cpu.bytecode;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** What a {@link TileEmitter} generates, in plain Java for cold work. Its inner loops are such as the JIT vectorizes. */
final class ScalarTile {
    private final Tile tile;
    private final int width;

    ScalarTile(Tile tile, int width) {
        this.tile = tile;
        this.width = width;
    }

    void run(Frame frame, int length) {
        if (tile.type() == Type.F32) {
            ofFloats(frame, length);
        } else {
            ofDoubles(frame, length);
        }
    }

    /** A chain is one lane with all the terms. */
    private void ofFloats(Frame frame, int length) {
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
                long at = frame.offsets[TileEmitter.PANEL] + (long) (turn * steps + step) * width * Float.BYTES;
                MemorySegment.copy(frame.segments[TileEmitter.PANEL], JAVA_FLOAT_UNALIGNED, at, ofPanel, 0, width);
                for (int row = 0; row < tile.rows(); row++) {
                    take(stack[depth][row], ((float[]) frame.rows[row])[Tile.lane(turn) + step * lanes], ofPanel);
                }
            }
            for (int carries = turn; (carries & 1) != 0; carries >>>= 1, depth--) {
                for (int row = 0; row < tile.rows(); row++) {
                    add(stack[depth - 1][row], stack[depth][row]);
                }
            }
        }
        for (int row = 0; row < tile.rows(); row++) {
            int array = TileEmitter.SUMS + row;
            MemorySegment.copy(frame.segments[array], JAVA_FLOAT_UNALIGNED, frame.offsets[array], ofPanel, 0, width);
            add(ofPanel, stack[0][row]);
            MemorySegment.copy(ofPanel, 0, frame.segments[array], JAVA_FLOAT_UNALIGNED, frame.offsets[array], width);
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

    /** Only scans have differences, and those are of floats. */
    private void ofDoubles(Frame frame, int length) {
        int lanes = tile.order() == Tile.Order.CHAIN ? 1 : Summation.LANES;
        int steps = length / lanes;
        var others = new double[width];
        var ofLanes = new double[lanes][tile.rows()][width];
        for (int step = 0; step < length; step++) {
            long at = frame.offsets[TileEmitter.PANEL] + (long) step * width * Double.BYTES;
            MemorySegment.copy(frame.segments[TileEmitter.PANEL], JAVA_DOUBLE_UNALIGNED, at, others, 0, width);
            int lane = Tile.lane(step / steps);
            for (int row = 0; row < tile.rows(); row++) {
                take(ofLanes[lane][row], ((double[]) frame.rows[row])[lane + step % steps * lanes], others);
            }
        }
        for (int half = lanes / 2; half > 0; half /= 2) {
            for (int k = 0; k < half * tile.rows(); k++) {
                take(ofLanes[k % half][k / half], 1, ofLanes[half + k % half][k / half]);
            }
        }
        double[][] sums = ofLanes[0];
        for (int row = 0; row < sums.length; row++) {
            int array = TileEmitter.SUMS + row;
            MemorySegment.copy(frame.segments[array], JAVA_DOUBLE_UNALIGNED, frame.offsets[array], others, 0, width);
            take(others, 1, sums[row]);
            MemorySegment.copy(others, 0, frame.segments[array], JAVA_DOUBLE_UNALIGNED, frame.offsets[array], width);
        }
    }
}
