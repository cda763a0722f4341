package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;
import static dev.halfulp.internal.cpu.codegen.x86.Opcode.*;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Constants;
import dev.halfulp.internal.cpu.codegen.Operations;
import dev.halfulp.internal.cpu.codegen.Shuffles;
import dev.halfulp.internal.cpu.codegen.Step.Instruction;
import dev.halfulp.internal.cpu.codegen.Value;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;

/** The instructions of what moves data between lanes: conversions to another width, and lookups in tables. */
final class X86Shuffles implements Shuffles {
    /** For vpermq, the lanes 0, 2, 1, 3; for vshufps, the even lanes of each source. */
    private static final int MIDDLE_SWAPPED = 0xd8;

    private static final int EVEN_LANES = 0x88;

    /** For vshufps, the lower two lanes of each source, and the upper two. */
    static final int LOWER_PAIRS = 0x44;

    static final int UPPER_PAIRS = 0xee;

    /** With AVX2, permuting a column of this many rows takes seven instructions, and loading the rows takes three shuffles for a column. */
    private static final int LONG_TABLE = 32;

    /** For vcvtps2ph. */
    private static final int TO_NEAREST = 0;

    private final X86Block block;
    private final Operations operations;
    private final Constants constants;
    private final boolean masks;

    X86Shuffles(X86Block block, Operations operations) {
        this.block = block;
        this.operations = operations;
        this.constants = block.procedure.constants;
        this.masks = block.code.hasMasks;
    }

    @Override
    public Value[] convert(Type from, Type to, Value[] parts) {
        if (from.isByte() || to.isByte()) {
            var results = new Value[parts.length];
            for (int k = 0; k < parts.length; k++) {
                results[k] = to.isByte()
                        ? lowBytes(parts[k])
                        : block.apply(from == Type.I8 ? VPMOVSXBD : VPMOVZXBD, parts[k]);
            }
            return results;
        } else if (to.bytes() == Long.BYTES) {
            return widen(to == Type.I64 ? VPMOVSXDQ : from == Type.I32 ? VCVTDQ2PD : VCVTPS2PD, parts);
        } else if (from.bytes() == Long.BYTES) {
            return narrow(from, parts);
        }
        var results = new Value[parts.length];
        for (int k = 0; k < parts.length; k++) {
            results[k] = to == Type.F16
                    ? block.apply(VCVTPS2PH, null, parts[k], TO_NEAREST)
                    : block.apply(from == Type.F16 ? VCVTPH2PS : VCVTDQ2PS, parts[k]);
        }
        return results;
    }

    @Override
    public Value[] bitcastHalves(Type to, Value[] parts) {
        var results = new Value[parts.length];
        for (int k = 0; k < parts.length; k++) {
            if (to != Type.F16) {
                results[k] = block.apply(VPMOVZXWD, parts[k]);
            } else {
                results[k] =
                        masks ? block.apply(VPMOVDW, parts[k]) : block.apply(VPACKUSDW, parts[k], upperHalf(parts[k]));
            }
        }
        return results;
    }

    @Override
    public Value[] resize(Value[] condition, int registers) {
        if (condition.length == registers) {
            return condition;
        } else if (condition.length > registers) {
            return narrow(Type.BOOL, condition);
        } else if (!masks) {
            return widen(VPMOVSXDQ, condition);
        }
        var results = new Value[registers];
        for (int k = 0; k < condition.length; k++) {
            // An instruction on 8 lanes ignores the upper bits of its mask.
            results[2 * k] = condition[k];
            results[2 * k + 1] = block.apply(KSHIFTRW, null, condition[k], Byte.SIZE);
        }
        return results;
    }

    private Value[] widen(Opcode opcode, Value[] parts) {
        var results = new Value[2 * parts.length];
        for (int k = 0; k < parts.length; k++) {
            results[2 * k] = block.apply(opcode, parts[k]);
            results[2 * k + 1] = block.apply(opcode, upperHalf(parts[k]));
        }
        return results;
    }

    private Value[] narrow(Type from, Value[] parts) {
        var results = new Value[parts.length / 2];
        for (int k = 0; k < results.length; k++) {
            Value low = parts[2 * k];
            Value high = parts[2 * k + 1];
            if (from == Type.BOOL && masks) {
                results[k] = block.apply(KUNPCKBW, high, low);
            } else if (from == Type.F64 || masks) {
                Opcode opcode = from == Type.F64 ? VCVTPD2PS : VPMOVQD;
                results[k] = block.apply(
                        masks ? VINSERTF64X4 : VINSERTF128, block.apply(opcode, low), block.apply(opcode, high), 1);
            } else {
                results[k] = block.apply(VPERMQ, null, block.apply(VSHUFPS, low, high, EVEN_LANES), MIDDLE_SWAPPED);
            }
        }
        return results;
    }

    /** AVX2 packs with saturation, so the other bits are cleared first. */
    private Value lowBytes(Value integers) {
        if (masks) {
            return block.apply(VPMOVDB, integers);
        }
        Value bytes = block.apply(VANDPS, integers, block.constant(Type.I32, 0xff));
        Value words = block.apply(VPACKUSDW, bytes, upperHalf(bytes));
        return block.apply(VPACKUSWB, words, words);
    }

    private Value upperHalf(Value vector) {
        return block.apply(masks ? VEXTRACTF64X4 : VEXTRACTF128, null, vector, 1);
    }

