package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Type;

/** Writes a {@link TreeLoop}, around a few steps that each processor has its own instructions for. */
public abstract class TreeLoops {
    private static final int SPARES = 10;

    /** The rows whose totals are in registers at once. Their additions do not wait for each other. */
    private static final int SUMS = 16;

    protected final Procedure procedure;

    private final Assembler code;
    private final TreeLoop loop;
    private final Register record;
    private final Register left;
    private final Register lines;

    protected TreeLoops(Assembler code, TreeLoop loop) {
        this.code = code;
        this.loop = loop;
        procedure = new Procedure(code, loop.arrays, 0, SPARES);
        record = procedure.spare(SPARES - 1);
        lines = procedure.spare(SPARES - 2);
        left = procedure.index;
    }

    /** Loads an f32 or an f64 as the first f64 of a vector register. */
    protected abstract void loadValue(Type type, int target, Address source);

    /** Doubles a node's number, and adds 1 unless the first f64 of a vector register is at least an f64 in memory. */
    protected abstract void descend(Register node, int value, Address cut);

    /** Sets the bits in a byte that the low byte of a register has. */
    protected abstract void setBits(Address target, Register bits);

    /** Sets a vector register to {@code a | (b & ~c)}. It may overwrite the next register. */
    protected abstract void gate(int target, Address a, Address b, Address c);

    /** Adds to the first element of a vector register the one of an array that a byte picks. It may overwrite the temporary. */
    protected abstract void addPicked(Type type, int total, Register weights, Address choice);

    /** Stores the first element of a vector register. */
    protected abstract void storeTotal(Type type, Address target, int total);

    public final Procedure emit() {
        code.load(lines, procedure.pointer(TreeLoop.LINES));
        switch (loop) {
            case MARKS_F32, MARKS_F64 -> marks(loop.type);
            case GATES -> gates();
            case SUMS_F32, SUMS_F64 -> sums(loop.type);
        }
        return procedure;
    }

    /** The searches of some rows go in step, since each comparison waits for a load that waits for the last one. */
    private void marks(Type type) {
        Register source = procedure.index;
        Register bit = procedure.overrun;
        code.load(record, procedure.pointer(TreeLoop.PROGRAM));
        code.load(source, procedure.pointer(TreeLoop.VALUES));
        code.move(bit, 1);
        Label group = code.here();
        for (int row = 0; row < TreeLoop.MARKED_AT_ONCE; row++) {
            loadValue(type, row, new Address(source, 0));
            code.apply(Arithmetic.ADD, source, procedure.stride(TreeLoop.VALUES));
            code.move(procedure.spare(row), 1);
        }
        Label level = code.here();
        for (int row = 0; row < TreeLoop.MARKED_AT_ONCE; row++) {
            descend(procedure.spare(row), row, new Address(record, 0).indexed(procedure.spare(row), Double.BYTES));
        }
        code.apply(Arithmetic.CMP, procedure.spare(0), procedure.length);
        code.jump(Jump.JL, level);
        for (int row = 0; row < TreeLoop.MARKED_AT_ONCE; row++) {
            code.load(procedure.spare(row), new Address(record, 0).indexed(procedure.spare(row), Long.BYTES));
        }
        for (int row = 0; row < TreeLoop.MARKED_AT_ONCE; row++) {
            setBits(new Address(lines, row).indexed(procedure.spare(row), 1), bit);
        }
        var sameBit = new Label();
        code.apply(Arithmetic.ADD, lines, TreeLoop.MARKED_AT_ONCE);
        code.move(procedure.spare(0), lines);
        code.apply(Arithmetic.SUB, procedure.spare(0), procedure.pointer(TreeLoop.LINES));
        code.apply(Arithmetic.CMP, procedure.spare(0), TreeLoop.LINE);
        code.jump(Jump.JL, sameBit);
        code.apply(Arithmetic.SUB, lines, TreeLoop.LINE);
        code.apply(Arithmetic.ADD, bit, bit);
        code.bind(sameBit);
        code.apply(Arithmetic.SUB, procedure.rows, TreeLoop.MARKED_AT_ONCE);
        code.jump(Jump.JG, group);
    }

    private Label beginRecords() {
        code.load(record, procedure.pointer(TreeLoop.PROGRAM));
        code.load(left, procedure.length);
        return code.here();
    }

    private void endRecords(Label top) {
        code.apply(Arithmetic.ADD, record, loop.recordBytes);
        code.apply(Arithmetic.SUB, left, 1);
        code.jump(Jump.JG, top);
    }

    /** Loads a field of the record into a register of its own. */
    private Register field(int field) {
        Register register = procedure.spare(field);
        code.loadInt(register, new Address(record, field * Integer.BYTES));
        return register;
    }

    private void gates() {
        Label top = beginRecords();
        var operands = new Address[4];
        for (int field = 0; field < operands.length; field++) {
            operands[field] = code.reusable(field(field), lines);
        }
        for (int at = 0; at < TreeLoop.LINE; at += code.vectorBytes) {
            gate(0, operands[1].plus(at), operands[2].plus(at), operands[3].plus(at));
            code.storeVector(operands[0].plus(at), 0);
        }
        endRecords(top);
    }

    private void sums(Type type) {
        Register weights = procedure.spare(4);
        Register totals = procedure.spare(5);
        Register bytes = procedure.spare(6);
        Register column = procedure.spare(7);
        code.load(weights, procedure.pointer(TreeLoop.WEIGHTS));
        code.load(totals, procedure.pointer(TreeLoop.TOTALS));
        Label row = code.here();
        code.move(column, 0);
        Label columns = code.here();
        code.loadAddress(bytes, new Address(lines, 0).indexed(column, 1));
        Address first = new Address(totals, 0).indexed(column, type.bytes());
        for (int sum = 0; sum < SUMS; sum++) {
            code.broadcast(type, sum, first.plus(sum * type.bytes()));
        }
        Label top = beginRecords();
        Register line = field(0);
        Register table = field(1);
        code.apply(Arithmetic.ADD, line, bytes);
        code.apply(Arithmetic.ADD, table, weights);
        for (int sum = 0; sum < SUMS; sum++) {
            addPicked(type, sum, table, new Address(line, sum));
        }
        endRecords(top);
        for (int sum = 0; sum < SUMS; sum++) {
            storeTotal(type, first.plus(sum * type.bytes()), sum);
        }
        code.apply(Arithmetic.ADD, column, SUMS);
        code.apply(Arithmetic.CMP, column, TreeLoop.LINE);
        code.jump(Jump.JL, columns);
        code.apply(Arithmetic.ADD, lines, procedure.stride(TreeLoop.LINES));
        code.apply(Arithmetic.ADD, totals, procedure.stride(TreeLoop.TOTALS));
        code.apply(Arithmetic.SUB, procedure.rows, 1);
        code.jump(Jump.JG, row);
    }
}
