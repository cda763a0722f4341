package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * One thread's supply of a product's right factor in the panels of a {@link Tile}, a slab of terms and a strip of columns at a time.
 * A frozen factor is packed whole at its first use, and keeps that copy. Any other is packed as its strips are asked for.
 */
final class Panels {
    /** The most terms at a time: one block of a sum in lanes, or four of a matrix product. */
    static final int SLAB = Summation.BLOCK;

    /** The most bytes of small matrices that are packed together. They stay in the first-level cache. */
    private static final int TOGETHER_BYTES = 24 << 10;

    private final Factors factors;
    private final Packer packer;
    private final Scratch scratch;
    private final Type type;
    private final boolean inTurns;
    private final int lanes;
    private final int panelWidth;

    /** Batch after batch, slab after slab and panel after panel; or null. */
    private final MemorySegment whole;

    /** Where the strip in the scratch memory starts in the factor, and its columns and terms. */
    private long packed = -1;

    private int packedWidth;
    private int packedTerms;

    /** How many such strips lie there one after another, and for how many the zeros have been written. */
    private int packedStrips;

    private int paddedStrips;

    /** Where the strip at hand lies, in bytes. */
    private MemorySegment memory;

    private long offset;
    private long panelBytes;

    Panels(Contraction contraction, Factors factors, SharedLoops loops, Scratch scratch) {
        this.factors = factors;
        this.scratch = scratch;
        Factors.Factor factor = factors.right();
        packer = new Packer(factor, contraction.left(), loops, scratch);
        type = contraction.left().arithmetic();
        inTurns = contraction.order() == Contraction.Order.LANES;
        lanes = loops.emitter.vectorBytes() / type.bytes();
        panelWidth = TileGrid.panelWidth(type, loops.emitter);
        var source = (HostMemory) factor.memory();
        int batches = factor.isShared() ? 1 : factors.batches();
        whole = source.isFrozen()
                ? source.copy(
                        List.of(
                                contraction.order(),
                                lanes,
                                panelWidth,
                                factor.offset(),
                                factor.outerStride(),
                                factor.depthStride(),
                                factor.batchStride(),
                                factor.groupSize(),
                                factor.groupStride(),
                                batches,
                                factors.depth(),
                                factors.columns()),
                        inWhole(batches, 0, 0),
                        target -> packWhole(batches, target))
                : null;
    }

    /** Whether the strips come from main memory, and not from packing, which leaves them in the cache. */
    boolean arePrepacked() {
        return whole != null;
    }

    /** Some columns, with the zeros that fill their last vector. */
    int padded(int width) {
        return Math.ceilDiv(width, lanes) * lanes;
    }

    /** Some terms, with the zeros that fill the lanes of a sum. */
    int length(int terms) {
        return inTurns ? Math.ceilDiv(terms, Summation.LANES) * Summation.LANES : terms;
    }

    /** Makes ready the slab from a term on, of a strip that starts with a panel and ends with one or with the factor. */
    void select(int batch, int start, int column, int width) {
        int terms = terms(start);
        panelBytes = (long) panelWidth * length(terms) * type.bytes();
        if (whole != null) {
            memory = whole;
            offset = inWhole(factors.right().isShared() ? 0 : batch, start, column);
            return;
        }
        long position = factors.right().position(batch, column, start);
        long bytes = (long) padded(width) * length(terms) * type.bytes();
        boolean isAlike = width == packedWidth && terms == packedTerms;
        long along = position - packed;
        long step = terms * factors.right().depthStride();
        if (!isAlike || (along != 0 && (along < 0 || along >= packedStrips * step || along % step != 0))) {
            packed = position;
            along = 0;
            packedWidth = width;
            packedTerms = terms;
            packedStrips = (int) Math.min(successors(batch, width), Math.max(TOGETHER_BYTES / bytes, 1));
            memory = scratch.area(Scratch.Area.PANELS, Math.max(bytes, TOGETHER_BYTES));
            // The zeros around the strips before these are still there.
            if (!isAlike || packedStrips > paddedStrips) {
                paddedStrips = packedStrips;
                packer.pad(width, padded(width), packedStrips * terms, memory, packedStrips * length(terms));
            }
            packer.panels(
                    position,
                    width,
                    padded(width),
                    packedStrips * terms,
                    memory,
                    packedStrips * length(terms),
                    inTurns);
        }
        offset = along == 0 ? 0 : along / step * bytes;
    }

    /**
     * How many matrices, from one on, are each a single panel and continue each other along the depth, as the keys of a text's heads do.
     * Those can be packed as one.
     */
    private int successors(int batch, int width) {
        Factors.Factor factor = factors.right();
        boolean continues = !inTurns
                && factors.depth() <= SLAB
                && width <= panelWidth
                && width == factors.columns()
                && factor.batchStride() == factors.depth() * factor.depthStride();
        return continues ? Math.min(factor.groupSize() - batch % factor.groupSize(), factors.batches() - batch) : 1;
    }

    /** Points some tiles at columns of that strip, from the start of a panel on. */
    void point(TileGrid tiles, int first, int padded) {
        long start = offset + first / panelWidth * panelBytes;
        tiles.panels(memory, start, panelBytes, start + padded / panelWidth * panelBytes);
    }

    /** Has the tiles of some rows prefetch the panel after the one that starts at a column of the strip. */
    void prefetchNext(TileGrid tiles, int first, int rows) {
        tiles.ahead(memory, offset + (first / panelWidth + 1) * panelBytes, panelBytes / rows);
    }

    private int terms(int start) {
        return Math.min(factors.depth() - start, SLAB);
    }

    private long inWhole(int batch, int start, int column) {
        long earlier = (long) batch * length(factors.depth()) + start;
        return (earlier * padded(factors.columns()) + (long) column * length(terms(start))) * type.bytes();
    }

    private void packWhole(int batches, MemorySegment target) {
        int columns = factors.columns();
        for (int batch = 0; batch < batches; batch++) {
            for (int start = 0; start < factors.depth(); start += SLAB) {
                long position = factors.right().position(batch, 0, start);
                MemorySegment slab = target.asSlice(inWhole(batch, start, 0));
                packer.pad(columns, padded(columns), terms(start), slab, length(terms(start)));
                packer.panels(position, columns, padded(columns), terms(start), slab, length(terms(start)), inTurns);
            }
        }
    }
}
