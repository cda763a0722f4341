package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.codegen.TileSums;
import dev.halfulp.internal.cpu.codegen.x86.X86Assembler.OnMemory;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.function.IntConsumer;

/**
 * Writes the micro-kernel of a {@link Tile}. Its sums stay in registers: each step loads a row of the panel, and multiplies it
 * by one element of each left row in turn. That takes nearly all registers, so they are assigned by hand.
 */
final class TileLoop {
    private static final Register PANEL = X86Abi.spare(0);
    private static final Register SUMS = X86Abi.spare(1);
    private static final Register AHEAD = X86Abi.spare(2);

    /** The left rows are addressed from the first and the fourth, by their stride. */
    private static final Register FIRST_ROW = X86Abi.spare(3);

    private static final Register FOURTH_ROW = X86Abi.spare(4);
    private static final Register STRIDE = X86Abi.spare(5);
    private static final Register TURN = X86Abi.spare(6);
    private static final Register STACK = X86Abi.spare(7);
    private static final Register FIRST_OF_PANEL = X86Abi.spare(8);
    private static final int SPARES = 10;

    /** A chain has no turns and no stack. It keeps 6, 7 and 8 times the stride in these. */
    private static final Register[] NEXT_ROWS = {X86Abi.spare(9), TURN, STACK};

    /** The elements of the left rows that are still to come. */
    private static final Register REST = X86Abi.INDEX;

    private static final int LINE = Assembler.CACHE_LINE;
    private static final int WAY_BYTES = 4096;
    private static final int UNROLLED = 8;

    private final X86Assembler code;
    private final Procedure procedure;
    private final Tile tile;
    private final Type type;
    private final int vectorBytes;
    private final TileSums totals;
    private final int sums;
    private final int rowOfPanel;

    private TileLoop(X86Assembler code, Tile tile) {
        this.code = code;
        this.procedure = new Procedure(code, Tile.ARRAYS, Tile.SCALARS, SPARES);
        this.tile = tile;
        type = tile.type();
        vectorBytes = code.set.vectorBytes;
        totals = new TileSums(procedure, tile, SUMS);
        sums = totals.count;
        rowOfPanel = tile.vectors() * vectorBytes;
    }

    static Procedure emit(X86Assembler code, Tile tile) {
        var loop = new TileLoop(code, tile);
        loop.emit();
        return loop.procedure;
    }

    private void emit() {
        code.load(AHEAD, procedure.pointer(Tile.AHEAD));
        code.load(STRIDE, procedure.stride(Tile.LEFT));
        Label[] loops = totals.beginPanels(FIRST_OF_PANEL);
        code.move(PANEL, FIRST_OF_PANEL);
        if (tile.order() == Tile.Order.CHAIN) {
            chains();
        } else {
            lanes();
            totals.addEarlier(procedure.scalar(Tile.ADDS));
            totals.store();
        }
        totals.endPanels(loops, FIRST_OF_PANEL);
    }

    private void chains() {
        Address termsLeft = procedure.newSlot();
        Address adds = procedure.newSlot();
        aimAtNextRows();
        code.load(FIRST_ROW, procedure.pointer(Tile.LEFT));
        start();
        code.load(X86Abi.TEMPORARY, procedure.scalar(Tile.ADDS));
        code.store(adds, X86Abi.TEMPORARY);
        prefetchResults();

        Label block = code.here();
        var shorter = new Label();
        code.store(termsLeft, REST);
        code.apply(Arithmetic.CMP, REST, Contraction.BLOCK);
        code.jump(Jump.JLE, shorter);
        code.move(REST, Contraction.BLOCK);
        code.bind(shorter);
        chain();
        totals.addEarlier(adds);
        var done = new Label();
        code.load(REST, termsLeft);
        code.apply(Arithmetic.SUB, REST, Contraction.BLOCK);
        code.jump(Jump.JLE, done);
        totals.store();
        code.apply(Arithmetic.ADD, adds, 1);
        code.jump(Jump.JMP, block);
        code.bind(done);
        replaceNaNs();
        totals.store();
    }

    /**
     * Rows that lie whole ways apart share one set of the first-level cache, which in most processors without AVX-512 holds eight
     * lines. The next tile's rows would evict this one's, so then the prefetches name this one's.
     */
    private void aimAtNextRows() {
        var aimed = new Label();
        if (!code.set.hasMasks()) {
            code.move(NEXT_ROWS[0], STRIDE);
            code.apply(Arithmetic.AND, NEXT_ROWS[0], WAY_BYTES - 1);
            code.jump(Jump.JE, aimed);
        }
        code.loadAddress(NEXT_ROWS[0], new Address(STRIDE, 0).indexed(STRIDE, 2));
        code.apply(Arithmetic.ADD, NEXT_ROWS[0], NEXT_ROWS[0]);
        code.bind(aimed);
        for (int k = 1; k < NEXT_ROWS.length; k++) {
            code.loadAddress(NEXT_ROWS[k], new Address(NEXT_ROWS[k - 1], 0).indexed(STRIDE, 1));
        }
    }

    private void replaceNaNs() {
        int canonical = sums;
        int isNaN = code.set.hasMasks() ? 1 : sums + 1;
        code.vector(
                Opcode.VMOVUPS, canonical, NONE, procedure.constants.repeated(type.encode(Double.NaN), type.bytes()));
        for (int sum = 0; sum < sums; sum++) {
            code.vector(of(Opcode.VCMPPS, Opcode.VCMPPD), vectorBytes, isNaN, sum, sum, null, X86Operations.UNEQUAL, 0);
            if (code.set.hasMasks()) {
                code.vector(
                        of(Opcode.VBLENDMPS, Opcode.VBLENDMPD), vectorBytes, sum, sum, canonical, null, NONE, isNaN);
            } else {
                code.vector(Opcode.VBLENDVPS, vectorBytes, sum, sum, canonical, null, isNaN, 0);
            }
        }
    }

