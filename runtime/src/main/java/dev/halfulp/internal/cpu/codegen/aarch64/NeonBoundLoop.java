package dev.halfulp.internal.cpu.codegen.aarch64;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;
import static dev.halfulp.internal.cpu.codegen.aarch64.NeonOpcode.*;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.loop.BoundLoops;
import dev.halfulp.internal.prefilter.CodedQuery;
import dev.halfulp.internal.spi.Codes;

/**
 * Writes a micro-kernel of {@link BoundLoops}. A lane has a row, and each step multiplies four of its bytes by four of each query, which
 * are a lane of another register. usdot takes the rows as they are stored. For sdot their bias is first taken off, which then needs no
 * cancelling, and 12 queries make that one operation in 13.
 */
final class NeonBoundLoop {
    static final int MOST_QUERIES = 12;

    private static final Register PANEL = ArmAbi.spare(0);
    private static final Register QUERIES = ArmAbi.spare(1);
    private static final Register FLOORS = ArmAbi.spare(2);
    private static final Register MARKS = ArmAbi.spare(3);
    private static final Register ROW_WORD = ArmAbi.spare(4);
    private static final Register QUERY_WORD = ArmAbi.spare(5);
    private static final Register AHEAD = ArmAbi.spare(6);
    private static final Register PACE = ArmAbi.spare(7);
    private static final int SPARES = 8;

    private static final int WORD = Integer.BYTES;
    private static final int VECTOR = 16;
    private static final int LANES = VECTOR / WORD;
    private static final int LINE_OF_PANEL = Codes.PANEL * WORD;

    /**
     * How many vector registers hold sums. The other eight hold operands while multiplying, and bounds while marking.
     */
    private static final int SUMS = 24;

    private final ArmAssembler code;
    private final Procedure procedure;
    private final int queries;
    private final boolean mixesSigns;

    /** The vectors of rows in a pass. */
    private final int vectors;

    private NeonBoundLoop(ArmAssembler code, int queries, boolean mixesSigns) {
        this.code = code;
        this.procedure = new Procedure(code, BoundLoops.ARRAYS, BoundLoops.SCALARS, SPARES);
        this.queries = queries;
        this.mixesSigns = mixesSigns;
        vectors = Integer.highestOneBit(SUMS / queries);
    }

    /** {@code mixesSigns} says that the processor has usdot. */
    static Procedure emit(ArmAssembler code, int queries, boolean mixesSigns) {
        var loop = new NeonBoundLoop(code, queries, mixesSigns);
        loop.emit();
        return loop.procedure;
    }

    private void emit() {
        Register[] pointers = {PANEL, QUERIES, FLOORS, MARKS};
        for (int array = 0; array < pointers.length; array++) {
            code.load(pointers[array], procedure.pointer(array));
        }
        code.load(PACE, procedure.scalar(BoundLoops.PACE));
        code.move(AHEAD, PANEL);
        code.apply(Arithmetic.ADD, AHEAD, procedure.scalar(BoundLoops.AHEAD));
        Label panel = code.here();
        for (int at = 0; at < Codes.TERMS * LINE_OF_PANEL; at += VECTOR) {
            prefetchIfLineStarts(at);
        }
        for (int column = 0; column < LINE_OF_PANEL; column += vectors * VECTOR) {
            multiply(column);
            for (int vector = 0; vector < vectors; vector++) {
                mark(vector, column + vector * VECTOR);
            }
        }
        code.apply(Arithmetic.ADD, MARKS, procedure.stride(BoundLoops.MARKS));
        code.apply(Arithmetic.ADD, PANEL, procedure.stride(BoundLoops.PANELS));
        code.apply(Arithmetic.SUB, procedure.rows, 1);
        code.jump(Jump.JG, panel);
    }

    private void prefetchIfLineStarts(int column) {
        if (column % Assembler.CACHE_LINE == 0) {
            code.prefetch(2, new Address(AHEAD, 0));
            code.loadAddress(AHEAD, new Address(AHEAD, 0).indexed(PACE, 1));
        }
    }

