package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.BitSet;

/** Writes a fold: the contract's 64 lanes in as many registers as they take, or in the frame if that is more than half. */
final class FoldLoop {
    private final Procedure procedure;
    private final Routine routine;
    private final BitSet perRow;
    private final Type type;
    private final Op combine;
    private final int lanes;

    /** The registers that the 64 lanes take, and how many of them are pinned: all or none. */
    private final int totals;

    private final int pinned;
    private final Address inFrame;

    private FoldLoop(Assembler code, Routine routine, BitSet perRow) {
        int arrays = routine.inputs().size() + 1;
        this.procedure = new Procedure(code, arrays, routine.scalars().size(), arrays);
        this.routine = routine;
        this.perRow = perRow;
        type = routine.outputs().getFirst().type();
        combine = type.isFloat() ? Op.ADD : Op.MAX;
        lanes = code.lanes();
        totals = Summation.LANES / lanes * Lowering.registers(type);
        pinned = totals <= code.registers / 2 ? totals : 0;
        inFrame = procedure.newSlots(totals - pinned);
    }

    static Procedure emit(Assembler code, Routine routine, BitSet perRow) {
        var loop = new FoldLoop(code, Lowering.prepare(routine), perRow);
        loop.emit();
        return loop.procedure;
    }

    private void emit() {
        Assembler code = procedure.code;
        var end = new Label();
        Label row = procedure.beginRows(routine.scalars());
        clear();
        Label[] steps = procedure.beginSteps(Summation.LANES);
        procedure.prefetch(routine.inputs(), perRow, Summation.LANES);
        for (int vector = 0; vector < Summation.LANES / lanes; vector++) {
            take(vector, false);
        }
        procedure.endSteps(steps, Summation.LANES, end);
        for (int vector = 0; vector < Summation.LANES / lanes; vector++) {
            if (vector > 0) {
                code.apply(Arithmetic.CMP, procedure.overrun, -vector * lanes);
                code.jump(Jump.JGE, end);
            }
            take(vector, true);
        }
        code.bind(end);
        foldAndStore();
        procedure.endRows(row);
    }

    private void clear() {
        Assembler code = procedure.code;
        code.loadVector(0, procedure.constants.repeated(Kernel.identity(type).pattern(), type.bytes()));
        for (int k = 0; k < totals; k++) {
            if (pinned > 0) {
                code.copyVector(register(k), 0);
            } else {
                code.storeVector(slot(k), 0);
            }
        }
    }

    /** One vector of the lanes takes in its terms. */
    private void take(int vector, boolean tail) {
        Block block = procedure.newBlock();
        var elements = new Elements(block, perRow, 1, vector * lanes, tail);
        var lowering = new Lowering(block, 1, elements);
        Value[][] terms = lowering.lower(routine);
        for (int part = 0; part < terms[0].length; part++) {
            int k = vector * terms[0].length + part;
            Value total = total(k);
            Value next = terms.length == 1
                    ? lowering.operations.apply(combine, type, total, terms[0][part])
                    : lowering.operations.fma(type, terms[0][part], terms[1][part], total, false, false);
            if (tail) {
                next = lowering.operations.select(type, elements.withinRow(type, part), next, total);
            }
            if (pinned > 0) {
                block.redirect(total);
            } else {
                block.store(slot(k), next);
            }
        }
        block.assemble(pinned);
    }

    private void foldAndStore() {
        Block block = procedure.newBlock();
        var lowering = new Lowering(block, 1, null);
        var values = new Value[totals];
        for (int k = 0; k < totals; k++) {
            values[k] = total(k);
        }
        for (int half = totals / 2; half > 0; half /= 2) {
            for (int k = 0; k < half; k++) {
                values[k] = lowering.operations.apply(combine, type, values[k], values[k + half]);
            }
        }
        Value result = values[0];
        for (int bytes = block.code.vectorBytes / 2; bytes >= type.bytes(); bytes /= 2) {
            result = lowering.operations.apply(combine, type, result, lowering.shuffles.shiftedDown(result, bytes));
        }
        Address target = procedure.row(routine.inputs().size());
        if (type == Type.F32) {
            block.transfers()
                    .storeElement(Type.F64, target, lowering.shuffles.convert(type, Type.F64, new Value[] {result})[0]);
        } else {
            block.transfers().storeElement(type, target, result);
        }
        block.assemble(pinned);
    }

    private Value total(int k) {
        return pinned > 0 ? new Value(register(k)) : new Value(false, slot(k));
    }

    private int register(int k) {
        return procedure.code.registers - pinned + k;
    }

    private Address slot(int k) {
        return inFrame.plus(k * procedure.code.vectorBytes);
    }
}
