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
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates the vector loop of a {@link Fold}: the contract's 64 lanes in as many registers as they take. One call folds
 * many blocks, because even a short pause between them lets the stream from memory run dry.
 */
final class FoldEmitter {
    private final LoopCode loop;
    private final VectorCode vectors;
    private final Type type;
    private final int lanes;
    private final TypeKind kind;
    private final String combine;

    FoldEmitter(LoopCode loop, VectorCode vectors, Type type, int lanes) {
        this.loop = loop;
        this.vectors = vectors;
        this.type = type;
        this.lanes = lanes;
        kind = LoopCode.kindOf(type);
        combine = type.isFloat() ? "add" : "max";
    }

    static Loop generate(FoldTerms source, int lanes, int terms) {
        Routine routine = source.routine();
        return LoopCode.define("FoldLoop", loop -> {
            loop.forEach(1, 0, () -> {
                var vectors = new VectorCode(loop, lanes, source.firstWidened());
                vectors.addWidened(routine.inputs().size());
                new FoldEmitter(loop, vectors, routine.outputs().getFirst().type(), lanes).emitBlock(source, terms);
                Local result = loop.keep(TypeKind.LONG);
                loop.pushField("folded", CD_long.arrayType());
                loop.pushIndex();
                loop.push(result).lastore();
            });
            loop.code.iconst_0();
        });
    }

    /** Leaves the bits of one block's result on the stack. With pairs, even and odd lanes are apart until the last step. */
    private void emitBlock(FoldTerms source, int terms) {
        var emitter = new VectorEmitter(loop, vectors, lanes);
        List<Node> nodes = Graphs.inOrder(source.roots());
        nodes.forEach(emitter::fetch);
        int width = Summation.LANES / source.phases();
        List<List<Local>> totals = Stream.generate(() -> Stream.generate(() -> constant(Kernel.identity(type)))
                        .limit(width / lanes)
                        .toList())
                .limit(source.phases())
                .toList();
        List<Node> outputs = source.routine().outputs();
        int factors = outputs.size() / source.phases();
        Local guard = source.guard().isPresent() ? constant(new Node.Constant(Type.I32, 0)) : null;
        loop.forEachInOrder(width, terms / source.phases(), () -> {
            for (int k = 0; k < width / lanes; k++) {
                emitter.emit(nodes, k * lanes);
                for (int phase = 0; phase < source.phases(); phase++) {
                    outputs.subList(phase * factors, (phase + 1) * factors).forEach(emitter::push);
                    take(totals.get(phase).get(k), factors);
                }
                source.guard().ifPresent(flags -> {
                    // The receiver is the fresh vector: the JIT knows its class, but must guess that of a carried one.
                    emitter.push(flags);
                    loop.push(guard);
                    vectors.call(TypeKind.INT, "or", 2);
                    loop.pop(guard);
                });
            }
        });
        if (guard != null) {
            spoil(totals.getFirst().getFirst(), guard);
        }
        totals.forEach(this::fold);
        joinRegisters(totals.stream().map(List::getFirst).toList());
        TypeKind bits = LoopCode.storageKindOf(type);
        loop.push(totals.getFirst().getFirst());
        vectors.reinterpret(kind, bits);
        vectors.firstLane(bits);
        loop.code.conversion(bits, TypeKind.LONG);
    }

    Local constant(Node.Constant value) {
        vectors.pushSpecies(LoopCode.kindOf(value.type()));
        loop.pushUniform(value);
        vectors.broadcast(LoopCode.kindOf(value.type()));
        return loop.keep(TypeKind.REFERENCE);
    }

    /** A total takes in the term, or the two factors, on the stack. */
    void take(Local total, int factors) {
        loop.push(total);
        vectors.call(kind, factors == 1 ? combine : "fma", factors + 1);
        loop.pop(total);
    }

    /** Adds zero, or where the guard has a flag an infinity. */
    private void spoil(Local total, Local guard) {
        loop.push(guard);
        vectors.applyConstant(TypeKind.INT, "AND", 0x80008000);
        vectors.convert(TypeKind.INT, kind);
        loop.push(constant(new Node.Constant(type, type.encode(Float.MAX_VALUE))));
        vectors.call(kind, "mul", 2);
        take(total, 1);
    }

    /** Folds registers by halves into the first. */
    void joinRegisters(List<Local> totals) {
        for (int half = totals.size() / 2; half > 0; half /= 2) {
            for (int k = 0; k < half; k++) {
                loop.push(totals.get(k + half));
                take(totals.get(k), 1);
            }
        }
    }

    /** Folds on into the first lane. The API's own reduction has no fixed order, so this goes by permutes. */
    void fold(List<Local> totals) {
        joinRegisters(totals);
        TypeKind bits = LoopCode.storageKindOf(type);
        for (int half = lanes / 2; half > 0; half /= 2) {
            vectors.pushSpecies(bits);
            loop.pushColumn(partners(half), 0, lanes);
            loop.code.iconst_0();
            vectors.fromArray(bits);
            loop.push(totals.getFirst());
            vectors.reinterpret(kind, bits);
            vectors.call(bits, "selectFrom", 2);
            vectors.reinterpret(bits, kind);
            take(totals.getFirst(), 1);
        }
    }

    private Table partners(int half) {
        return Table.of(
                "partners",
                type.bitsType(),
                IntStream.range(0, lanes).mapToDouble(lane -> lane ^ half).toArray());
    }
}
