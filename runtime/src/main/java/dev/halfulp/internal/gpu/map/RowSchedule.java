package dev.halfulp.internal.gpu.map;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.RowKernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@link RowKernel}. A thread is one lane of one block of {@link Summation}, and keeps that lane's elements, and all that is
 * computed from them, in registers from one stage to the next.
 *
 * <p>Its words are the map's, with the columns as the length; then the rows, and the launch's first row.
 *
 * @param threads those of a row: a power of two
 * @param terms the most elements of a thread
 */
public record RowSchedule(int threads, int terms) {
    public static final int LONGEST = WorkGroups.SIZE / Summation.LANES * Summation.BLOCK;

    /** Sizes are rounded up, so that few programs serve all lengths. */
    public static RowSchedule of(int columns) {
        int lanes = Integer.highestOneBit(2 * Math.min(columns, Summation.LANES) - 1);
        int blocks = Integer.highestOneBit(2 * Math.ceilDiv(columns, Summation.BLOCK) - 1);
        return new RowSchedule(lanes * blocks, BlockFold.termsOfLane(columns));
    }

    int rowsOfGroup() {
        return WorkGroups.SIZE / threads;
    }

    public Program program(RowKernel kernel, Variant variant, Dialect dialect) {
        var operands = new KernelOperands(kernel.map(), variant, dialect, WorkGroups.SIZE, 2);
        ProgramBuilder code = operands.code;
        int word = KernelOperands.wordCount(kernel.map());
        Node thread = code.globalThread();
        Node row = code.compute(
                thread.shiftRight(Integer.numberOfTrailingZeros(threads)).add(code.word(word + 1, Type.I32)));
        Node part = code.compute(thread.and(threads - 1));
        Node first = code.compute(part.shiftRight(Integer.numberOfTrailingZeros(Summation.LANES))
                .mul(Summation.BLOCK)
                .add(part.and(Summation.LANES - 1)));
        Node columns = code.compute(row.isLess(code.word(word, Type.I32)).select(operands.length, integer(0)));
        Node start = code.compute(
                row.convert(Type.I64).mul(operands.length.convert(Type.I64)).add(first.convert(Type.I64)));
        var values = new RowValues(operands, kernel.map().access(), terms);
        var present = new ArrayList<Node>();
        for (int k = 0; k < terms; k++) {
            present.add(code.compute(first.add(k * Summation.LANES).isLess(columns)));
            values.load(
                    present.get(k),
                    new KernelOperands.Position(start.add(k * Summation.LANES), row, first.add(k * Summation.LANES)));
        }
        for (List<Node> stage : kernel.stages()) {
            Node lane = Kernel.identity(stage.getFirst().type());
            for (int k = 0; k < terms; k++) {
                lane = code.compute(present.get(k).select(Kernel.accumulate(lane, values.of(k, stage)), lane));
            }
            values.addTotal(fold(code, lane));
        }
        for (int k = 0; k < (kernel.onePerRow() ? 1 : terms); k++) {
            List<List<Node>> outputs =
                    List.of(values.of(k, kernel.map().routine().outputs()));
            Node index = kernel.onePerRow() ? row : start.add(k * Summation.LANES);
            code.when(
                    kernel.onePerRow() ? present.get(k).and(part.isEqual(0)) : present.get(k),
                    () -> operands.store(index, outputs));
        }
        return code.build("halfulp_rows");
    }

    /**
     * Reduces the lanes of a row, and leaves the result in all of its threads. Missing lanes and blocks hold the
     * identity.
     */
    private Node fold(ProgramBuilder code, Node lane) {
        Node total = lane;
        for (int distance = Math.min(threads, Summation.LANES) / 2; distance > 0; distance /= 2) {
            total = joinPartner(code, total, distance);
        }
        total = total.type().isFloat() ? total.convert(Type.F64) : total;
        for (int distance = Summation.LANES; distance < threads; distance *= 2) {
            total = joinPartner(code, total, distance);
        }
        return code.compute(total);
    }

    private static Node joinPartner(ProgramBuilder code, Node value, int distance) {
        Variable own = code.inVariable(value);
        return BlockFold.join(own, code.fromPartner(List.of(own), distance).getFirst());
    }
}
