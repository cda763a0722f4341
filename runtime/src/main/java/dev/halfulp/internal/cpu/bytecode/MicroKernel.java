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
import java.util.List;

/** One thread's running of a {@link Tile}. Vector code always takes all its rows, and sums those that are not wanted aside. */
final class MicroKernel extends Invocation {
    private final Tile tile;
    private final BytecodeEmitter emitter;
    private final int rowBytes;
    private final Frame frame;
    private final LazyBody[] bodies = new LazyBody[Summation.BLOCK / Summation.LANES + 1];
    private ScalarTile scalar;

    MicroKernel(Tile tile, BytecodeEmitter emitter) {
        super(Tile.ARRAYS, Tile.SCALARS);
        this.tile = tile;
        this.emitter = emitter;
        rowBytes = emitter.vectorBytes();
        frame = newFrame(tile.type(), MemorySegment.NULL);
    }

    private static Frame newFrame(Type type, MemorySegment memory) {
        var frame = new Frame(TileEmitter.ARRAYS, 0, null);
        frame.rows = type == Type.F32 ? new float[Tile.ROWS][Summation.BLOCK] : new double[Tile.ROWS][Summation.BLOCK];
        Arrays.fill(frame.segments, memory);
        return frame;
    }

    @Override
    public void run(long panels, long length, Scratch scratch) {
        long block = tile.order() == Tile.Order.CHAIN ? Contraction.BLOCK : length;
        for (long start = 0; start < length; start += block) {
            for (long k = 0; k < scalars[Tile.TILES]; k++) {
                runTile(k * tile.rows(), panels, start, Math.min(block, length - start), scratch);
            }
        }
    }

    private void runTile(long first, long panels, long start, long length, Scratch scratch) {
        ValueLayout layout = tile.type() == Type.F32 ? JAVA_FLOAT_UNALIGNED : JAVA_DOUBLE_UNALIGNED;
        for (int row = 0; row < tile.rows(); row++) {
            MemorySegment.copy(
                    segments[Tile.LEFT],
                    layout,
                    offsets[Tile.LEFT] + (first + row) * strides[Tile.LEFT] + start * layout.byteSize(),
                    frame.rows[row],
                    0,
                    (int) length);
            if (scalars[Tile.ADDS] == 0 && start == 0) {
                segments[Tile.SUMS]
                        .asSlice(sums(first + row, 0), panels * rowBytes)
                        .fill((byte) 0);
            }
        }
        Body body = emitter.vectorBits == 0 ? null : lazy((int) length).forElements(panels * length * rowBytes);
        MemorySegment stack = scratch.area(Scratch.Area.EMITTER, (long) TileEmitter.LEVELS * Tile.ROWS * rowBytes);
        frame.point(TileEmitter.STACK, stack, 0);
        for (long panel = 0; panel < panels; panel++) {
            frame.point(
                    TileEmitter.PANEL,
                    segments[Tile.PANELS],
                    offsets[Tile.PANELS] + panel * strides[Tile.PANELS] + start * rowBytes);
            for (int row = 0; row < Tile.ROWS; row++) {
                boolean wanted = row < tile.rows();
                frame.point(
                        TileEmitter.SUMS + row,
                        wanted ? segments[Tile.SUMS] : stack,
                        wanted ? sums(first + row, panel) : 0);
            }
            if (body != null) {
                body.run(frame, (int) length);
            } else {
                if (scalar == null) {
                    scalar = new ScalarTile(tile, rowBytes / tile.type().bytes());
                }
                scalar.run(frame, (int) length);
            }
        }
    }

    private long sums(long row, long panel) {
        return offsets[Tile.SUMS] + row * strides[Tile.SUMS] + panel * rowBytes;
    }

    /** A chain takes its length as the count, but there is code for each number of terms in a lane. */
    private LazyBody lazy(int length) {
        int steps = tile.order() == Tile.Order.CHAIN ? 0 : length / Summation.LANES;
        if (bodies[steps] == null) {
            Type type = tile.type();
            Tile.Order order = tile.order();
            int lanes = emitter.vectorBits / Byte.SIZE / type.bytes();
            bodies[steps] = emitter.shared(
                    List.of(type, order, steps),
                    _ -> new LazyBody(
                            emitter.warmer,
                            () -> TileEmitter.generate(type, order, lanes, steps),
                            zeros -> newFrame(type, zeros),
                            Summation.LANES));
        }
        return bodies[steps];
    }
}