    @Override
    public Value shiftedDown(Value vector, int bytes) {
        if (bytes == block.code.vectorBytes / 2) {
            return masks ? block.apply(VSHUFF64X2, vector, vector, 0x4e) : block.apply(VPERM2F128, vector, vector, 1);
        }
        return block.apply(bytes == 16 ? VSHUFF64X2 : VSHUFPS, vector, vector, bytes == Long.BYTES ? 0x4e : 0xb1);
    }

    /** Permutes the registers of a column, which is faster than a gather and reads nothing outside the table. */
    @Override
    public Value[] lookup(Table table, int column, Value[] rows) {
        boolean wide = table.type().bytes() == Long.BYTES;
        if (wide && masks && table.rows() <= block.code.lanes()) {
            Value[] results = widen(VPMOVSXDQ, rows);
            for (int k = 0; k < results.length; k++) {
                results[k] = pick(table, column, results[k], 0, table.rows(), 0, Long.BYTES);
            }
            return results;
        }
        var results = new Value[rows.length * (wide ? 2 : 1)];
        for (int k = 0; k < rows.length; k++) {
            if (!wide && !masks && table.rows() >= LONG_TABLE && table.columns().size() >= 4) {
                results[k] = byRows(table, column, rows[k]);
                continue;
            } else if (!wide) {
                results[k] = pick(table, column, rows[k], 0, table.rows(), 0, Integer.BYTES);
                continue;
            }
            // The two words of an entry are looked up apart, in an order that the unpacking within 128 bits undoes.
            Value row = masks
                    ? block.apply(VPERMPD, block.at(interleaving()), rows[k])
                    : block.apply(VPERMQ, null, rows[k], MIDDLE_SWAPPED);
            Value low = pick(table, column, row, 0, table.rows(), 0, Integer.BYTES);
            Value high = pick(table, column, row, 0, table.rows(), Integer.BYTES, Integer.BYTES);
            results[2 * k] = block.apply(VUNPCKLPS, low, high);
            results[2 * k + 1] = block.apply(VUNPCKHPS, low, high);
        }
        return results;
    }

    /**
     * Each lane loads four neighbouring columns of its row, and those are transposed within each half of a register. All four are made
     * at once, so that the rows need not be kept; the block shares them between lookups, and drops those that nothing reads.
     */
    private Value byRows(Table table, int column, Value row) {
        Value within = block.apply(VANDPS, row, block.constant(Type.I32, table.rows() - 1));
        Value offsets = operations.shift(Op.SHIFT_LEFT, Type.I32, within, 4);
        Value entries = block.at(constants.rows(table, column & -4, 4));
        var pairs = new Value[2][2];
        for (int pair = 0; pair < 2; pair++) {
            Value even = block.loadRows(offsets, entries, 2 * pair);
            Value odd = block.loadRows(offsets, entries, 2 * pair + 1);
            pairs[0][pair] = block.apply(VUNPCKLPS, even, odd);
            pairs[1][pair] = block.apply(VUNPCKHPS, even, odd);
        }
        var columns = new Value[4];
        for (int each = 0; each < columns.length; each++) {
            Value[] halves = pairs[each / 2];
            columns[each] = block.apply(VSHUFPS, halves[0], halves[1], each % 2 == 0 ? LOWER_PAIRS : UPPER_PAIRS);
        }
        return columns[column % 4];
    }

    /** Some bytes of the entries in a range of rows. More rows than one instruction takes are told apart by their top bit. */
    private Value pick(Table table, int column, Value row, int from, int count, int firstByte, int bytes) {
        int lanes = block.code.vectorBytes / bytes;
        if (count <= (masks ? 2 * lanes : lanes)) {
            Value entries = block.at(column(table, column, from, firstByte, bytes));
            if (count <= lanes) {
                return block.apply(bytes == Long.BYTES ? VPERMPD : VPERMPS, row, entries, NONE);
            }
            Value more = block.at(column(table, column, from + lanes, firstByte, bytes));
            return block.apply(
                    Instruction.Kind.OVERWRITING, bytes == Long.BYTES ? VPERMI2PD : VPERMI2PS, entries, more, row);
        }
        int half = count / 2;
        Value lower = pick(table, column, row, from, half, firstByte, bytes);
        Value upper = pick(table, column, row, from + half, half, firstByte, bytes);
        // vblendvps looks only at the sign of each lane.
        Value bit = operations.shift(Op.SHIFT_LEFT, Type.I32, row, Integer.numberOfLeadingZeros(half));
        Value isUpper = masks ? operations.apply(Op.LESS, Type.I32, bit, block.constant(Type.I32, 0)) : bit;
        return operations.select(Type.I32, isUpper, upper, lower);
    }

    /** Some bytes of each entry of a column, from a first row and a first byte on. A short table is repeated. */
    private Address column(Table table, int column, int firstRow, int firstByte, int bytes) {
        String key = table.name() + " " + column + " " + firstRow + " " + firstByte + " " + bytes;
        Address address = constants.find(key);
        if (address == null) {
            address = constants.start(key);
            for (int lane = 0; lane < block.code.vectorBytes / bytes; lane++) {
                constants.add(table.bits(firstRow + lane, column) >>> (8 * firstByte), bytes);
            }
        }
        return address;
    }

    /** The permutation of 64-bit lanes that interleaves the two halves of a register. */
    private Address interleaving() {
        Address address = constants.find("interleaving");
        if (address == null) {
            address = constants.start("interleaving");
            int lanes = block.code.vectorBytes / Long.BYTES;
            for (int lane = 0; lane < lanes; lane++) {
                constants.add(lane / 2 + lane % 2 * lanes / 2, Long.BYTES);
            }
        }
        return address;
    }
}
