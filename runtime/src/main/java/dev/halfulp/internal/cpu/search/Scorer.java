package dev.halfulp.internal.cpu.search;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.PairwiseRows;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.product.TileGrid;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;

/** One thread's part of a scan. It finds the sums of a batch of rows with a group of queries, and hands them to a {@link Sieve}. */
final class Scorer {
    /** About the bytes of a batch of rows as floats, and of a group of queries. Both are to stay in the second-level cache. */
    private static final int BATCH_BYTES = 160 << 10;

    private static final int GROUP_BYTES = 400 << 10;
    private static final int MOST_ROWS = 192;
    private static final int MOST_QUERIES = 256;

    private final Scan scan;
    private final Queries queries;
    private final SharedLoops loops;
    private final Scratch scratch;
    private final MemorySegment stored;
    private final long storedRowBytes;
    private final int batch;
    private final int group;
    private final PairwiseRows sums;
    private final Sieve sieve;
    private final TileGrid tiles;
    private final Invocation widenSums;

    /** The fold of a row with a query, if the emitter fuses one on stored rows, or else the same on floats. */
    private Invocation fold;

    private Invocation subtract;
    private boolean foldsStoredRows;
    private Invocation copyRows;

    /** Where the batch at hand lies. */
    private MemorySegment rows;

    private long rowsOffset;
    private Type rowType;

    Scorer(Scan scan, Queries queries, SharedLoops loops, List<Selection> best, Scratch scratch) {
        this.scan = scan;
        this.queries = queries;
        this.loops = loops;
        this.scratch = scratch;
        stored = ((HostMemory) scan.rows()).segment();
        storedRowBytes = (long) scan.stride() * scan.storage().bytes();
        batch = batch(scan);
        int fitting = Math.min(GROUP_BYTES / Float.BYTES / scan.stride(), MOST_QUERIES);
        group = Math.min(Math.max(fitting / queries.panelWidth, 1) * queries.panelWidth, queries.padded);
        sums = new PairwiseRows(Type.F64, scan.blocks(), (long) batch * group, loops, scratch);
        sieve = new Sieve(scan, best, batch, queries, loops, scratch);
        Tile.Order order = scan.distances() ? Tile.Order.LANES_OF_DIFFERENCES : Tile.Order.LANES;
        tiles = queries.inPanels ? new TileGrid(Type.F32, order, loops, scratch) : null;
        widenSums = queries.inPanels ? loops.convert(Type.F32, Type.F64) : null;
        if (!queries.inPanels) {
            chooseFold();
        }
    }

    /** The most rows at a time. */
    static int batch(Scan scan) {
        return Math.clamp(BATCH_BYTES / Float.BYTES / scan.stride() / Tile.ROWS, 1, MOST_ROWS / Tile.ROWS) * Tile.ROWS;
    }

    /** The sum of a block of a stored row with one of a query, for an emitter that fuses it. */
    static Invocation foldOfStoredRows(Scan scan, SharedLoops loops) {
        return loops.fold(scan.distances() ? "distance" : "dot", terms(scan), new BitSet());
    }

    private static Routine terms(Scan scan) {
        Node element = new Node.Input(scan.storage(), 0).convert(Type.F32);
        List<Node> factors = Scan.factors(scan.distances(), element, new Node.Input(Type.F32, 1));
        return new Routine(List.of(scan.storage(), Type.F32), List.of(), factors);
    }

    private void chooseFold() {
        foldsStoredRows = loops.emitter.fuses(terms(scan), new BitSet());
        fold = foldsStoredRows ? foldOfStoredRows(scan, loops) : loops.foldOfArrays(Type.F32, 2);
        if (!foldsStoredRows && scan.distances()) {
            Node difference = new Node.Input(Type.F32, 0).sub(new Node.Input(Type.F32, 1));
            subtract = loops.map(
                    "subtract", new Routine(List.of(Type.F32, Type.F32), List.of(), List.of(difference)), new BitSet());
        }
    }

