package dev.halfulp.internal.gpu.product;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.map.BlockTree;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The one tiled loop, for products, linear models and many queries. A work-group brings some terms of its rows and columns
 * to shared memory, and each thread adds their products to a tile of sums in registers.
 *
 * <p>In the matrix product's order the terms come in turn. In the 64-lane order eight slices of the group each take one of
 * eight neighbouring lanes, and the eight sets of lanes come in bit-reversed order. Sets that the fold joins first then follow
 * each other, so at most three partial sums wait. The last three steps of the fold are across the slices.
 */
public final class TiledProduct {
    private static final int RUN = FactorReader.RUN;

    /** Takes the sums of {@link FactorReader#RUN} neighbouring columns, which may lie outside the result. */
    public interface Sink {
        void accept(Node row, Node column, List<Node> sums);
    }

    private final ProgramBuilder code;
    private final GroupTile tile;
    private final Type type;
    private final boolean distances;
    private final Node depth;
    private final TileCorner corner;
    private final TileStager left;
    private final TileStager right;
    private final Region shared;
    private final Node thread;
    private final Node slice;

    /** This thread's first row and column in the group's tile. It has runs of each, evenly spread. */
    private final Node row;

    private final Node column;

    private final List<Variable> sums;

    /**
     * Starts on one tile of the result.
     *
     * @param distances whether a term is the square of the difference, in place of the product
     */
    public TiledProduct(
            GroupTile tile, FactorReader ofRows, FactorReader ofColumns, Node tileIndex, boolean distances) {
        this.code = ofRows.code();
        this.tile = tile;
        this.type = ofRows.region().type().arithmetic();
        this.distances = distances;
        this.depth = ofRows.depth();
        corner = TileCorner.of(code, tile.shape(), ofRows.lines(), ofColumns.lines(), tileIndex);
        left = new TileStager(ofRows, tile, tile.rows(), corner.row());
        right = new TileStager(ofColumns, tile, tile.columns(), corner.column());
        shared = code.region(
                Region.Space.SHARED,
                type,
                Math.max(bufferLength(), tile.slices() == 1 ? 0 : tile.slices() * tile.rows() * tile.columns()));
        thread = code.query(Statement.Builtin.THREAD);
        int wide = tile.columns() / tile.threadColumns();
        int high = tile.rows() / tile.threadRows();
        column = code.compute(thread.and(wide - 1).mul(RUN));
        row = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(wide))
                .and(high - 1)
                .mul(RUN));
        slice = tile.slices() == 1
                ? integer(0)
                : code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(wide * high)));

        sums = code.zeros(type, tile.threadRows() * tile.threadColumns());
        left.fetch(integer(0));
        right.fetch(integer(0));
    }

    private int bufferLength() {
        return tile.depth() * (left.pitch + right.pitch);
    }

    /**
     * Emits the loop in the matrix product's order. The totals of the finished blocks are in shared memory, which
     * leaves the registers to the chains of fma. The epilogue reads them from there, so that it is emitted once and
     * stores are coalesced.
     */
    void inChains(Sink sink) {
        Region totals = code.region(Region.Space.SHARED, type, tile.rows() * tile.columns());
        eachRun(integer(0), (index, run) -> code.store(totals, index, run));
        code.rolledLoop(code.ceilDiv(depth, Contraction.BLOCK), block -> {
            Node start = code.compute(block.mul(Contraction.BLOCK));
            Node steps = code.ceilDiv(depth.sub(start).apply(Op.MIN, integer(Contraction.BLOCK)), tile.depth());
            code.rolledLoop(steps, step -> multiply(start.add(step.add(1).mul(tile.depth()))));
            eachRun(integer(0), (index, run) -> {
                List<Variable> before = code.load(totals, index, RUN);
                code.store(
                        totals,
                        index,
                        IntStream.range(0, RUN)
                                .mapToObj(k -> before.get(k).add(run.get(k)))
                                .toList());
                run.forEach(sum -> code.set(sum, sum.like(0)));
            });
        });
        code.barrier();
        corner.drain(code, totals, tile.shape(), sink);
    }

    /** Emits the loop in the 64-lane order. {@code levels} is the number of bits in a sum's count of blocks. */
    public void inLanes(int levels, Sink sink) {
        if (distances && levels > 1) {
            // These need a few registers more than two groups can have on a multiprocessor.
            code.preferRegisters();
        }
        int sets = Summation.LANES / tile.slices();
        List<List<Variable>> waiting = Stream.generate(() -> code.zeros(type, sums.size()))
                .limit(Integer.numberOfTrailingZeros(sets))
                .toList();
        int runs = tile.rows() * tile.columns() / RUN;
        Node element = code.compute(thread.and(runs - 1).mul(RUN));
        List<BlockTree> trees =
                Stream.generate(() -> new BlockTree(code, levels)).limit(RUN).toList();
        code.rolledLoop(levels == 1 ? integer(1) : code.ceilDiv(depth, Summation.BLOCK), block -> {
            Consumer<Node> takeSet = set -> {
                sums.forEach(sum -> code.set(sum, sum.like(0)));
                Node next = code.compute(set.add(1));
                // Each hex digit is its own position with three bits reversed. LLVM would turn shifts into an intrinsic
                // that Oclgrind lacks.
                Node reversed = integer(0x73516240)
                        .apply(Op.SHIFT_RIGHT, next.and(7).shiftLeft(2))
                        .and(7);
                // A filled tile has one block, and no guard that would stop it from fetching ahead into a second.
                Node nextBlock = tile.filled() ? block : block.add(next.shiftRight(3));
                multiply(nextBlock.mul(Summation.BLOCK).add(reversed.mul(tile.slices())));
                carry(set, waiting, 0);
            };
            if (code.dialect.shuffles()) {
                // Written out, the carries need no branches and no moves. OpenCL compilers would take too long over
                // that.
                IntStream.range(0, sets).forEach(set -> takeSet.accept(integer(set)));
            } else {
                code.rolledLoop(integer(sets), takeSet);
            }
            eachRun(slice.mul(runs * RUN), (index, run) -> code.store(shared, index, run));
            code.barrier();
            List<List<Variable>> lanes = IntStream.range(0, tile.slices())
                    .mapToObj(k -> code.load(shared, element.add(k * runs * RUN), RUN))
                    .toList();
            code.barrier();
            for (int k = 0; k < RUN; k++) {
                trees.get(k).add(fold(lanes, k, 0, 1).convert(Type.F64), block);
            }
        });
        code.when(
                thread.isLess(runs),
                () -> corner.emit(
                        code,
                        tile.shape(),
                        element,
                        trees.stream().map(BlockTree::total).toList(),
                        sink));
    }

    /** Adds the partial sums that wait for this set of lanes, as a binary counter carries, and leaves the result waiting. */
    private void carry(Node set, List<List<Variable>> waiting, int level) {
        if (level < waiting.size()) {
            List<Variable> earlier = waiting.get(level);
            code.when(
                    set.and(1 << level).isEqual(0),
                    () -> IntStream.range(0, sums.size()).forEach(k -> code.set(earlier.get(k), sums.get(k))),
                    () -> {
                        IntStream.range(0, sums.size())
                                .forEach(k ->
                                        code.set(sums.get(k), earlier.get(k).add(sums.get(k))));
                        carry(set, waiting, level + 1);
                    });
        }
    }

    /** The sum of one element over the lanes that lie a step apart, folded by halves. */
    private static Node fold(List<List<Variable>> lanes, int element, int first, int step) {
        return step == lanes.size()
                ? lanes.get(first).get(element)
                : fold(lanes, element, first, 2 * step).add(fold(lanes, element, first + step, 2 * step));
    }

    /**
     * Multiplies and accumulates the terms that have been fetched, and meanwhile fetches those from {@code next} on.
     */
    private void multiply(Node next) {
        int ofRight = tile.depth() * left.pitch;
        left.stash(shared, 0);
        right.stash(shared, ofRight);
        code.barrier();
        Node first = code.compute(next);
        left.fetch(first);
        right.fetch(first);
        Node rowsAt = code.compute(slice.mul(left.pitch).add(row));
        Node columnsAt = code.compute(slice.mul(right.pitch).add(column));
        for (int place = 0; place < tile.depth(); place += tile.slices()) {
            List<Variable> a = loadRuns(rowsAt, place * left.pitch, tile.rows(), tile.threadRows());
            List<Variable> b = loadRuns(columnsAt, ofRight + place * right.pitch, tile.columns(), tile.threadColumns());
            for (int k = 0; k < sums.size(); k++) {
                code.set(
                        sums.get(k),
                        Kernel.accumulate(
                                sums.get(k), Scan.factors(distances, b.get(k % b.size()), a.get(k / b.size()))));
            }
        }
        code.barrier();
    }

    /**
     * The distance of a thread's line from its first line, when its {@code ofThread} lines are spread evenly over the
     * group's.
     */
    private static int spread(int line, int ofGroup, int ofThread) {
        return line * (ofGroup / ofThread);
    }

    private List<Variable> loadRuns(Node first, int offset, int ofGroup, int ofThread) {
        var values = new ArrayList<Variable>();
        for (int line = 0; line < ofThread; line += RUN) {
            values.addAll(code.load(shared, first.add(offset + spread(line, ofGroup, ofThread)), RUN));
        }
        return values;
    }

    /** Gives each run of this thread's sums with its index in a copy of the group's tile, row after row, that starts at an origin. */
    private void eachRun(Node origin, BiConsumer<Node, List<Variable>> action) {
        Node first = code.compute(origin.add(row.mul(tile.columns())).add(column));
        for (int k = 0; k < sums.size(); k += RUN) {
            int i = k / tile.threadColumns();
            int down = spread(i - i % RUN, tile.rows(), tile.threadRows()) + i % RUN;
            action.accept(
                    first.add(down * tile.columns()
                            + spread(k % tile.threadColumns(), tile.columns(), tile.threadColumns())),
                    sums.subList(k, k + RUN));
        }
    }
}
