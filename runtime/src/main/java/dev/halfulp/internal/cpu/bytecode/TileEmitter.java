package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.cpu.bytecode.LoopCode.Local;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates a micro-kernel of {@link Frame#rows} against one panel of two vectors, which adds its sums to an array for each row.
 * The contract's 64 lanes are taken one after another, in the order in which they fold, and join on a stack as they finish.
 */
final class TileEmitter {
    static final int LEVELS = 7;
    static final int PANEL = 0;
    static final int STACK = 1;
    static final int SUMS = 2;
    static final int ARRAYS = SUMS + Tile.ROWS;

    /** Masking an index by this changes nothing, and shows the JIT its range. */
    private static final int INDEX_MASK = 0xffff;

    private final LoopCode loop;
    private final CodeBuilder code;
    private final VectorCode vectors;
    private final FoldEmitter sums;
    private final Type type;
    private final TypeKind kind;
    private final boolean distances;
    private final int lanes;
    private final List<Local> rows = new ArrayList<>();

    private TileEmitter(LoopCode loop, Type type, boolean distances, int lanes) {
        this.loop = loop;
        this.code = loop.code;
        this.type = type;
        this.distances = distances;
        this.lanes = lanes;
        kind = LoopCode.kindOf(type);
        vectors = new VectorCode(loop, lanes, STACK + 1);
        sums = new FoldEmitter(loop, vectors, type, lanes);
        for (int row = 0; row < Tile.ROWS; row++) {
            loop.pushField("rows", ConstantDescs.CD_Object.arrayType())
                    .loadConstant(row)
                    .aaload()
                    .checkcast(kind.upperBound().arrayType());
            rows.add(loop.keep(TypeKind.REFERENCE));
        }
    }

    /** A chain takes its length for its count. Otherwise a lane has some number of terms, and the count is ignored. */
    static Body generate(Type type, Tile.Order order, int lanes, int steps) {
        return LoopCode.define("TileBody", loop -> {
            var tile = new TileEmitter(loop, type, order == Tile.Order.LANES_OF_DIFFERENCES, lanes);
            if (order == Tile.Order.CHAIN) {
                tile.emitChain();
            } else {
                tile.emitLanes(steps);
            }
            loop.code.iconst_0();
        });
    }

    private void emitChain() {
        List<Local> totals = zeros();
        loop.forEach(1, 0, () -> {
            loop.pushIndex().loadConstant(2 * lanes).imul();
            emitStep(totals, loop.keep(TypeKind.INT), loop::pushIndex);
        });
        code.iconst_0();
        storeLevel(totals, loop.keep(TypeKind.INT));
        addToSums(0);
    }

    private void emitLanes(int steps) {
        double[] laneOfTurn =
                IntStream.range(0, Summation.LANES).mapToDouble(Tile::lane).toArray();
        loop.pushColumn(Table.of("order", Type.I32, laneOfTurn), 0, 1);
        Local order = loop.keep(TypeKind.REFERENCE);
        loop.forEach(1, Summation.LANES, () -> {
            loop.pushIndex();
            Local turn = loop.keep(TypeKind.INT);
            loop.push(order);
            loop.push(turn).iaload().loadConstant(Summation.LANES - 1).iand();
            Local lane = loop.keep(TypeKind.INT);
            List<Local> totals = zeros();
            loop.forEach(1, steps, () -> {
                loop.push(turn).loadConstant(steps).imul();
                loop.pushIndex().iadd().loadConstant(2 * lanes).imul();
                emitStep(totals, loop.keep(TypeKind.INT), () -> {
                    loop.pushIndex().loadConstant(Summation.LANES).imul();
                    loop.push(lane).iadd();
                });
            });
            join(totals, turn);
        });
        addToSums(LEVELS - 1);
    }

    private List<Local> zeros() {
        return Stream.generate(() -> sums.constant(Kernel.identity(type)))
                .limit(2 * Tile.ROWS)
                .toList();
    }

    /** Unrolled, this would run out of registers. An array for each row makes it too long for the JIT to try. */
    private void emitStep(List<Local> totals, Local inPanel, Runnable pushElementIndex) {
        List<Local> columns = List.of(load(PANEL, inPanel, 0), load(PANEL, inPanel, lanes));
        for (int row = 0; row < Tile.ROWS; row++) {
            vectors.pushSpecies(kind);
            loop.push(rows.get(row));
            pushElementIndex.run();
            code.arrayLoad(kind);
            vectors.broadcast(kind);
            Local element = loop.keep(TypeKind.REFERENCE);
            for (int half = 0; half < 2; half++) {
                loop.push(element);
                loop.push(columns.get(half));
                if (distances) {
                    vectors.call(kind, "sub", 2);
                    code.dup();
                }
                sums.take(totals.get(2 * row + half), 2);
            }
        }
    }

    /** Each trailing one of the turn stands for a finished subtree that is waiting for this one. */
    private void join(List<Local> totals, Local turn) {
        code.iconst_0();
        Local level = loop.keep(TypeKind.INT);
        var end = code.newLabel();
        var start = code.newBoundLabel();
        loop.push(level).loadConstant(INDEX_MASK).iand();
        Local at = loop.keep(TypeKind.INT);
        loop.push(turn).iconst_1().iand().ifeq(end);
        for (int k = 0; k < totals.size(); k++) {
            loop.push(load(STACK, at, k * lanes));
            sums.take(totals.get(k), 1);
        }
        loop.push(turn).iconst_1().ishr();
        loop.pop(turn);
        code.iinc(level.slot(), totals.size() * lanes).goto_(start).labelBinding(end);
        storeLevel(totals, at);
    }

    private void storeLevel(List<Local> totals, Local at) {
        loop.at(at, () -> {
            for (int k = 0; k < totals.size(); k++) {
                loop.push(totals.get(k));
                vectors.store(STACK, type, k * lanes);
            }
        });
    }

    /** Adds a level of the stack to the arrays of the rows. Those that are not wanted lie at the bottom of the stack. */
    private void addToSums(int level) {
        var all = new VectorCode(loop, lanes, ARRAYS);
        code.iconst_0();
        loop.at(loop.keep(TypeKind.INT), () -> {
            for (int k = 0; k < 2 * Tile.ROWS; k++) {
                all.load(SUMS + k / 2, type, k % 2 * lanes);
                all.load(STACK, type, (level * 2 * Tile.ROWS + k) * lanes);
                all.call(kind, "add", 2);
                all.store(SUMS + k / 2, type, k % 2 * lanes);
            }
        });
    }

    private Local load(int array, Local index, int ahead) {
        loop.at(index, () -> vectors.load(array, type, ahead));
        return loop.keep(TypeKind.REFERENCE);
    }
}
