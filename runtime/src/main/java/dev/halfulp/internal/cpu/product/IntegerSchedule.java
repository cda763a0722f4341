package dev.halfulp.internal.cpu.product;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.loop.Workers;
import dev.halfulp.internal.cpu.map.KernelLoops;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Type;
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
    private final IntegerTile usual;

    /**
     * The tile for constant bytes that are all small, as those of models quantised with a reduced range are; or null. A last byte of a
     * coded factor then says whether it is for this one.
     */
    private final IntegerTile small;

    private final KernelLoops epilogue;
    private final SharedLoops loops;
    private final Workers workers;

    public IntegerSchedule(Contraction contraction, SharedLoops loops, Workers workers) {
        this.contraction = contraction;
        usual = loops.emitter.integerTileOf(contraction);
        small = contraction.left() == Type.U8 && contraction.right() == Type.I8 && loops.emitter.prefersSmallQuads()
                ? new IntegerTile(IntegerTile.Words.SMALL_QUADS, usual.width(), 0)
                : null;
        this.epilogue = new KernelLoops(contraction.epilogue(), loops.emitter);
        this.loops = loops;
        this.workers = workers;
    }

    @Override
    public void run(Factors factors, Arguments arguments) {
        boolean isCoded = factors.right().isCoded();
        boolean isSmall = isCoded
                && small != null
                && segment(factors.right().memory())
                        .get(JAVA_BOOLEAN, codedBytes(factors.depth(), factors.columns()) - 1);
        IntegerTile tile = isSmall ? small : usual;
        int panels = WIDEST_STRIP / tile.width();
        if (!isCoded) {
            panels = Math.clamp(
                    STRIP_BYTES / panelBytes(tile, Math.min(factors.depth(), IntegerWorker.SLAB)), 1, panels);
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
        long panels = Math.ceilDiv(columns, usual.width());
        return small == null ? panels * panelBytes(usual, depth) : panels * panelBytes(small, depth) + 1;
    }

    @Override
    public void code(Factors.Factor right, int depth, int columns, Memory target) {
        MemorySegment memory = segment(target);
        boolean isSmall = small != null && isSmall(right, depth, columns);
        if (small != null) {
            memory.set(JAVA_BOOLEAN, codedBytes(depth, columns) - 1, isSmall);
        }
        IntegerTile tile = isSmall ? small : usual;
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
                            memory.asSlice(first * panelBytes(tile, depth)));
        });
    }

    private static boolean isSmall(Factors.Factor bytes, int depth, int columns) {
        boolean alongDepth = bytes.depthStride() == 1;
        for (int line = 0; line < (alongDepth ? columns : depth); line++) {
            long start = alongDepth ? bytes.position(0, line, 0) : bytes.position(0, 0, line);
            int largest = 0;
            for (byte each : segment(bytes.memory())
                    .asSlice(start, alongDepth ? depth : columns)
                    .toArray(JAVA_BYTE)) {
                largest = Math.max(largest, Math.abs(each));
            }
            if (largest > IntegerTile.SMALL) {
                return false;
            }
        }
        return true;
    }

    private static MemorySegment segment(Memory memory) {
        return ((HostMemory) memory).segment();
    }

    private static long panelBytes(IntegerTile tile, int depth) {
        return tile.panelBytes(tile.words().count(depth));
    }

    @Override
    public void release() {
        epilogue.close();
    }
}
