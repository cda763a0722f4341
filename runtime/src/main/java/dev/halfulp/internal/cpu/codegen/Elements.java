package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Step.Instruction;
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
                parts[part] = part > 0 ? parts[0] : block.transfers().broadcast(type, block.procedure.row(array));
            } else {
                parts[part] = load(array, type, part);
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
            parts[part] = block.transfers().loadWidened(address(array, Type.F16, part));
        }
        return parts;
    }

    void store(int array, Type type, Value[] parts) {
        for (int part = 0; part < parts.length; part++) {
            store(array, type, part, parts[part]);
        }
    }

    /** The condition that the lanes of a register lie within the row. */
    Value withinRow(Type type, int part) {
        return new Value(block.code.hasMasks, block.procedure.constants.withinRow(type.bytes(), first(type, part)));
    }

    private int first(Type type, int part) {
        return ahead + part * block.code.lanes() / Lowering.registers(type);
    }

    private Address address(int array, Type type, int part) {
        return block.procedure
                .row(array)
                .indexed(block.procedure.index, type.bytes())
                .plus(first(type, part) * type.bytes());
    }

    private Value load(int array, Type type, int part) {
        if (tail && !block.transfers().takesMask(type)) {
            return block.add(laneByLane(array, type, part, null), false);
        }
        return block.transfers().load(type, address(array, type, part), tail ? withinRow(type, part) : null);
    }

    private void store(int array, Type type, int part, Value value) {
        if (tail && !block.transfers().takesMask(type)) {
            block.addStore(laneByLane(array, type, part, value));
        } else {
            block.transfers().store(type, address(array, type, part), value, tail ? withinRow(type, part) : null);
        }
    }

    private Instruction laneByLane(int array, Type type, int part, Value stored) {
        Address address = address(array, type, part);
        return new Instruction(
                Instruction.Kind.LANE_BY_LANE, null, type.bytes(), null, stored, null, address, first(type, part));
    }
}
