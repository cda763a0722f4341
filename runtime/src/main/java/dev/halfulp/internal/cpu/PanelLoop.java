package dev.halfulp.internal.cpu;

import static java.lang.constant.ConstantDescs.CD_float;

import dev.halfulp.internal.cpu.LoopCode.Local;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates the loop of one block of some rows against two vectors of queries, all in registers. The vectors run across the
 * queries, so the contract's 64 lanes are taken one after another, in the order in which they fold, and join on a stack as
 * they finish.
 *
 * <p>Its arrays are the queries and the stack, whose top level gets the sums. The rows are {@link Frame#widened}.
 */
final class PanelLoop {
    static final int ROWS = 6;
    static final int LEVELS = 7;
    static final int QUERIES = 0;
    static final int STACK = 1;

    /** Masking an index by this changes nothing, and shows the JIT its range. */
    private static final int INDEX_MASK = 0xffff;

    private static final TypeKind FLOAT = TypeKind.FLOAT;

    private final LoopCode loop;
    private final CodeBuilder code;
    private final VectorCode vectors;
    private final FoldEmitter sums;
    private final int lanes;
    private final List<Local> rows = new ArrayList<>();
    private final Local order;

    private PanelLoop(LoopCode loop, int lanes) {
        this.loop = loop;
        this.code = loop.code;
        this.lanes = lanes;
        vectors = new VectorCode(loop, lanes, STACK + 1);
        sums = new FoldEmitter(loop, vectors, Type.F32, lanes);
        for (int row = 0; row < ROWS; row++) {
            loop.pushField("widened", CD_float.arrayType(2)).loadConstant(row).aaload();
            rows.add(loop.keep(TypeKind.REFERENCE));
        }
        loop.pushColumn(
                Table.of(
                        "order",
                        Type.I32,
                        IntStream.range(0, Summation.LANES)
                                .mapToDouble(PanelLoop::lane)
                                .toArray()),
                0,
                1);
        order = loop.keep(TypeKind.REFERENCE);
    }

    /** The lane whose turn it is: its bits are those of the turn, reversed. */
    static int lane(int turn) {
        return Integer.reverse(turn) >>> (Integer.SIZE - LEVELS + 1);
    }

    /** The loop for lanes of some number of terms. It ignores its count. */
    static Loop generate(int lanes, int steps, boolean distances) {
        return LoopCode.define("PanelLoop$Generated", loop -> {
            var panel = new PanelLoop(loop, lanes);
            loop.forEach(1, Summation.LANES, () -> panel.emitLane(steps, distances));
            loop.code.iconst_0();
        });
    }

    private void emitLane(int steps, boolean distances) {
        loop.pushIndex();
        Local turn = loop.keep(TypeKind.INT);
        loop.push(order);
        loop.push(turn).iaload().loadConstant(Summation.LANES - 1).iand();
        Local lane = loop.keep(TypeKind.INT);
        List<Local> totals = Stream.generate(() -> sums.constant(Kernel.identity(Type.F32)))
                .limit(2 * ROWS)
                .toList();
        // Unrolled, this would run out of registers. An array for each row makes it too long for the JIT to try.
        loop.forEach(1, steps, () -> {
            loop.push(turn).loadConstant(steps).imul();
            loop.pushIndex().iadd().loadConstant(2 * lanes).imul();

            Local at = loop.keep(TypeKind.INT);
            List<Local> queries = List.of(load(QUERIES, at, 0), load(QUERIES, at, lanes));
            for (int row = 0; row < ROWS; row++) {
                Local element = element(row, lane);
                for (int half = 0; half < 2; half++) {
                    pushFactors(element, queries.get(half), distances);
                    sums.take(totals.get(2 * row + half), 2);
                }
            }
        });
        join(totals, turn);
    }

    /** A row's element in every lane. */
    private Local element(int row, Local lane) {
        vectors.pushSpecies(FLOAT);
        loop.push(rows.get(row));
        loop.pushIndex().loadConstant(Summation.LANES).imul();
        loop.push(lane).iadd().faload();
        vectors.broadcast(FLOAT);
        return loop.keep(TypeKind.REFERENCE);
    }

    private void pushFactors(Local element, Local query, boolean distances) {
        loop.push(element);
        loop.push(query);
        if (distances) {
            vectors.call(FLOAT, "sub", 2);
            code.dup();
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
        loop.at(at, () -> {
            for (int k = 0; k < totals.size(); k++) {
                loop.push(totals.get(k));
                vectors.store(STACK, Type.F32, k * lanes);
            }
        });
    }

    private Local load(int array, Local index, int ahead) {
        loop.at(index, () -> vectors.load(array, Type.F32, ahead));
        return loop.keep(TypeKind.REFERENCE);
    }
}
