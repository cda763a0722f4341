package dev.halfulp.internal.reference;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Interpreter;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Semantics;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** One run of a kernel, written as the contract words it. */
final class ReferenceRun {
    private final Kernel kernel;
    private final List<Type> types;
    private final Arguments arguments;
    private final Interpreter interpreter;
    private final int inputs;

    /** Some elements that lie a step apart. */
    private record Line(long first, long step, long length) {}

    ReferenceRun(Kernel kernel, Arguments arguments) {
        this.kernel = kernel;
        this.types = kernel.arrayTypes();
        this.arguments = arguments;
        this.interpreter = new Interpreter(kernel.routine());
        this.inputs = kernel.routine().inputs().size();
    }

    long run() {
        long columns = arguments.columns();
        long rows = arguments.length() / columns;
        if (kernel.kind() == Kernel.Kind.MAP || kernel.scatters()) {
            LongStream.range(0, arguments.length()).forEachOrdered(kernel.scatters() ? this::scatter : this::map);
            return 0;
        }
        switch (kernel.span()) {
            case ROW ->
                LongStream.range(0, rows)
                        .forEach(row -> write(inputs, row, reduce(new Line(row * columns, 1, columns))));
            case COLUMN ->
                LongStream.range(0, columns)
                        .forEach(column -> write(inputs, column, reduce(new Line(column, columns, rows))));
            case ALL -> {
                return reduce(new Line(0, 1, arguments.length()));
            }
        }
        return 0;
    }

    private void map(long index) {
        evaluate(index);
        for (int array = inputs; array < types.size(); array++) {
            write(array, position(array, index), interpreter.output(array - inputs));
        }
    }

    private void scatter(long index) {
        evaluate(index);
        Type type = kernel.termType();
        long position = input(inputs - 1, index);
        double sum = type.decode(read(inputs, position)) + type.decode(interpreter.output(0));
        write(
                inputs,
                position,
                kernel.kind() == Kernel.Kind.SCATTER
                        ? interpreter.output(0)
                        : type.encode(Double.isNaN(sum) ? Double.NaN : sum));
    }

    private long reduce(Line line) {
        return switch (kernel.kind()) {
            case SUM -> Double.doubleToLongBits(sum(line));
            case MAX -> key(line, argmax(line));
            default -> argmax(line);
        };
    }

    private double sum(Line line) {
        var sums = new double[Math.toIntExact(Math.ceilDiv(line.length(), Summation.BLOCK))];
        Arrays.setAll(sums, block -> sumOfBlock(line, (long) block * Summation.BLOCK));
        for (int count = sums.length; count > 1; count = (count + 1) / 2) {
            for (int i = 0; i < count; i += 2) {
                sums[i / 2] = i + 1 < count ? sums[i] + sums[i + 1] : sums[i];
            }
        }
        return sums[0] == 0 ? 0 : sums[0];
    }

    private double sumOfBlock(Line line, long start) {
        Type type = kernel.termType();
        var lanes = new double[Summation.LANES];
        for (int i = 0; i < Summation.BLOCK && start + i < line.length(); i++) {
            evaluate(line.first() + (start + i) * line.step());
            double a = type.decode(interpreter.output(0));
            double b = kernel.routine().outputs().size() == 1 ? 1 : type.decode(interpreter.output(1));
            int lane = i % Summation.LANES;
            lanes[lane] = type == Type.F32
                    ? Math.fma((float) a, (float) b, (float) lanes[lane])
                    : Math.fma(a, b, lanes[lane]);
        }
        for (int half = Summation.LANES / 2; half > 0; half /= 2) {
            for (int lane = 0; lane < half; lane++) {
                lanes[lane] = type.decode(type.encode(lanes[lane] + lanes[lane + half]));
            }
        }
        return lanes[0];
    }

    private long argmax(Line line) {
        long best = Long.MIN_VALUE;
        long bestIndex = 0;
        for (long i = 0; i < line.length(); i++) {
            long key = key(line, i);
            if (key > best) {
                best = key;
                bestIndex = i;
            }
        }
        return bestIndex;
    }

    private long key(Line line, long i) {
        evaluate(line.first() + i * line.step());
        return Semantics.signed(kernel.termType(), interpreter.output(0));
    }

    private void evaluate(long index) {
        interpreter.evaluate(array -> input(array, index), arguments::scalar);
    }

    private long input(int array, long index) {
        boolean isOutside = kernel.access(array) == Access.MASKED
                && !arguments.layout(array).holds(index);
        return isOutside ? 0 : read(array, position(array, index));
    }

    private long position(int array, long index) {
        return switch (kernel.access(array)) {
            case DENSE -> index;
            case PER_ROW -> index / arguments.columns();
            case PER_COLUMN -> index % arguments.columns();
            case GATHERED -> input(array - 1, index);
            case RUNS, SPREAD, STRIDED, MASKED -> arguments.layout(array).position(index);
            case GATHERED_ROWS, GATHERED_COLUMNS -> arguments.layout(array).position(index) + input(array - 1, index);
        };
    }

    private long read(int array, long position) {
        return types.get(array)
                .read(
                        arguments.segment(array),
                        (arguments.offset(array) + position) * types.get(array).bytes());
    }

    private void write(int array, long position, long bits) {
        types.get(array)
                .write(
                        arguments.segment(array),
                        (arguments.offset(array) + position) * types.get(array).bytes(),
                        bits);
    }
}
