package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.x86.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.x86.Step.Instruction;
import dev.halfulp.internal.ir.Type;
import java.util.BitSet;

/**
 * The loads and stores of one pass of a loop. In a tail they touch only the elements that the row has, and the other lanes are
 * zero.
 */
final class Elements {
    private final Block block;
    private final BitSet perRow;
    private final int vectors;
    private final int ahead;
    private final boolean tail;

    /**
     * Takes some vectors that start some elements past the current one.
     *
     * @param perRow the arrays that have one element for each row
     */
    Elements(Block block, BitSet perRow, int vectors, int ahead, boolean tail) {
        this.block = block;
        this.perRow = perRow;
        this.vectors = vectors;
        this.ahead = ahead;
        this.tail = tail;
    }

    Value[] load(int array, Type type) {
        var parts = new Value[vectors * Lowering.registers(type)];
        for (int part = 0; part < parts.length; part++) {
            if (perRow.get(array)) {
                parts[part] = part > 0 ? parts[0] : block.broadcast(type, block.program.row(array));
            } else {
                parts[part] = transfer(array, type, part, null);
            }
        }
        return parts;
    }

    /** An array of f16 as f32, converted straight from memory; or null where it has to be loaded first. */
    Value[] loadWidened(int array) {
        if (tail || perRow.get(array)) {
            return null;
        }
        var parts = new Value[vectors];
        for (int part = 0; part < vectors; part++) {
            parts[part] = block.load(Opcode.VCVTPH2PS, address(array, Type.F16, part));
        }
        return parts;
    }

    void store(int array, Type type, Value[] parts) {
        for (int part = 0; part < parts.length; part++) {
            transfer(array, type, part, parts[part]);
        }
    }

    /** The condition that the lanes of a register lie within the row. */
    Value withinRow(Type type, int part) {
        return new Value(block.set.hasMasks(), block.program.constants.withinRow(type.bytes(), first(type, part)));
    }

    private int first(Type type, int part) {
        return ahead + part * block.set.lanes() / Lowering.registers(type);
    }

    private Address address(int array, Type type, int part) {
        return block.program.row(array).indexed(Program.INDEX, type.bytes()).plus(first(type, part) * type.bytes());
    }

    /** Stores a value, or if that is null loads one. */
    private Value transfer(int array, Type type, int part, Value value) {
        boolean loads = value == null;
        boolean halves = type == Type.F16;
        int bytes = halves ? block.set.vectorBytes / 2 : block.set.vectorBytes;
        Address address = address(array, type, part);
        Opcode opcode = loads ? Opcode.VMOVUPS : Opcode.VMOVUPS_STORE;
        Value first = null;
        Value mask = null;
        if (tail && block.set.hasMasks()) {
            mask = withinRow(type, part);
            if (halves) {
                opcode = loads ? Opcode.VMOVDQU16 : Opcode.VMOVDQU16_STORE;
            } else if (type.bytes() == Long.BYTES) {
                opcode = loads ? Opcode.VMOVUPD : Opcode.VMOVUPD_STORE;
            }
        } else if (tail && halves) {
            opcode = loads ? Opcode.VPINSRW : Opcode.VPEXTRW;
            return block.add(new Instruction(
                    Instruction.Kind.LANE_BY_LANE, opcode, bytes, null, value, null, address, first(type, part)));
        } else if (tail) {
            first = withinRow(type, part);
            opcode = loads ? Opcode.VMASKMOVPS : Opcode.VMASKMOVPS_STORE;
        }
        return block.add(new Instruction(Instruction.Kind.PLAIN, opcode, bytes, first, value, mask, address, NONE));
    }
}
