package dev.halfulp.internal.cpu;

import static java.lang.constant.ConstantDescs.CD_long;

import dev.halfulp.internal.cpu.LoopCode.Local;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Generates the vector loop of a {@link Fold}: the contract's 64 lanes in as many registers as they take. One call folds
 * many blocks, because even a short pause between them lets the stream from memory run dry.
 */
final class FoldEmitter {
    private FoldEmitter() {}

    static Loop generate(Routine routine, int lanes, int terms) {
        return LoopCode.define("FoldLoop", loop -> {
            loop.forEach(1, 0, () -> {
                emitBlock(loop, routine, lanes, terms);
                Local result = loop.keep(TypeKind.LONG);
                loop.pushField("folded", CD_long.arrayType());
                loop.pushIndex();
                loop.push(result).lastore();
            });
            loop.code.iconst_0();
        });
    }

    /** Leaves the bits of one block's result on the stack. */
    private static void emitBlock(LoopCode loop, Routine routine, int lanes, int terms) {
        var vectors = new VectorCode(loop, lanes, routine.inputs(), terms);
        var emitter = new VectorEmitter(loop, vectors, lanes);
        List<Node> nodes = Graphs.inOrder(routine.outputs());
        nodes.forEach(emitter::fetch);
        Type type = routine.outputs().getFirst().type();
        TypeKind kind = LoopCode.kindOf(type);
        String combine = type.isFloat() ? "add" : "max";
        var totals = new ArrayList<Local>();
        for (int lane = 0; lane < Summation.LANES; lane += lanes) {
            vectors.pushSpecies(kind);
            loop.pushUniform(Kernel.identity(type));
            vectors.broadcast(kind);
            totals.add(loop.keep(TypeKind.REFERENCE));
        }
        vectors.forEach(Summation.LANES, () -> {
            for (int k = 0; k < totals.size(); k++) {
                emitter.emit(nodes, k * lanes);
                routine.outputs().forEach(emitter::push);
                loop.push(totals.get(k));
                vectors.call(
                        kind,
                        routine.outputs().size() == 1 ? combine : "fma",
                        routine.outputs().size() + 1);
                loop.pop(totals.get(k));
            }
        });
        for (int half = totals.size() / 2; half > 0; half /= 2) {
            for (int k = 0; k < half; k++) {
                loop.push(totals.get(k));
                loop.push(totals.get(k + half));
                vectors.call(kind, combine, 2);
                loop.pop(totals.get(k));
            }
        }
        TypeKind bits = LoopCode.storageKindOf(type);
        Local total = totals.getFirst();
        // The API's own reduction has no fixed order, so the last register is folded by permutes.
        for (int half = lanes / 2; half > 0; half /= 2) {
            loop.push(total);
            vectors.pushSpecies(bits);
            loop.pushColumn(partners(type.bitsType(), lanes, half), 0, lanes);
            loop.code.iconst_0();
            vectors.fromArray(bits);
            loop.push(total);
            vectors.reinterpret(kind, bits);
            vectors.call(bits, "selectFrom", 2);
            vectors.reinterpret(bits, kind);
            vectors.call(kind, combine, 2);
            loop.pop(total);
        }
        loop.push(total);
        vectors.reinterpret(kind, bits);
        vectors.firstLane(bits);
        loop.code.conversion(bits, TypeKind.LONG);
    }

    private static Table partners(Type type, int lanes, int half) {
        return Table.of(
                "partners",
                type,
                IntStream.range(0, lanes).mapToDouble(lane -> lane ^ half).toArray());
    }
}
