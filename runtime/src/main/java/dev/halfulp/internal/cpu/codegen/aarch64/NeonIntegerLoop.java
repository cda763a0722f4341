package dev.halfulp.internal.cpu.codegen.aarch64;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;
import static dev.halfulp.internal.cpu.codegen.aarch64.NeonOpcode.*;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.IntegerLoop;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.IntegerTile.Grouping;
import dev.halfulp.internal.cpu.loop.IntegerTile.Words;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Type;

/**
 * Writes the micro-kernel of an {@link IntegerTile} of 16 columns. A step takes four words of each left row, which are two octets.
 *
 * <p>Codes in planes take three passes over the block, by Horner's rule modulo 2^32: high by high, then the two crossed products, then
 * low by low, with the sums shifted up by a byte in between.
 *
 * <p>Without usdot, left bytes of the other kind than the panel's have their top bit flipped, which makes them of its kind and changes each
 * by 128. What that changes in a column's sum is found once for the block, and the sums start from its negative.
 */
final class NeonIntegerLoop extends IntegerLoop {
    static final int WIDTH = 16;

    private static final int WORD = Integer.BYTES;
    private static final int VECTOR = 16;
    private static final int VECTORS = WIDTH * WORD / VECTOR;

    /** The left rows have the first vector registers, from which alone smlal can take an element. Then come the panel and the sums. */
    private static final int RIGHT = Tile.ROWS;

    private static final int SUMS = RIGHT + 2;

    /** For each product of a pass, the octet of the left rows and that of the panel. */
    private static final int[][] BYTES = {{0, 0}, {1, 1}};

    private static final int[][][] PLANES = {{{0, 0}}, {{0, 1}, {1, 0}}, {{1, 1}}};

    private final ArmAssembler code;
    private final Words words;
    private final boolean octets;
    private final boolean flips;
    private final Address starts;

    NeonIntegerLoop(ArmAssembler code, IntegerTile tile, ArmLevel level) {
        super(code, tile);
        this.code = code;
        words = tile.words();
        octets = tile.grouping() == Grouping.OCTETS;
        flips = words.terms == 4 && words.unsignedLeft != words.unsignedPanels && level != ArmLevel.BYTE_MATRICES;
        starts = procedure.newSlots(VECTORS);
    }

    /** The fastest layout of the operands for an instruction set and the types of the two factors. */
    static IntegerTile layout(Type left, Type right, ArmLevel level) {
        Words words = Words.of(left, right, level != ArmLevel.NEON);
        if (level == ArmLevel.NEON) {
            return new IntegerTile(words, WIDTH, 0);
        } else if (right.isByte() && left == right) {
            words = right == Type.I8 ? Words.ALL_SIGNED_QUADS : Words.ALL_UNSIGNED_QUADS;
        }
        boolean matrices = level == ArmLevel.BYTE_MATRICES && !words.unsignedPanels;
        return new IntegerTile(
                words, WIDTH, 0, matrices ? Grouping.OCTETS : words == Words.CODES ? Grouping.PLANES : Grouping.WORDS);
    }

    @Override
    protected void beginBlock() {
        if (!flips) {
            return;
        }
        clear(IntegerTile.UNROLLED * VECTORS);
        code.loadVector(0, topBits());
        Label top = beginSteps();
        for (int k = 0; k < IntegerTile.UNROLLED * VECTORS; k++) {
            code.loadVector(RIGHT, new Address(line, k * VECTOR));
            code.vector(dot(), 1, SUMS + k, RIGHT, 0, 0);
        }
        endSteps(top);
        for (int vector = 0; vector < VECTORS; vector++) {
            code.clearVector(0);
            for (int word = 0; word < IntegerTile.UNROLLED; word++) {
                code.vector(SUB, WORD, 0, 0, SUMS + word * VECTORS + vector);
            }
            code.storeVector(starts.plus(vector * VECTOR), 0);
        }
    }

    @Override
    protected void multiply(int rows) {
        int sums = (octets ? rows + rows % 2 : rows) * VECTORS;
        for (int sum = 0; flips && sum < sums; sum++) {
            code.loadVector(SUMS + sum, starts.plus(sum % VECTORS * VECTOR));
        }
        clear(flips ? 0 : sums);
        if (words.terms == 2 && tile.grouping() == Grouping.WORDS) {
            pairs(rows);
        } else if (words == Words.CODES) {
            for (int pass = 0; pass < PLANES.length; pass++) {
                for (int sum = SUMS; pass > 0 && sum < SUMS + sums; sum++) {
                    code.vector(SHL, WORD, sum, sum, NONE, Byte.SIZE);
                }
                pass(rows, PLANES[pass], pass == 0);
            }
        } else {
            pass(rows, BYTES, true);
        }
        for (int row = 0; row < rows; row++) {
            addToMemory(row);
            nextRow();
        }
    }

    private void clear(int sums) {
        for (int sum = 0; sum < sums; sum++) {
            code.clearVector(SUMS + sum);
        }
    }

