package dev.halfulp.internal.cpu;

import java.util.ArrayList;
import java.util.List;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.TypeKind;

import dev.halfulp.internal.cpu.LoopCode.Local;

/** Generates the loop of a {@link Fold}: the contract's 64 lanes in as many registers as they take. */
final class FoldEmitter {
    private final LoopCode loop;
    private final VectorCode vectors;
    private final Type type;
    private final TypeKind kind;
    private final int lanes;

    private FoldEmitter(LoopCode loop, Type type, int lanes) {
        this.loop = loop;
        this.vectors = new VectorCode(loop.code, lanes);
        this.type = type;
        this.kind = LoopCode.kindOf(type);
        this.lanes = lanes;
    }

    /** One lane means scalar code. */
    static Loop generate(Type type, int lanes) {
        return LoopCode.define("FoldLoop", 1, loop -> new FoldEmitter(loop, type, lanes).emitLoop());
    }

    private void emitLoop() {
        boolean vector = lanes > 1;
        var totals = new ArrayList<Local>();
        for (int lane = 0; lane < Summation.LANES; lane += lanes) {
            totals.add(identity(vector));
        }
        loop.forEach(Summation.LANES, () -> {
            for (int k = 0; k < totals.size(); k++) {
                loop.push(totals.get(k));
                load(k * lanes, vector);
                combine(vector);
                loop.pop(totals.get(k));
            }
        });
        Local total = foldByHalves(totals, vector);
        loop.push(vector ? foldByHalves(takeApart(total), false) : total);
        loop.code.conversion(kind, type.isFloat() ? TypeKind.DOUBLE : TypeKind.LONG);
        loop.toBits(type.isFloat() ? Type.F64 : Type.I64);
    }

    private Local identity(boolean vector) {
        if (vector) {
            vectors.pushSpecies(kind);
        }
        loop.pushUniform(new Node.Constant(type, Fold.identity(type)));
        if (vector) {
            vectors.broadcast(kind);
        }
        return loop.keep(vector ? TypeKind.REFERENCE : kind);
    }

    private void load(int ahead, boolean vector) {
        if (vector) {
            vectors.pushSpecies(kind);
            loop.pushAddress(0, type, ahead);
            vectors.load(kind);
        } else {
            loop.pushAddress(0, type, ahead);
            loop.loadElement(type);
        }
    }

    private void combine(boolean vector) {
        if (vector) {
            vectors.call(kind, type.isFloat() ? "add" : "max", 2);
        } else {
            ScalarEmitter.operate(loop, type.isFloat() ? Op.ADD : Op.MAX, type);
        }
    }

    private Local foldByHalves(List<Local> totals, boolean vector) {
        for (int half = totals.size() / 2; half > 0; half /= 2) {
            for (int k = 0; k < half; k++) {
                loop.push(totals.get(k));
                loop.push(totals.get(k + half));
                combine(vector);
                loop.pop(totals.get(k));
            }
        }
        return totals.getFirst();
    }

    /** Through memory, because the API's own reduction has no fixed order. */
    private List<Local> takeApart(Local vector) {
        loop.push(vector);
        loop.pushField("lanes", LoopCode.SEGMENT).lconst_0();
        vectors.store(kind);
        var elements = new ArrayList<Local>();
        for (int lane = 0; lane < lanes; lane++) {
            loop.pushField("lanes", LoopCode.SEGMENT).loadConstant((long) lane * type.bytes());
            loop.loadElement(type);
            elements.add(loop.keep(kind));
        }
        return elements;
    }
}
