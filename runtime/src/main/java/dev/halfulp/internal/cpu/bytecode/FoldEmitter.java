package dev.halfulp.internal.cpu.bytecode;

import static java.lang.constant.ConstantDescs.CD_long;

import dev.halfulp.internal.cpu.bytecode.LoopCode.Local;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.TypeKind;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates the vector loop of an {@link ArrayFold}: the contract's 64 lanes in as many registers as they take. One call folds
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

    static Body generate(Type type, int arrays, int lanes, int terms) {
        return LoopCode.define("FoldBody", loop -> {
            loop.forEach(1, 0, () -> {
                new FoldEmitter(loop, new VectorCode(loop, lanes, arrays), type, lanes).emitBlock(arrays, terms);
                Local result = loop.keep(TypeKind.LONG);
                loop.pushField("folded", CD_long.arrayType());
                loop.pushIndex();
                loop.push(result).lastore();
            });
            loop.code.iconst_0();
        });
    }

    /** Leaves the bits of one block's result on the stack. */
    private void emitBlock(int arrays, int terms) {
        List<Local> totals = Stream.generate(() -> constant(Kernel.identity(type)))
                .limit(Summation.LANES / lanes)
                .toList();
        loop.forEachInOrder(Summation.LANES, terms, () -> {
            for (int k = 0; k < totals.size(); k++) {
                for (int array = 0; array < arrays; array++) {
                    vectors.load(array, type, k * lanes);
                }
                take(totals.get(k), arrays);
            }
        });
        fold(totals);
        TypeKind bits = LoopCode.storageKindOf(type);
        loop.push(totals.getFirst());
        vectors.reinterpret(kind, bits);
        vectors.lane(bits, 0);
        loop.code.conversion(bits, TypeKind.LONG);
    }

    Local constant(Node.Constant value) {
        vectors.pushSpecies(LoopCode.kindOf(value.type()));
        loop.pushUniform(value);
        vectors.broadcast(LoopCode.kindOf(value.type()));
        return loop.keep(TypeKind.REFERENCE);
    }

    /**
     * A total takes in the term, or the two factors, on the stack. The receiver is the fresh vector: the JIT knows its class, but
     * must guess that of one that is carried around a loop.
     */
    void take(Local total, int factors) {
        loop.push(total);
        vectors.call(kind, factors == 1 ? combine : "fma", factors + 1);
        loop.pop(total);
    }

    /** Folds registers by halves into the first. */
    private void joinRegisters(List<Local> totals) {
        for (int half = totals.size() / 2; half > 0; half /= 2) {
            for (int k = 0; k < half; k++) {
                loop.push(totals.get(k + half));
                take(totals.get(k), 1);
            }
        }
    }

    /** Folds on into the first lane. The API's own reduction has no fixed order, so this goes by permutes. */
    private void fold(List<Local> totals) {
        joinRegisters(totals);
        TypeKind bits = LoopCode.storageKindOf(type);
        for (int half = lanes / 2; half > 0; half /= 2) {
            vectors.pushSpecies(bits);
            if (lanes == 2) {
                // The JIT for x86-64 cannot permute two lanes.
                loop.push(totals.getFirst());
                vectors.reinterpret(kind, bits);
                vectors.lane(bits, 1);
                vectors.broadcast(bits);
            } else {
                loop.pushColumn(partners(half), 0, lanes);
                loop.code.iconst_0();
                vectors.fromArray(bits);
                loop.push(totals.getFirst());
                vectors.reinterpret(kind, bits);
                vectors.call(bits, "selectFrom", 2);
            }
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
