package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Summation;

/**
 * What the micro-kernel of a {@link Tile} does with its sums on any processor: the loops over panels, tiles and lanes, and the traffic
 * with memory. The sums are in the first vector registers, row by row, and the register after them must be free.
 */
public final class TileSums {
    /** The most subtrees of the 64 lanes that wait to be joined. */
    private static final int LEVELS = 6;

    public final int count;

    private final Procedure procedure;
    private final Assembler code;
    private final Tile tile;
    private final Register pointer;
    private final Address panelsLeft;

    /** Takes the register that is to point to the sums of the panel at hand. */
    public TileSums(Procedure procedure, Tile tile, Register pointer) {
        this.procedure = procedure;
        this.code = procedure.code;
        this.tile = tile;
        this.pointer = pointer;
        count = tile.rows() * tile.vectors();
        panelsLeft = procedure.newSlot();
    }

    /** Starts the loop over tiles and, within it, the loop over panels. The register is to point to the panel at hand. */
    public Label[] beginPanels(Register panel) {
        Label nextTile = code.here();
        code.load(pointer, procedure.pointer(Tile.SUMS));
        code.load(panel, procedure.pointer(Tile.PANELS));
        code.load(procedure.temporary, procedure.rows);
        code.store(panelsLeft, procedure.temporary);
        return new Label[] {nextTile, code.here()};
    }

    public void endPanels(Label[] loops, Register panel) {
        code.apply(Arithmetic.ADD, panel, procedure.stride(Tile.PANELS));
        code.apply(Arithmetic.ADD, pointer, tile.vectors() * code.vectorBytes);
        code.apply(Arithmetic.SUB, panelsLeft, 1);
        code.jump(Jump.JG, loops[1]);

        skipRows(Tile.LEFT);
        skipRows(Tile.SUMS);
        skipRows(Tile.RESULTS);
        code.apply(Arithmetic.SUB, procedure.scalar(Tile.TILES), 1);
        code.jump(Jump.JG, loops[0]);
    }

    private void skipRows(int array) {
        code.load(procedure.temporary, procedure.pointer(array));
        for (int row = 0; row < tile.rows(); row++) {
            code.apply(Arithmetic.ADD, procedure.temporary, procedure.stride(array));
        }
        code.store(procedure.pointer(array), procedure.temporary);
    }

    /** Where a word lies that holds the offset, in a left row, of the lane whose turn a register counts. */
    public Address offsetOfLane(Register turn) {
        var offsets = new long[Summation.LANES];
        for (int k = 0; k < offsets.length; k++) {
            offsets[k] = (long) Tile.lane(k) * tile.type().bytes();
        }
        return procedure.constants.list(offsets).indexed(turn, Long.BYTES);
    }

    /** Starts a loop in which the 64 lanes are summed one after another, in the order in which they fold. */
    public Label beginTurns(Register turn, Register stack) {
        code.loadAddress(stack, procedure.newSlots(LEVELS * count));
        code.apply(Arithmetic.XOR, turn, turn);
        return code.here();
    }

    /** Joins the lanes on a stack. Each trailing one of the turn stands for a finished subtree that is waiting for this one. */
    public void endTurns(Label top, Register turn, Register stack) {
        int level = count * code.vectorBytes;
        var push = new Label();
        var done = new Label();
        for (int bit = 1; bit < Summation.LANES; bit *= 2) {
            code.move(procedure.temporary, turn);
            code.apply(Arithmetic.AND, procedure.temporary, bit);
            code.jump(Jump.JE, push);
            code.apply(Arithmetic.SUB, stack, level);
            for (int sum = 0; sum < count; sum++) {
                code.addFloats(tile.type(), sum, new Address(stack, sum * code.vectorBytes), count);
            }
        }
        code.jump(Jump.JMP, done);
        code.bind(push);
        for (int sum = 0; sum < count; sum++) {
            code.storeVector(new Address(stack, sum * code.vectorBytes), sum);
        }
        code.apply(Arithmetic.ADD, stack, level);
        code.apply(Arithmetic.ADD, turn, 1);
        code.jump(Jump.JMP, top);
        code.bind(done);
    }

    /** Adds the sums in memory, or +0 if the word at an address is 0. */
    public void addEarlier(Address adds) {
        var replace = new Label();
        var added = new Label();
        code.apply(Arithmetic.CMP, adds, 0);
        code.jump(Jump.JE, replace);
        forEach(true);
        code.jump(Jump.JMP, added);
        code.bind(replace);
        code.clearVector(count);
        for (int sum = 0; sum < count; sum++) {
            code.addFloats(tile.type(), sum, count);
        }
        code.bind(added);
    }

    public void store() {
        forEach(false);
    }

    private void forEach(boolean adds) {
        code.move(procedure.temporary, pointer);
        for (int sum = 0; sum < count; sum++) {
            var address = new Address(procedure.temporary, sum % tile.vectors() * code.vectorBytes);
            if (adds) {
                code.addFloats(tile.type(), sum, address, count);
            } else {
                code.storeVector(address, sum);
            }
            if ((sum + 1) % tile.vectors() == 0) {
                code.apply(Arithmetic.ADD, procedure.temporary, procedure.stride(Tile.SUMS));
            }
        }
    }
}
