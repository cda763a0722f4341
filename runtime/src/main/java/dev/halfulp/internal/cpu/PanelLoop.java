package dev.halfulp.internal.cpu;

import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;

import dev.halfulp.internal.cpu.LoopCode.Local;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Generates the loop of one block of some rows against two vectors of queries, all in registers. The vectors run across the
 * queries, so the contract's 64 lanes are taken one after another, in the order in which they fold, and join on a stack as
 * they finish.
 *
 * <p>Its arrays are {@link Frame#widened}: the rows, the queries, and the stack, whose top level gets the sums.
 */
final class PanelLoop {
    static final int ROWS = 6;
    static final int ARRAYS = ROWS + 2;
    static final int LEVELS = 7;

    private static final TypeKind FLOAT = TypeKind.FLOAT;

    private final LoopCode loop;
    private final CodeBuilder code;
    private final VectorCode vectors;
    private final FoldEmitter sums;
    private final int lanes;
    private final List<Local> arrays = new ArrayList<>();

    private PanelLoop(LoopCode loop, int lanes) {
        this.loop = loop;
        this.code = loop.code;
        this.lanes = lanes;
        vectors = new VectorCode(loop, lanes, List.of(), 0);
        sums = new FoldEmitter(loop, vectors, Type.F32, lanes);
        for (int array = 0; array < ARRAYS; array++) {
            loop.pushField("widened", CD_float.arrayType(2)).loadConstant(array).aaload();
            arrays.add(loop.keep(TypeKind.REFERENCE));
        }
    }

    /** The lane whose turn it is: its bits are those of the turn, reversed. Generated code calls this too. */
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
        loop.push(turn).invokestatic(LoopCode.describe(PanelLoop.class), "lane", MethodTypeDesc.of(CD_int, CD_int));
        Local lane = loop.keep(TypeKind.INT);
        List<Local> totals = Stream.generate(() -> sums.constant(Kernel.identity(Type.F32)))
                .limit(2 * ROWS)
                .toList();
        loop.forEach(1, steps, () -> {
            loop.push(turn).loadConstant(steps).imul();
            loop.pushIndex().iadd().loadConstant(2 * lanes).imul();
            Local at = loop.keep(TypeKind.INT);
            List<Local> queries = Stream.of(0, lanes)
                    .map(ahead -> load(arrays.get(ROWS), at, ahead))
                    .toList();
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

    /** A row's element in every lane. The mask spares the JIT a loop before and after for its bounds checks. */
    private Local element(int row, Local lane) {
        vectors.pushSpecies(FLOAT);
        loop.push(arrays.get(row));
        loop.pushIndex().loadConstant(Summation.LANES).imul();
        loop.push(lane).iadd().loadConstant(Summation.BLOCK - 1).iand().faload();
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
        loop.push(turn).iconst_1().iand().ifeq(end);
        for (int k = 0; k < totals.size(); k++) {
            loop.push(load(arrays.getLast(), level, k * lanes));
            sums.take(totals.get(k), 1);
        }
        loop.push(turn).iconst_1().ishr();
        loop.pop(turn);
        code.iinc(level.slot(), totals.size() * lanes).goto_(start).labelBinding(end);
        for (int k = 0; k < totals.size(); k++) {
            loop.push(totals.get(k));
            loop.push(arrays.getLast());
            loop.push(level).loadConstant(k * lanes).iadd();
            vectors.intoArray(FLOAT);
        }
    }

    private Local load(Local array, Local index, int ahead) {
        vectors.pushSpecies(FLOAT);
        loop.push(array);
        loop.push(index).loadConstant(ahead).iadd();
        vectors.fromArray(FLOAT);
        return loop.keep(TypeKind.REFERENCE);
    }
}
