package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.codegen.x86.X86Assembler.OnMemory;
import dev.halfulp.internal.cpu.loop.BoundLoops;
import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.prefilter.CodedQuery;
import dev.halfulp.internal.spi.Codes;

/**
 * Writes a micro-kernel of {@link BoundLoops}. A lane has a row, and each step multiplies four of its bytes by four of each query.
 * The sums of as many rows as fit stay in registers, and a panel takes as many passes as that needs.
 */
final class BoundLoop {
    private static final Register PANEL = X86Abi.spare(0);
    private static final Register QUERIES = X86Abi.spare(1);
    private static final Register FLOORS = X86Abi.spare(2);
    private static final Register MARKS = X86Abi.spare(3);
    private static final Register ROW_WORD = X86Abi.spare(4);
    private static final Register QUERY_WORD = X86Abi.spare(5);
    private static final Register AHEAD = X86Abi.spare(6);
    private static final Register PACE = X86Abi.spare(7);
    private static final int SPARES = 8;

    private static final int LINE_OF_PANEL = Codes.PANEL * Integer.BYTES;

    private final X86Assembler code;
    private final Procedure procedure;
    private final int queries;

    private final int vectorBytes;

    /** The vectors of rows in a pass. */
    private final int vectors;

    private final IntegerSums sums;

    private BoundLoop(X86Assembler code, int queries, boolean vnni) {
        this.code = code;
        this.procedure = new Procedure(code, BoundLoops.ARRAYS, BoundLoops.SCALARS, SPARES);
        this.queries = queries;

        vectorBytes = code.set.vectorBytes;
        vectors = Math.min(
                Integer.highestOneBit((code.set.registers - IntegerSums.OTHERS) / (queries + 1)),
                LINE_OF_PANEL / vectorBytes);
        sums = new IntegerSums(code, procedure, IntegerTile.Words.UNSIGNED_QUADS, vnni, queries, vectors);
    }

    /** So many leave room for a cache line of rows in AVX2, and a whole panel in AVX-512. */
    static int mostQueries(InstructionSet set) {
        return set.hasMasks() ? 6 : 5;
    }

    /** Without VNNI, two products are first added in 16 bits with saturation, and 2 * 255 * 64 is the most that fits. */
    static int levels(boolean vnni) {
        return vnni ? Codes.LEVELS : IntegerTile.SMALL;
    }

    static Procedure emit(X86Assembler code, int queries, boolean vnni) {
        var loop = new BoundLoop(code, queries, vnni);
        loop.emit();
        return loop.procedure;
    }

    private void emit() {
        code.load(PANEL, procedure.pointer(BoundLoops.PANELS));
        code.load(QUERIES, procedure.pointer(BoundLoops.QUERIES));
        code.load(FLOORS, procedure.pointer(BoundLoops.FLOORS));
        code.load(MARKS, procedure.pointer(BoundLoops.MARKS));
        code.load(PACE, procedure.scalar(BoundLoops.PACE));
        code.load(AHEAD, procedure.scalar(BoundLoops.AHEAD));
        code.apply(Arithmetic.ADD, AHEAD, PANEL);

        Label panel = code.here();
        for (int line = 0; line < Codes.TERMS * LINE_OF_PANEL; line += Assembler.CACHE_LINE) {
            prefetch();
        }
        for (int column = 0; column < LINE_OF_PANEL; column += vectors * vectorBytes) {
            multiply(column);
            for (int vector = 0; vector < vectors; vector++) {
                mark(vector, column + vector * vectorBytes);
            }
        }
        code.apply(Arithmetic.ADD, PANEL, procedure.stride(BoundLoops.PANELS));
        code.apply(Arithmetic.ADD, MARKS, procedure.stride(BoundLoops.MARKS));
        code.apply(Arithmetic.SUB, X86Abi.ROWS, 1);
        code.jump(Jump.JG, panel);
    }

    private void prefetch() {
        code.onMemory(OnMemory.PREFETCHT1, new Address(AHEAD, 0));
        code.apply(Arithmetic.ADD, AHEAD, PACE);
    }

    /** Sums the rows from some byte of the panel's lines on. */
    private void multiply(int column) {
        for (int sum = 0; sum < queries * vectors; sum++) {
            code.vector(Opcode.VPBROADCASTD, sum, NONE, header(sum / vectors, CodedQuery.WEIGHTS));
        }
        code.loadAddress(ROW_WORD, new Address(PANEL, Codes.TERMS * LINE_OF_PANEL + column));
        code.loadAddress(QUERY_WORD, header(queries, 0));
        code.load(X86Abi.INDEX, X86Abi.LENGTH);
        Label step = code.here();
        for (int at = 0; at < vectors * vectorBytes; at += Assembler.CACHE_LINE) {
            prefetch();
        }
        sums.step(new Address(ROW_WORD, 0), query -> new Address(QUERY_WORD, query * Integer.BYTES));
        code.apply(Arithmetic.ADD, ROW_WORD, LINE_OF_PANEL);
        code.apply(Arithmetic.ADD, QUERY_WORD, queries * Integer.BYTES);
        code.apply(Arithmetic.SUB, X86Abi.INDEX, 1);
        code.jump(Jump.JG, step);
    }

    /** A bound is below a floor if their difference has its sign set. It is never NaN, since floors are finite. */
    private void mark(int vector, int column) {
        int marks = sums.line;
        int bound = sums.temporary;
        int broadcast = sums.broadcast;
        code.vector(Opcode.VXORPS, marks, marks, marks);
        for (int query = 0; query < queries; query++) {
            int sum = sums.sum(query, vector);
            code.vector(Opcode.VCVTDQ2PS, sum, NONE, sum);
            code.vector(Opcode.VMULPS, sum, sum, term(Codes.STEP, column));
            code.vector(Opcode.VPBROADCASTD, bound, NONE, header(query, CodedQuery.CONSTANT));
            for (int term = 0; term < Codes.TERMS; term++) {
                code.vector(Opcode.VPBROADCASTD, broadcast, NONE, header(query, term));
                if (term == Codes.STEP) {
                    code.vector(Opcode.VFMADD231PS, bound, broadcast, sum);
                } else {
                    code.vector(Opcode.VFMADD231PS, bound, broadcast, term(term, column));
                }
            }
            code.vector(Opcode.VPBROADCASTD, broadcast, NONE, new Address(FLOORS, query * Float.BYTES));
            code.vector(Opcode.VSUBPS, bound, bound, broadcast);
            code.vector(Opcode.VPSRLD, vectorBytes, bound, NONE, bound, null, Integer.SIZE - 1, 0);
            code.vector(Opcode.VPADDD, marks, marks, marks);
            code.vector(Opcode.VPADDD, marks, marks, bound);
        }
        code.storeVector(new Address(MARKS, column), marks);
    }

    private static Address term(int term, int column) {
        return new Address(PANEL, term * LINE_OF_PANEL + column);
    }

    private static Address header(int query, int word) {
        return new Address(QUERIES, (query * BoundLoops.HEADER + word) * Integer.BYTES);
    }
}