    private void prefetchResults() {
        code.load(X86Abi.TEMPORARY, procedure.pointer(Tile.RESULTS));
        code.apply(Arithmetic.ADD, X86Abi.TEMPORARY, SUMS);
        code.apply(Arithmetic.SUB, X86Abi.TEMPORARY, procedure.pointer(Tile.SUMS));
        for (int row = 0; row < tile.rows(); row++) {
            for (int at = 0; at < rowOfPanel; at += LINE) {
                code.onMemory(OnMemory.PREFETCHT1, new Address(X86Abi.TEMPORARY, at));
            }
            code.apply(Arithmetic.ADD, X86Abi.TEMPORARY, procedure.stride(Tile.RESULTS));
        }
    }

    /** The sums of one block. The loop prefetches the stream that it has been given, or else the rows of the next tile. */
    private void chain() {
        for (int sum = 0; sum < sums; sum++) {
            code.vector(Opcode.VXORPS, sum, sum, sum);
        }
        var noStream = new Label();
        code.load(X86Abi.TEMPORARY, procedure.stride(Tile.AHEAD));
        code.apply(Arithmetic.CMP, X86Abi.TEMPORARY, 0);
        code.jump(Jump.JE, noStream);
        steps(UNROLLED, 1, _ -> {
            for (int line = 0; line < Tile.streamedBytes(vectorBytes) / LINE; line++) {
                code.onMemory(OnMemory.PREFETCHT1, new Address(AHEAD, line * LINE));
            }
            code.apply(Arithmetic.ADD, AHEAD, X86Abi.TEMPORARY);
        });
        code.bind(noStream);
        steps(UNROLLED, 1, row -> {
            if (row < Tile.ROWS) {
                Address next = new Address(row < 3 ? FIRST_ROW : FOURTH_ROW, 0).indexed(NEXT_ROWS[row % 3], 1);
                code.onMemory(OnMemory.PREFETCHT1, next);
            }
        });
        steps(1, 1, _ -> {});
    }

    private void lanes() {
        Address firstOfLane = totals.offsetOfLane(TURN);
        Label turn = totals.beginTurns(TURN, STACK);
        code.load(FIRST_ROW, procedure.pointer(Tile.LEFT));
        code.apply(Arithmetic.ADD, FIRST_ROW, firstOfLane);
        start();
        for (int line = 0; line < Tile.ROWS; line++) {
            code.onMemory(OnMemory.PREFETCHT1, new Address(AHEAD, line * LINE));
        }
        code.apply(Arithmetic.ADD, AHEAD, procedure.stride(Tile.AHEAD));
        // A product in place of an fma with +0 can change only the sign of a zero, which the last addition drops.
        step(0, 0, true);
        advance(1, Summation.LANES);
        steps(1, Summation.LANES, _ -> {});

        totals.endTurns(turn, TURN, STACK);
    }

    private void start() {
        code.loadAddress(FOURTH_ROW, new Address(FIRST_ROW, 0).indexed(STRIDE, 2));
        code.apply(Arithmetic.ADD, FOURTH_ROW, STRIDE);
        code.load(REST, X86Abi.LENGTH);
    }

    /** A loop that takes some steps at a time for as long as that many are left. The steps are some elements apart. */
    private void steps(int together, int apart, IntConsumer afterStep) {
        var end = new Label();
        code.apply(Arithmetic.CMP, REST, together * apart);
        code.jump(Jump.JL, end);
        Label top = code.here();
        for (int k = 0; k < together; k++) {
            step(k * rowOfPanel, k * apart * type.bytes(), false);
            afterStep.accept(k);
        }
        advance(together, apart);
        code.apply(Arithmetic.CMP, REST, together * apart);
        code.jump(Jump.JGE, top);
        code.bind(end);
    }

    private void advance(int steps, int apart) {
        code.apply(Arithmetic.ADD, PANEL, steps * rowOfPanel);
        code.apply(Arithmetic.ADD, FIRST_ROW, steps * apart * type.bytes());
        code.apply(Arithmetic.ADD, FOURTH_ROW, steps * apart * type.bytes());
        code.apply(Arithmetic.SUB, REST, steps * apart);
    }

    private void step(int inPanel, int inRow, boolean first) {
        int element = sums + tile.vectors();
        int difference = element + 1;

        for (int vector = 0; vector < tile.vectors(); vector++) {
            code.vector(Opcode.VMOVUPS, sums + vector, NONE, new Address(PANEL, inPanel + vector * vectorBytes));
        }
        for (int row = 0; row < tile.rows(); row++) {
            var address = new Address(row < 3 ? FIRST_ROW : FOURTH_ROW, inRow);
            code.vector(
                    X86Transfers.broadcasting(type),
                    element,
                    NONE,
                    row % 3 == 0 ? address : address.indexed(STRIDE, row % 3));
            for (int vector = 0; vector < tile.vectors(); vector++) {
                int x = element;
                int y = sums + vector;
                if (tile.order() == Tile.Order.LANES_OF_DIFFERENCES) {
                    code.vector(of(Opcode.VSUBPS, Opcode.VSUBPD), difference, x, y);
                    x = difference;
                    y = difference;
                }
                Opcode opcode = first ? of(Opcode.VMULPS, Opcode.VMULPD) : of(Opcode.VFMADD231PS, Opcode.VFMADD231PD);
                code.vector(opcode, row * tile.vectors() + vector, x, y);
            }
        }
    }

    private Opcode of(Opcode forFloats, Opcode forDoubles) {
        return X86Operations.of(type, forFloats, forDoubles);
    }
}