    /** Multiplies 16-bit integers, on a processor that has no dot product of bytes. */
    private void pairs(int rows) {
        Label top = beginSteps();
        loadRows(rows);
        for (int word = 0; word < IntegerTile.UNROLLED; word++) {
            for (int half = 0; half < VECTORS; half += 2) {
                code.loadUnzipped(words.termBytes, RIGHT, line);
                for (int term = 0; term < 2; term++) {
                    if (words.termBytes == 1) {
                        code.vector(words.unsignedPanels ? UXTL : SXTL, 1, RIGHT + term, RIGHT + term, NONE);
                    }
                    for (int row = 0; row < rows; row++) {
                        int sum = SUMS + row * VECTORS + half;
                        code.vector(SMLAL_ELEMENT, Short.BYTES, sum, RIGHT + term, row, 2 * word + term);
                        code.vector(SMLAL2_ELEMENT, Short.BYTES, sum + 1, RIGHT + term, row, 2 * word + term);
                    }
                }
            }
        }
        prefetchAndGoOn();
        code.apply(Arithmetic.SUB, procedure.index, IntegerTile.UNROLLED);
        code.jump(Jump.JG, top);
    }

    private void pass(int rows, int[][] products, boolean prefetches) {
        // The pointer to a pair of rows advances twice as fast as that to an odd last row, which therefore has its own.
        boolean oddRow = octets && rows % 2 == 1;
        if (oddRow) {
            code.loadAddress(procedure.temporary, new Address(left, (rows - 1) * IntegerTile.ROW_BYTES));
        }
        Label top = beginSteps();
        if (!octets) {
            loadRows(rows);
        }
        for (int[] product : products) {
            var lines = new Address(line, product[1] * 2 * tile.lineBytes());
            if (octets) {
                matrices(rows, product[0], lines);
            } else {
                dots(rows, product[0], lines);
            }
        }
        if (oddRow) {
            code.loadAddress(procedure.temporary, new Address(procedure.temporary, VECTOR));
        }
        if (prefetches) {
            prefetchAndGoOn();
        } else {
            goOn();
        }
        endSteps(top);
    }

    private void loadRows(int rows) {
        if (flips) {
            code.loadVector(RIGHT, topBits());
        }
        for (int row = 0; row < rows; row++) {
            code.loadVector(row, new Address(leftWord, row * IntegerTile.ROW_BYTES));
            if (flips) {
                code.vector(EOR, 1, row, row, RIGHT);
            }
        }
    }

    private void dots(int rows, int octet, Address lines) {
        for (int k = 0; k < 2 * VECTORS; k++) {
            if (k % 2 == 0) {
                code.loadPair(RIGHT, lines.plus(k * VECTOR));
            }
            for (int row = 0; row < rows; row++) {
                code.vector(dot(), 1, SUMS + row * VECTORS + k % VECTORS, RIGHT + k % 2, row, 2 * octet + k / VECTORS);
            }
        }
    }

    /**
     * The dot product instruction for the operands' signs. In usdot and sudot, the first letter is for the panel's
     * bytes.
     */
    private NeonOpcode dot() {
        if (flips || words.unsignedLeft == words.unsignedPanels) {
            return words.unsignedPanels ? UDOT_ELEMENT : SDOT_ELEMENT;
        }
        return words.unsignedPanels ? USDOT_ELEMENT : SUDOT_ELEMENT;
    }

    /** Each register of sums has two rows by two columns. */
    private void matrices(int rows, int octet, Address lines) {
        for (int row = 0; row < rows; row += 2) {
            if (row + 1 < rows) {
                code.loadVector(row, new Address(leftWord, row * IntegerTile.ROW_BYTES + octet * VECTOR));
            } else {
                code.transfer(true, Long.BYTES, row, new Address(procedure.temporary, octet * Long.BYTES));
            }
        }
        for (int k = 0; k < 2 * VECTORS; k++) {
            if (k % 2 == 0) {
                code.loadPair(RIGHT, lines.plus(k * VECTOR));
            }
            for (int row = 0; row < rows; row += 2) {
                code.vector(words.unsignedLeft ? USMMLA : SMMLA, 1, SUMS + row * VECTORS + k, row, RIGHT + k % 2);
            }
        }
    }

    private void prefetchAndGoOn() {
        prefetch();
        code.loadAddress(ahead, new Address(ahead, 0).indexed(pace, 1));
        goOn();
    }

    private void goOn() {
        code.loadAddress(leftWord, new Address(leftWord, octets ? 2 * VECTOR : VECTOR));
    }

    private void endSteps(Label top) {
        code.loadAddress(line, new Address(line, IntegerTile.UNROLLED * tile.lineBytes()));
        code.apply(Arithmetic.SUB, procedure.index, IntegerTile.UNROLLED);
        code.jump(Jump.JG, top);
    }

    private void addToMemory(int row) {
        int total = 0;
        int leftUnit = 1;
        int rightUnits = 2;
        int unzipped = 3;
        if (words == Words.CODES) {
            code.transfer(true, Float.BYTES, leftUnit, new Address(units, row * Float.BYTES));
        }
        for (int vector = 0; vector < VECTORS; vector++) {
            int sum = SUMS + row * VECTORS + vector;
            if (octets) {
                int squares = SUMS + row / 2 * 2 * VECTORS + 2 * vector;
                code.shuffle(Long.BYTES, row % 2 == 1, unzipped, squares, squares + 1);
                sum = unzipped;
            }
            var address = new Address(totals, vector * VECTOR);
            code.loadVector(total, address);
            if (words == Words.CODES) {
                code.loadVector(rightUnits, new Address(block, vector * VECTOR));
                code.vector(SCVTF, WORD, sum, sum, NONE);
                code.vector(FMUL_ELEMENT, WORD, sum, sum, leftUnit, 0);
                code.vector(FMLA, WORD, total, sum, rightUnits);
            } else {
                code.vector(ADD, WORD, total, total, sum);
            }
            code.storeVector(address, total);
        }
    }

    private Address topBits() {
        return procedure.constants.repeated(0x80, 1);
    }
}
