package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.map.KernelLoops;
import dev.halfulp.internal.cpu.map.Operands;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** One thread's running of a product's epilogue, on sums that are still in the cache. */
final class Epilogue {
    /** Rows that are shorter are joined end to end first, so that they fill the vectors. */
    private static final int SHORT_ROW = 32;

    private final Contraction contraction;
    private final Factors factors;
    private final Arguments arguments;
    private final Operands operands;
    private final Invocation loop;
    private final Invocation copy;
    private final Scratch scratch;
    private final Type type;
    private final int firstOutput;
    private final SharedLoops loops;

    Epilogue(
            Contraction contraction,
            KernelLoops own,
            SharedLoops loops,
            Factors factors,
            Arguments arguments,
            Scratch scratch) {
        this.contraction = contraction;
        this.factors = factors;
        this.arguments = arguments;
        this.scratch = scratch;
        this.loops = loops;
        type = contraction.sumType();
        operands = new Operands(own.kernel, loops);
        operands.bind(arguments, scratch);
        loop = own.get(KernelLoops.Use.STORE, operands.isStaged()).newInvocation();
        copy = factors.columns() < SHORT_ROW && operands.isFlat() ? loops.move(Move.COPY, type) : null;
        firstOutput = own.kernel.access().size();
    }

    /** Whether a product's epilogue only stores its sums, and the tiles can do that themselves. */
    static boolean isNeedless(Contraction contraction, Emitter emitter) {
        Routine routine = contraction.epilogue().routine();
        return emitter.chainsAreCanonical()
                && contraction.order() == Contraction.Order.CHAINS
                && routine.inputs().size() == 1
                && routine.scalars().isEmpty()
                && routine.outputs().equals(List.of(StoredValues.canonical(new Node.Input(contraction.sumType(), 0))));
    }

    /** The first output. */
    MemorySegment results() {
        return arguments.segment(firstOutput);
    }

    /** Whether its elements are as large as the sums, as the next two methods take them to be. */
    boolean resultsMatchSums() {
        return contraction.epilogue().termType().bytes() == type.bytes();
    }

    /** Where an element of one product's result lies there, in bytes. */
    long offset(int batch, int row, int column) {
        long element = ((long) batch * factors.rows() + row) * factors.columns() + column;
        return (arguments.offset(firstOutput) + element) * type.bytes();
    }

    long stride() {
        return (long) factors.columns() * type.bytes();
    }

    /** Takes the sums of a rectangle of the transposed result, whose rows are the result's columns. */
    void runTransposed(int batch, int column, int width, int row, int rows, MemorySegment sums, long stride) {
        // With the padding of the columns, they fill the squares of a transposition.
        int padded = (int) (stride / type.bytes());
        long rowBytes = (long) width * type.bytes();
        MemorySegment target = scratch.area(Scratch.Area.TRANSPOSED_SUMS, padded * rowBytes);
        var columns = new Factors.Factor(new HostMemory(sums, () -> {}), 0, 1, padded, 0);
        new Packer(columns, type, loops, scratch).lines(0, padded, width, target, width);
        run(batch, row, rows, column, width, target, 0, rowBytes);
    }

    /** Takes the sums of a rectangle of one product's result. Their offset and stride are in bytes. */
    void run(int batch, int row, int rows, int column, int width, MemorySegment sums, long offset, long stride) {
        int columns = factors.columns();
        boolean joins = copy != null && width == columns;
        int most = joins ? Operands.TILE / width : operands.isStaged() ? 1 : rows;
        for (int done = 0, count; done < rows; done += count) {
            long start = ((long) batch * factors.rows() + row + done) * columns + column;
            count = (int) operands.evenRuns(start, Math.min(most, rows - done), columns);
            for (int array = firstOutput; array < arguments.arrayCount(); array++) {
                operands.point(loop, array, array, start, columns);
            }
            operands.point(loop, start, count, width, columns);
            if (joins) {
                MemorySegment joined = scratch.area(Scratch.Area.TERMS, Operands.TILE_BYTES);
                copy.point(0, sums, offset + done * stride, stride);
                copy.point(1, joined, 0, (long) width * type.bytes());
                copy.run(count, width, scratch);
                loop.point(contraction.input(), joined, 0, 0);
                loop.run(1, (long) count * width, scratch);
            } else {
                loop.point(contraction.input(), sums, offset + done * stride, stride);
                loop.run(count, width, scratch);
            }
        }
    }
}