    /** Scores the rows at some positions. */
    void score(int from, int to) {
        for (int position = from; position < to; position += Math.min(batch, to - position)) {
            int count = Math.min(batch, to - position);
            locate(position, count);
            for (int first = 0; first < queries.padded; first += group) {
                int width = Math.min(group, queries.padded - first);
                sums.start((long) count * width);
                for (int start = 0; start < scan.stride(); start += Summation.BLOCK) {
                    int terms = Math.min(scan.stride() - start, Summation.BLOCK);
                    if (queries.inPanels) {
                        multiply(position, count, first, width, start, terms);
                    } else {
                        foldEach(count, start, terms);
                    }
                    sums.push();
                }
                sums.finish();
                sieve.offer(sums.memory(), position, count, first, width);
            }
        }
    }

    /** Rows are read in place if they follow each other and their type will do. Otherwise they are copied as floats. */
    private void locate(int position, int count) {
        boolean adjacent = scan.row(position + count - 1) - scan.row(position) == count - 1;
        if (foldsStoredRows ? adjacent : adjacent && scan.storage() == Type.F32) {
            rows = stored;
            rowsOffset = scan.row(position) * storedRowBytes;
            rowType = scan.storage();
            return;
        }
        rowType = foldsStoredRows ? scan.storage() : Type.F32;
        long rowBytes = (long) scan.stride() * rowType.bytes();
        rows = scratch.area(Scratch.Area.ROWS, batch * rowBytes);
        rowsOffset = 0;
        if (copyRows == null) {
            copyRows = loops.convert(scan.storage(), rowType);
        }
        for (int done = 0; done < count; ) {
            int first = scan.row(position + done);
            int run = adjacent ? count : 1;
            while (done + run < count && scan.row(position + done + run) == first + run) {
                run++;
            }
            copyRows.point(0, stored, first * storedRowBytes, 0);
            copyRows.point(1, rows, done * rowBytes, 0);
            copyRows.run(1, (long) run * scan.stride(), scratch);
            done += run;
        }
    }

    private void multiply(int position, int count, int first, int width, int start, int terms) {
        MemorySegment narrow = scratch.area(Scratch.Area.TERMS, (long) batch * group * Float.BYTES);
        tiles.left(rows, rowsOffset + (long) start * Float.BYTES, (long) scan.stride() * Float.BYTES);
        tiles.sums(narrow, 0, (long) width * Float.BYTES, false);
        // The first group of queries prefetches the next batch, each block its share of it.
        long ahead = (scan.row(position + count - 1) + 1) * storedRowBytes
                + (long) start * count * scan.storage().bytes();
        tiles.ahead(stored, ahead, first == 0 ? (long) terms * scan.storage().bytes() : 0);
        int last = first + (width - 1) / queries.panelWidth * queries.panelWidth;
        long panelBytes = (long) queries.panelWidth * scan.stride() * Float.BYTES;
        tiles.panels(queries.memory, queries.offset(first, start), panelBytes, queries.offset(last, start));
        tiles.run(count, width, terms);
        widenSums.point(0, narrow, 0, 0);
        widenSums.point(1, sums.memory(), sums.next(), 0);
        widenSums.run(1, (long) count * width, scratch);
    }

    private void foldEach(int count, int start, int terms) {
        long rowBytes = (long) scan.stride() * rowType.bytes();
        for (int query = 0; query < queries.padded; query++) {
            Invocation reader = subtract == null ? fold : subtract;
            reader.point(0, rows, rowsOffset + (long) start * rowType.bytes(), rowBytes);
            reader.point(1, queries.memory, queries.offset(query, start), 0);
            if (subtract != null) {
                long bytes = (long) terms * Float.BYTES;
                MemorySegment differences = scratch.area(Scratch.Area.TERMS, batch * bytes);
                subtract.point(2, differences, 0, bytes);
                subtract.run(count, terms, scratch);
                fold.point(0, differences, 0, bytes);
                fold.point(1, differences, 0, bytes);
            }
            fold.point(
                    2, sums.memory(), sums.next() + (long) query * Double.BYTES, (long) queries.padded * Double.BYTES);
            fold.run(count, terms, scratch);
        }
    }
}
