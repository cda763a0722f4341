package dev.halfulp.internal.cpu.codegen.aarch64;

import static dev.halfulp.internal.cpu.codegen.aarch64.NeonOpcode.*;

import dev.halfulp.internal.cpu.codegen.Shuffles;
import dev.halfulp.internal.cpu.codegen.Value;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;

/** The NEON instructions that move data between lanes: conversions to another width, and table lookups. */
final class NeonShuffles implements Shuffles {
    private static final int WORD = Integer.BYTES;
    private static final int LANES = 4;

    private final NeonBlock block;

    NeonShuffles(NeonBlock block) {
        this.block = block;
    }

    @Override
    public Value[] convert(Type from, Type to, Value[] parts) {
        if (to == Type.F64 && from == Type.I32) {
            return each(SCVTF, Long.BYTES, widen(SXTL, SXTL2, parts));
        } else if (to.bytes() == Long.BYTES) {
            return to == Type.I64 ? widen(SXTL, SXTL2, parts) : widen(FCVTL, FCVTL2, parts);
        } else if (from.bytes() == Long.BYTES) {
            return narrow(from == Type.F64, parts);
        } else if (to.isByte()) {
            return each(XTN, 1, each(XTN, Short.BYTES, parts));
        } else if (from.isByte()) {
            NeonOpcode extend = from == Type.I8 ? SXTL : UXTL;
            return each(extend, Short.BYTES, each(extend, 1, parts));
        }
        return from == Type.I32 ? each(SCVTF, WORD, parts) : each(to == Type.F16 ? FCVTN : FCVTL, Short.BYTES, parts);
    }

    @Override
    public Value[] bitcastHalves(Type to, Value[] parts) {
        return each(to == Type.F16 ? XTN : UXTL, Short.BYTES, parts);
    }

    @Override
    public Value[] resize(Value[] condition, int registers) {
        if (condition.length == registers) {
            return condition;
        }
        return condition.length > registers ? narrow(false, condition) : widen(SXTL, SXTL2, condition);
    }

    @Override
    public Value shiftedDown(Value vector, int bytes) {
        return block.apply(EXT, 1, vector, vector, bytes);
    }

    private Value[] each(NeonOpcode opcode, int bytes, Value[] parts) {
        var results = new Value[parts.length];
        for (int k = 0; k < parts.length; k++) {
            results[k] = block.apply(opcode, bytes, parts[k]);
        }
        return results;
    }

    private Value[] widen(NeonOpcode lower, NeonOpcode upper, Value[] parts) {
        var results = new Value[2 * parts.length];
        for (int k = 0; k < parts.length; k++) {
            results[2 * k] = block.apply(lower, WORD, parts[k]);
            results[2 * k + 1] = block.apply(upper, WORD, parts[k]);
        }
        return results;
    }

    private Value[] narrow(boolean floats, Value[] parts) {
        var results = new Value[parts.length / 2];
        for (int k = 0; k < results.length; k++) {
            Value low = parts[2 * k];
            Value high = parts[2 * k + 1];
            results[k] = floats
                    ? block.update(FCVTN2, WORD, block.apply(FCVTN, WORD, low), high, null)
                    : block.apply(UZP1, WORD, low, high);
        }
        return results;
    }

    /**
     * Each lane loads its row's 16 bytes of neighbouring columns, and those are transposed. That takes two shuffles for a column, where
     * tbl would take seven and eight registers for one of 32 rows. All the columns are made at once, so that the rows need not be kept;
     * the block shares them between lookups, and drops those that nothing reads.
     */
    @Override
    public Value[] lookup(Table table, int column, Value[] rows) {
        int bytes = table.type().bytes();
        int together = block.code.vectorBytes / bytes;
        int registers = bytes / WORD;
        var results = new Value[rows.length * registers];
        Value entries = block.at(block.procedure.constants.rows(table, column / together * together, together));
        int rowBits = Math.max(Integer.numberOfTrailingZeros(table.rows()), 1);
        for (int k = 0; k < rows.length; k++) {
            var pairs = new Value[2][2];
            for (int lane = 0; lane < LANES; lane += 2) {
                Value even = block.apply(NeonBlock.Access.ROW, rowBits, rows[k], entries, lane);
                Value odd = block.apply(NeonBlock.Access.ROW, rowBits, rows[k], entries, lane + 1);
                pairs[0][lane / 2] = block.apply(ZIP1, bytes, even, odd);
                pairs[1][lane / 2] = block.apply(ZIP2, bytes, even, odd);
            }
            if (registers == 2) {
                System.arraycopy(pairs[column % together], 0, results, 2 * k, 2);
                continue;
            }
            var columns = new Value[together];
            for (int each = 0; each < together; each++) {
                Value[] halves = pairs[each / 2];
                columns[each] = block.apply(each % 2 == 0 ? ZIP1 : ZIP2, Long.BYTES, halves[0], halves[1]);
            }
            results[k] = columns[column % together];
        }
        return results;
    }
}
