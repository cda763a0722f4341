package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * One thread's reduction of the columns of a matrix. Each of the 64 lanes is a row of running results, so that the matrix
 * is read in its own order and the vectors run along the rows.
 */
final class ColumnFolder {
    /** The most columns at a time. */
    static final int STRIP = Frame.TILE;

    private final TileRunner runner;
    private final Type type;
    private final int arrays;
    private final Pass accumulate;
    private final Pass combine;
    private final Frame frame;
    private final Frame halves;
    private MemorySegment lanes = MemorySegment.NULL;

    ColumnFolder(TileRunner runner, Routine routine, CpuSettings settings) {
        this.runner = runner;
        type = routine.outputs().getFirst().type();
        arrays = routine.outputs().size();
        accumulate = pass(arrays, settings);
        combine = pass(1, settings);
        frame = new Frame(arrays + 2, 0, runner.staging);
        halves = new Frame(3, 0, runner.staging);
    }

    private Pass pass(int terms, CpuSettings settings) {
        return Pass.of(
                Routine.of(
                        type,
                        terms + 1,
                        inputs -> Kernel.accumulate(inputs.getFirst(), inputs.subList(1, inputs.size()))),
                settings);
    }

    /** Folds a block of rows for some columns, given the first of its elements and the length of a whole row. */
    void fold(long start, int rows, int width, long columns) {
        // Lanes that take in nothing change no result.
        int live = Math.min(Summation.LANES, Integer.highestOneBit(2 * rows - 1));
        reset((long) live * width);
        // Whole rows follow each other in the matrix as they do among the lanes.
        int together = width == columns ? live : 1;
        for (int row = 0; row < rows; row += together) {
            int count = Math.min(together, rows - row) * width;
            for (int done = 0; done < count; done += Frame.TILE) {
                int tile = Math.min(Frame.TILE, count - done);
                runner.terms(start + row * columns + done, tile, frame, 1);
                run(accumulate, frame, arrays + 1, row % live * width + done, tile);
            }
        }
        for (int half = live / 2; half > 0; half /= 2) {
            for (int done = 0; done < half * width; done += Frame.TILE) {
                halves.point(1, lanes, ((long) half * width + done) * type.bytes());
                run(combine, halves, 2, done, Math.min(Frame.TILE, half * width - done));
            }
        }
    }

    /** The result of a column of the last call, as {@link Total} takes it. */
    long folded(int column) {
        return Total.widen(type, type.read(lanes, (long) column * type.bytes()));
    }

    private void run(Pass pass, Frame operands, int output, int position, int count) {
        operands.point(0, lanes, (long) position * type.bytes());
        operands.point(output, lanes, (long) position * type.bytes());
        pass.run(operands, count, 0);
    }

    private void reset(long count) {
        long bytes = count * type.bytes();
        if (lanes.byteSize() < bytes) {
            lanes = Arena.ofAuto().allocate(bytes, HostMemory.ALIGNMENT);
        }
        type.write(lanes, 0, Kernel.identity(type).pattern());
        HostMemory.repeat(lanes, 0, type.bytes(), bytes);
    }
}