    /** Sums the rows from some byte of the panel's lines on. */
    private void multiply(int column) {
        int words = SUMS;
        int rows = words + MOST_QUERIES / LANES;
        int bias = rows + 2;
        for (int sum = 0; sum < queries * vectors; sum++) {
            if (mixesSigns) {
                code.broadcast(WORD, sum, header(sum / vectors, CodedQuery.WEIGHTS));
            } else {
                code.clearVector(sum);
            }
        }
        code.loadVector(bias, procedure.constants.repeated(Codes.BIAS, 1));
        code.loadAddress(ROW_WORD, new Address(PANEL, Codes.TERMS * LINE_OF_PANEL + column));
        code.loadAddress(QUERY_WORD, header(queries, 0));
        code.load(procedure.index, procedure.length);
        Label step = code.here();
        for (int query = 0; query < queries; query += LANES) {
            code.loadVector(words + query / LANES, new Address(QUERY_WORD, firstInRegister(query) * WORD));
        }
        for (int vector = 0; vector < vectors; vector++) {
            int bytes = rows + vector % 2;
            code.loadVector(bytes, new Address(ROW_WORD, vector * VECTOR));
            prefetchIfLineStarts(column + vector * VECTOR);
            if (!mixesSigns) {
                code.vector(EOR, 1, bytes, bytes, bias);
            }
            for (int query = 0; query < queries; query++) {
                NeonOpcode opcode = mixesSigns ? USDOT_ELEMENT : SDOT_ELEMENT;
                code.vector(
                        opcode,
                        1,
                        query * vectors + vector,
                        bytes,
                        words + query / LANES,
                        query - firstInRegister(query));
            }
        }
        code.loadAddress(ROW_WORD, new Address(ROW_WORD, LINE_OF_PANEL));
        code.loadAddress(QUERY_WORD, new Address(QUERY_WORD, queries * WORD));
        code.apply(Arithmetic.SUB, procedure.index, 1);
        code.jump(Jump.JG, step);
    }

    /**
     * The first query in the register that holds a query's word. The last register overlaps the one before it, so that
     * its load does not run past the array.
     */
    private int firstInRegister(int query) {
        return Math.min(query / LANES * LANES, queries - LANES);
    }

    /** A bound is below a floor if their difference has its sign set. It is never NaN, since floors are finite. */
    private void mark(int vector, int column) {
        int terms = SUMS;
        int weights = terms + Codes.TERMS;
        int bound = weights + 1;
        int floor = weights + 2;
        int marks = weights + 3;
        for (int term = 0; term < Codes.TERMS; term++) {
            code.loadVector(terms + term, new Address(PANEL, term * LINE_OF_PANEL + column));
        }
        code.clearVector(marks);
        for (int query = 0; query < queries; query++) {
            int sum = query * vectors + vector;
            code.vector(SCVTF, WORD, sum, sum, NONE);
            code.vector(FMUL, WORD, sum, sum, terms + Codes.STEP);
            code.loadVector(weights, header(query, 0));
            code.broadcast(WORD, bound, header(query, CodedQuery.CONSTANT));
            for (int term = 0; term < Codes.TERMS; term++) {
                code.vector(FMLA_ELEMENT, WORD, bound, term == Codes.STEP ? sum : terms + term, weights, term);
            }
            code.broadcast(WORD, floor, new Address(FLOORS, query * Float.BYTES));
            code.vector(FSUB, WORD, bound, bound, floor);
            code.vector(ADD, WORD, marks, marks, marks);
            code.vector(USRA, WORD, marks, bound, NONE, Integer.SIZE - 1);
        }
        code.storeVector(new Address(MARKS, column), marks);
    }

    private static Address header(int query, int word) {
        return new Address(QUERIES, (query * BoundLoops.HEADER + word) * WORD);
    }
}
