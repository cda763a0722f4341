package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.loop.Workers;
import dev.halfulp.internal.cpu.map.KernelLoops;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import java.lang.foreign.MemorySegment;

/** A product of bytes, or in fixed16, on the CPU. */
public final class IntegerSchedule implements Multiplier {
    /** The most bytes of a strip that a thread codes for itself. The left rows are coded again for each strip, so it is large. */
    private static final int STRIP_BYTES = 2 << 20;

    /** The most columns of a strip. Their sums may have to wait for the next slab. */
    private static final int WIDEST_STRIP = 4096;

    /** The fewest rows that are worth another reading of a right factor that is coded already. */
    private static final int LEAST_BAND = 8 * Tile.ROWS;

    private final Contraction contraction;
    private final IntegerTile tile;
    private final KernelLoops epilogue;
    private final SharedLoops loops;
    private final Workers workers;

    public IntegerSchedule(Contraction contraction, SharedLoops loops, Workers workers) {
        this.contraction = contraction;
        this.tile = loops.emitter.integerTileOf(contraction);
        this.epilogue = new KernelLoops(contraction.epilogue(), loops.emitter);
        this.loops = loops;
        this.workers = workers;
    }

    @Override
    public void run(Factors factors, Arguments arguments) {
        boolean isCoded = factors.right().isCoded();
        int panels = WIDEST_STRIP / tile.width();
        if (!isCoded) {
            panels = Math.clamp(STRIP_BYTES / panelBytes(Math.min(factors.depth(), IntegerWorker.SLAB)), 1, panels);
        }
        var pieces = new Pieces(
                factors,
                workers.threads(),
                tile.width(),
                panels * tile.width(),
                isCoded ? LEAST_BAND : Pieces.LEAST_BAND);
        workers.run(pieces.parts, (part, scratch) -> {
            var results = new Epilogue(contraction, epilogue, loops, factors, arguments, scratch);
            pieces.run(part, new IntegerWorker(contraction, tile, factors, results, loops, scratch)::multiply);
        });
    }

    @Override
    public long codedBytes(int depth, int columns) {
        return Math.ceilDiv(columns, tile.width()) * panelBytes(depth);
    }

    @Override
    public void code(Factors.Factor right, int depth, int columns, Memory target) {
        MemorySegment memory = ((HostMemory) target).segment();
        int panels = Math.ceilDiv(columns, tile.width());
        int parts = Math.clamp(codedBytes(depth, columns) >> 18, 1, Math.min(panels, workers.threads()));
        workers.run(parts, (part, scratch) -> {
            int first = (int) ((long) panels * part / parts);
            int column = first * tile.width();
            long end = Math.min((long) panels * (part + 1) / parts * tile.width(), columns);
            Coder.of(right, contraction.right(), tile, loops, scratch)
                    .panels(
                            right.position(0, column, 0),
                            (int) end - column,
                            depth,
                            memory.asSlice(first * panelBytes(depth)));
        });
    }

    private long panelBytes(int depth) {
        return tile.panelBytes(tile.words().count(depth));
    }

    @Override
    public void release() {
        epilogue.close();
    }
}
