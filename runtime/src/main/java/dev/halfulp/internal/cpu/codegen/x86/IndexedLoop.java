package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.internal.cpu.codegen.x86.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.x86.Assembler.Jump;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import java.util.List;

/** Writes a gather or a scatter. It takes one element at a time, which keeps the order of repeated indices. */
final class IndexedLoop {
    private static final Register POSITION = Program.OVERRUN;

    private IndexedLoop() {}

    static Program emit(Assembler code, Move move, Type type, Type indexType) {
        var program = new Program(code, Move.ARRAYS, 0, Move.ARRAYS);
        Label row = program.beginRows(List.of());
        Label element = code.here();
        Address index = program.row(Move.INDICES).indexed(Program.INDEX, indexType.bytes());
        if (indexType == Type.I32) {
            code.loadInt(POSITION, index);
        } else {
            code.load(POSITION, index);
        }
        Address source = program.row(Move.SOURCE).indexed(move == Move.GATHER ? POSITION : Program.INDEX, type.bytes());
        Address target = program.row(Move.TARGET).indexed(move == Move.GATHER ? Program.INDEX : POSITION, type.bytes());
        var block = new Block(program);
        Value value = block.broadcast(type, source);
        if (move == Move.SCATTER_ADD) {
            Value old = block.broadcast(type, target);
            Node sum = StoredValues.canonical(new Node.Input(type, 0).add(new Node.Input(type, 1)));
            Routine adding = Lowering.prepare(new Routine(List.of(type, type), List.of(), List.of(sum)));
            Value[][] arguments =
                    type == Type.F64 ? new Value[][] {{old, old}, {value, value}} : new Value[][] {{old}, {value}};
            value = new Lowering(block, 1, null).inline(adding, arguments)[0];
        }
        block.storeElement(type, target, value);
        block.assemble(0);
        code.apply(Arithmetic.ADD, Program.INDEX, 1);
        code.apply(Arithmetic.CMP, Program.INDEX, Program.LENGTH);
        code.jump(Jump.JL, element);
        program.endRows(row);
        return program;
    }
}
