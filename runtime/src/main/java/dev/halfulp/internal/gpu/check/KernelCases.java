package dev.halfulp.internal.gpu.check;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.ForestBuilder;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.RowKernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.IndexGroups;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Small cases of the kernels, products and trees. Their sizes leave ragged edges, and cross from one block of a sum to the next. */
final class KernelCases {
    private static final Routine COPY = Routine.of(Type.F32, x -> x);
    private static final int TWO_BLOCKS = Summation.BLOCK + 77;

    private KernelCases() {}

    private static Arguments arguments(long length, long columns, Memory... memories) {
        return new Arguments(
                length, memories, new long[memories.length], new long[0], columns, new Layout[memories.length], null);
    }

    private static Kernel sums(Kernel.Span span) {
        return new Kernel(Kernel.Kind.SUM, span, COPY, List.of(Access.DENSE));
    }

    /** The operations that compilers get wrong, and a function that reads a table and has rare paths. */
    static LongStream map(CaseMemory trial) {
        int length = 67;
        Memory results = trial.allocate((long) length * Float.BYTES);
        Routine log = Routine.of(Type.F32, x -> StoredValues.canonical(MathFunction.LOG.call(List.of(x), Form.EXACT)));
        trial.device
                .compile(new Kernel(Kernel.Kind.MAP, log))
                .run(arguments(length, length, trial.sample(Type.F32, length), results));
        return LongStream.concat(
                trial.read(results, Type.F32, length),
                Arrays.stream(ArithmeticProbe.run(trial.device, ArithmeticProbe.kernel()))
                        .asLongStream());
    }

    /** A transposed, padded read of three axes, written with a gap after each row. */
    static LongStream strides(CaseMemory trial) {
        long[] shape = {3, 5, 7};
        Layout read = Layout.dense(0, new long[] {7, 3, 5}).permute(1, 2, 0).pad(2, 1, -1);
        Layout written = Layout.dense(0, new long[] {3, 5, 8}).slice(2, 0, shape[2], 1);
        Memory results = trial.sample(Type.F32, 3 * 5 * 8);
        trial.device
                .compile(new Kernel(
                        Kernel.Kind.MAP, Kernel.Span.ALL, COPY, List.of(Access.MASKED), Access.RUNS, shape.length))
                .run(new Arguments(
                        read.length(),
                        new Memory[] {trial.sample(Type.F32, 3 * 5 * 7), results},
                        new long[] {read.offset, 0},
                        new long[0],
                        shape[2],
                        new Layout[] {read.at(0), written},
                        null));
        return trial.read(results, Type.F32, 3 * 5 * 8);
    }

    static LongStream sum(CaseMemory trial) {
        return LongStream.of(trial.device
                .compile(sums(Kernel.Span.ALL))
                .run(arguments(TWO_BLOCKS, TWO_BLOCKS, trial.sample(Type.F32, TWO_BLOCKS))));
    }

    static LongStream argmax(CaseMemory trial) {
        return LongStream.of(trial.device
                .compile(new Kernel(Kernel.Kind.ARGMAX, Routine.of(Type.F32, Node::bits)))
                .run(arguments(TWO_BLOCKS, TWO_BLOCKS, trial.sample(Type.F32, TWO_BLOCKS))));
    }

    static LongStream columnSums(CaseMemory trial) {
        return lineSums(trial, trial.device.compile(sums(Kernel.Span.COLUMN)), TWO_BLOCKS, 2, 2);
    }

    /** Row sums in one pass. The reference has no such kernel, so it uses the plain sum along an axis. */
    static LongStream rowSums(CaseMemory trial) {
        var total = new Kernel(Kernel.Kind.MAP, COPY.withOutputs(List.of(new Node.Variable(Type.F64, 0))));
        Executable kernel = trial.device.longestRowOnChip() > 0
                ? trial.device.compile(new RowKernel(total, List.of(COPY.outputs()), true))
                : trial.device.compile(sums(Kernel.Span.ROW));
        return lineSums(trial, kernel, 5, 100, 5);
    }

    private static LongStream lineSums(CaseMemory trial, Executable kernel, int rows, int columns, int lines) {
        Memory sums = trial.allocate((long) lines * Double.BYTES);
        kernel.run(arguments((long) rows * columns, columns, trial.sample(Type.F32, rows * columns), sums));
        return trial.read(sums, Type.F64, lines);
    }

    static LongStream scatter(CaseMemory trial) {
        long[] indices = LongStream.range(0, 40).map(k -> k * k % 7).toArray();
        var routine = new Routine(List.of(Type.F32, Type.I64), List.of(), COPY.outputs());
        Memory sums = trial.sample(Type.F32, 7);
        Memory[] memories = {trial.sample(Type.F32, indices.length), trial.upload(MemorySegment.ofArray(indices)), sums
        };
        trial.device
                .compile(new Kernel(Kernel.Kind.SCATTER_ADD, routine))
                .run(new Arguments(
                        indices.length,
                        memories,
                        new long[3],
                        new long[0],
                        indices.length,
                        new Layout[3],
                        () -> IndexGroups.of(indices)));
        return trial.read(sums, Type.F32, 7);
    }

    static LongStream product(CaseMemory trial, Type type, Contraction.Order order, int rows) {
        int depth = order == Contraction.Order.LANES ? 100 : Contraction.BLOCK + 20;
        int columns = 12;
        Type sum = order.sumType(type);

        var factors = new Factors(
                new Factors.Factor(trial.sample(type, rows * depth), 0, depth, 1, 0),
                new Factors.Factor(trial.sample(type, depth * columns), 0, 1, columns, 0),
                1,
                rows,
                depth,
                columns);
        Memory results = trial.allocate((long) rows * columns * sum.bytes());
        trial.device
                .compile(new Contraction(type, order, new Kernel(Kernel.Kind.MAP, Routine.of(sum, x -> x)), 0))
                .run(factors, arguments((long) rows * columns, columns, null, results));
        return trial.read(results, sum, rows * columns);
    }

    static LongStream trees(CaseMemory trial) {
        int features = 3;
        int rows = 37;
        var builder = new ForestBuilder(features, 1, Forest.Aggregate.SUM);
        for (int tree = 0; tree < 5; tree++) {
            float[] numbers = trial.floats(5);
            int node = builder.leaf(new int[1], new double[] {tree});
            for (int level = 0; level <= tree; level++) {
                int leaf = builder.leaf(new int[1], new double[] {numbers[level] / 3.0});
                node = builder.split((tree + level) % features, numbers[level] / 2, level % 2 == 0, node, leaf);
            }
            builder.tree(node);
        }
        Forest forest = builder.build();
        float[] table = trial.floats(rows * features);
        Arrays.fill(table, 0, features, Float.NaN);
        Memory totals = trial.allocate((long) rows * Double.BYTES);
        List<Memory> tables = forest.tables().stream()
                .map(array -> trial.upload(array.segment()))
                .toList();
        trial.device
                .compile(forest)
                .run(tables, Type.F32, trial.upload(MemorySegment.ofArray(table)), 0, rows, totals, 0);
        return trial.read(totals, Type.F64, rows);
    }
}
