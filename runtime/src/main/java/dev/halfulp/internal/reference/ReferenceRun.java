package dev.halfulp.internal.reference;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** One run of a kernel, written as the contract words it. */
final class ReferenceRun {
    private final Kernel kernel;
    private final List<Type> types;
    private final Arguments arguments;
    private final Interpreter interpreter;

    ReferenceRun(Kernel kernel, Arguments arguments) {
        this.kernel = kernel;
        this.types = kernel.arrayTypes();
        this.arguments = arguments;
        this.interpreter = new Interpreter(kernel.routine());
    }

    long run() {
        return switch (kernel.kind()) {
            case MAP -> map();
            case SUM -> Double.doubleToLongBits(sum());
            case MAX -> Semantics.signed(kernel.termType(), term(argmax()));
            case ARGMAX -> argmax();
        };
    }

    private long map() {
        int inputs = kernel.routine().inputs().size();
        for (long i = 0; i < arguments.length(); i++) {
            evaluate(i);
            for (int array = inputs; array < types.size(); array++) {
                types.get(array).write(segment(array), position(array, i), interpreter.output(array - inputs));
            }
        }
        return 0;
    }

    private double sum() {
        var sums = new double[Math.toIntExact(Math.ceilDiv(arguments.length(), Summation.BLOCK))];
        Arrays.setAll(sums, block -> sumOfBlock((long) block * Summation.BLOCK));
        for (int count = sums.length; count > 1; count = (count + 1) / 2) {
            for (int i = 0; i < count; i += 2) {
                sums[i / 2] = i + 1 < count ? sums[i] + sums[i + 1] : sums[i];
            }
        }
        return sums[0] == 0 ? 0 : sums[0];
    }

    private double sumOfBlock(long start) {
        Type type = kernel.termType();
        var lanes = new double[Summation.LANES];
        for (int i = 0; i < Summation.BLOCK && start + i < arguments.length(); i++) {
            int lane = i % Summation.LANES;
            lanes[lane] = type.decode(type.encode(lanes[lane] + type.decode(term(start + i))));
        }
        for (int half = Summation.LANES / 2; half > 0; half /= 2) {
            for (int lane = 0; lane < half; lane++) {
                lanes[lane] = type.decode(type.encode(lanes[lane] + lanes[lane + half]));
            }
        }
        return lanes[0];
    }

    private long argmax() {
        long best = Long.MIN_VALUE;
        long bestIndex = 0;
        for (long i = 0; i < arguments.length(); i++) {
            long key = Semantics.signed(kernel.termType(), term(i));
            if (key > best) {
                best = key;
                bestIndex = i;
            }
        }
        return bestIndex;
    }

    private long term(long index) {
        evaluate(index);
        return interpreter.output(0);
    }

    private void evaluate(long index) {
        interpreter.evaluate(array -> types.get(array).read(segment(array), position(array, index)), arguments::scalar);
    }

    private MemorySegment segment(int array) {
        return ((HostMemory) arguments.memory(array)).segment();
    }

    private long position(int array, long index) {
        return (arguments.offset(array) + index) * types.get(array).bytes();
    }
}
