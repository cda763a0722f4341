package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** What one thread needs to do any part of a kernel, and the loops over the tiles of such a part. */
final class Hand {
    private final Kernel kernel;
    private final Type termType;
    private final Type targetType;
    private final Type computedType;
    private final TileRunner runner;
    private final BlockFolder blocks;
    private final ColumnFolder strips;
    private final Frame terms;
    private Arguments arguments;

    Hand(Kernel kernel, WideHalves wide, Plan plan, CpuSettings settings) {
        this.kernel = kernel;
        termType = kernel.termType();
        targetType = kernel.arrayTypes().getLast();
        computedType = wide.routine().outputs().getFirst().type();
        runner = new TileRunner(kernel, wide, plan);
        terms = new Frame(1, 0, runner.staging);
        boolean reduces = kernel.kind() != Kernel.Kind.MAP && !kernel.scatters();
        blocks = reduces && kernel.span() != Kernel.Span.COLUMN
                ? new BlockFolder(runner, kernel, wide.routine(), settings)
                : null;
        strips = kernel.span() == Kernel.Span.COLUMN ? new ColumnFolder(runner, wide.routine(), settings) : null;
    }

    void bind(Arguments next) {
        arguments = next;
        runner.bind(next);
    }

    void map(long from, long to) {
        for (long start = from; start < to; ) {
            start += runner.map(start, to);
        }
    }

    Total reduce(long from, long to) {
        var total = new Total(termType, Math.ceilDiv(to - from, Frame.TILE));
        for (long start = from; start < to; ) {
            int count = tileLength(start, to);
            int done = blocks.fold(start, count, (to - start) / count, false);
            for (int block = 0; block < done; block++, start += count) {
                total.add(blocks.folded(block), start);
            }
        }
        return total;
    }

    void reduceRows(long from, long to) {
        long columns = arguments.columns();
        for (long row = from; row < to; ) {
            if (columns > Frame.TILE) {
                store(row, reduce(row * columns, (row + 1) * columns).value());
                row++;
                continue;
            }
            int done = blocks.fold(row * columns, (int) columns, to - row, true);
            for (int block = 0; block < done; block++) {
                store(row++, blocks.folded(block));
            }
        }
    }

    /** The totals of some columns over some rows. */
    Total[] reduceColumns(long from, long to, long first, int width) {
        var totals = new Total[width];
        Arrays.setAll(totals, _ -> new Total(termType, Math.ceilDiv(to - from, Summation.BLOCK)));
        for (long row = from; row < to; row += Summation.BLOCK) {
            strips.fold(row * arguments.columns() + first, tileLength(row, to), width, arguments.columns());
            for (int column = 0; column < width; column++) {
                totals[column].add(strips.folded(column), 0);
            }
        }
        return totals;
    }

    /** The first position in a tile whose integer term is the given one, or the last position. */
    int find(long term, long start, long end) {
        int count = tileLength(start, end);
        runner.terms(start, count, terms, 0);
        Object keys = runner.staging.read(terms, 0, termType.bytes(), 0, count);
        int i = 0;
        while (i < count - 1 && (keys instanceof int[] narrow ? narrow[i] : ((long[]) keys)[i]) != term) {
            i++;
        }
        return i;
    }

    void scatter() {
        int target = arguments.arrayCount() - 1;
        MemorySegment memory = arguments.segment(target);
        for (long start = 0; start < arguments.length(); start += Frame.TILE) {
            int count = tileLength(start, arguments.length());
            runner.terms(start, count, terms, 0);
            for (int i = 0; i < count; i++) {
                long at = (arguments.offset(target) + runner.places.index(target - 1, i)) * targetType.bytes();
                long bits = computedType == targetType ? term(i) : targetType.encode(computedType.decode(term(i)));
                if (kernel.kind() == Kernel.Kind.SCATTER_ADD) {
                    double sum = targetType.decode(targetType.read(memory, at)) + targetType.decode(bits);
                    bits = targetType.encode(Double.isNaN(sum) ? Double.NaN : sum);
                }
                targetType.write(memory, at, bits);
            }
        }
    }

    private long term(int element) {
        return computedType.read(terms.segments[0], terms.offsets[0] + (long) element * computedType.bytes());
    }

    /** Writes an element of the last array. */
    void store(long position, long bits) {
        int array = arguments.arrayCount() - 1;
        targetType.write(arguments.segment(array), (arguments.offset(array) + position) * targetType.bytes(), bits);
    }

    private static int tileLength(long start, long end) {
        return (int) Math.min(Frame.TILE, end - start);
    }
}
