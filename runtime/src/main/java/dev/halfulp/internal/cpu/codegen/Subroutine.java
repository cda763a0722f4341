package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;

/** A function on one vector of lanes that rare paths share. Its arguments and its result travel in slots of the frame. */
final class Subroutine {
    private final Procedure procedure;
    private final Routine function;
    private final Label entry = new Label();

    /** For each argument and then for the result, a slot for each of its registers. */
    private final Address[][] slots;

    Subroutine(Procedure procedure, Routine function) {
        this.procedure = procedure;
        this.function = function;
        slots = new Address[function.inputs().size() + 1][];
        for (int k = 0; k < slots.length; k++) {
            Type type = k < slots.length - 1
                    ? function.inputs().get(k)
                    : function.outputs().getFirst().type();
            slots[k] = new Address[Lowering.registers(type)];
            for (int part = 0; part < slots[k].length; part++) {
                slots[k][part] = procedure.newSlot();
            }
        }
    }

    /** Adds a call for each of some vectors to a block. */
    Value[] call(Block block, Value[][] arguments, int vectors) {
        Address[] ofResult = slots[slots.length - 1];
        var results = new Value[vectors * ofResult.length];
        for (int vector = 0; vector < vectors; vector++) {
            for (int k = 0; k < arguments.length; k++) {
                for (int part = 0; part < slots[k].length; part++) {
                    block.store(slots[k][part], arguments[k][vector * slots[k].length + part]);
                }
            }
            block.call(entry);
            for (int part = 0; part < ofResult.length; part++) {
                results[vector * ofResult.length + part] = block.transfers().load(Type.F32, ofResult[part], null);
            }
        }
        return results;
    }

    void emit() {
        Block block = procedure.newBlock();
        var arguments = new Value[slots.length - 1][];
        for (int k = 0; k < arguments.length; k++) {
            arguments[k] = new Value[slots[k].length];
            for (int part = 0; part < slots[k].length; part++) {
                arguments[k][part] = block.at(slots[k][part]);
            }
        }
        Value[] result = new Lowering(block, 1, null).inline(function, arguments);
        for (int part = 0; part < result.length; part++) {
            block.store(slots[arguments.length][part], result[part]);
        }
        procedure.code.bind(entry);
        block.assemble(0);
        procedure.code.ret();
    }
}
