package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import java.util.List;

/** Writes a gather or a scatter. It takes one element at a time, which keeps the order of repeated indices. */
final class IndexedLoop {
    private IndexedLoop() {}

    static Procedure emit(Assembler code, Move move, Type type, Type indexType) {
        var procedure = new Procedure(code, Move.ARRAYS, 0, Move.ARRAYS);
        Register position = procedure.overrun;
        Label row = procedure.beginRows(List.of());
        Label element = code.here();
        Address index = procedure.row(Move.INDICES).indexed(procedure.index, indexType.bytes());
        if (indexType == Type.I32) {
            code.loadInt(position, index);
        } else {
            code.load(position, index);
        }
        Address source =
                procedure.row(Move.SOURCE).indexed(move == Move.GATHER ? position : procedure.index, type.bytes());
        Address target =
                procedure.row(Move.TARGET).indexed(move == Move.GATHER ? procedure.index : position, type.bytes());
        Block block = procedure.newBlock();
        Value value = block.transfers().broadcast(type, source);
        if (move == Move.SCATTER_ADD) {
            Value old = block.transfers().broadcast(type, target);
            Node sum = new Node.Input(type, 0).add(new Node.Input(type, 1));
            sum = type.isFloat() ? StoredValues.canonical(sum) : sum;
            Routine adding = Lowering.prepare(new Routine(List.of(type, type), List.of(), List.of(sum)));
            Value[][] arguments = type.bytes() == Long.BYTES
                    ? new Value[][] {{old, old}, {value, value}}
                    : new Value[][] {{old}, {value}};
            value = new Lowering(block, 1, null).inline(adding, arguments)[0];
        }
        block.transfers().storeElement(type, target, value);
        block.assemble(0);
        code.apply(Arithmetic.ADD, procedure.index, 1);
        code.apply(Arithmetic.CMP, procedure.index, procedure.length);
        code.jump(Jump.JL, element);
        procedure.endRows(row);
        return procedure;
    }
}
