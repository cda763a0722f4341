package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.Arrays;

/** One thread's sum, in the contract's order, of one array or of the products of two. */
final class ArrayFold extends Invocation {
    private final Type type;
    private final int[] sources;
    private final int target;

    /** Staged copies of the two arrays. The second is null for a plain sum. */
    private final Object[] copies = new Object[2];

    private final float[] floatLanes = new float[Summation.LANES];
    private final double[] doubleLanes = new double[Summation.LANES];

    ArrayFold(Routine routine) {
        super(routine.inputs().size() + 1, routine.scalars().size());
        type = routine.outputs().getFirst().type();
        target = routine.inputs().size();
        sources = new int[routine.outputs().size()];
        for (int k = 0; k < sources.length; k++) {
            sources[k] = ((Node.Input) routine.outputs().get(k)).slot();
            copies[k] = Staging.allocate(type);
        }
    }

    @Override
    public void run(long rows, long length, Scratch scratch) {
        int count = (int) length;
        for (long row = 0; row < rows; row++) {
            for (int k = 0; k < sources.length; k++) {
                int source = sources[k];
                Staging.read(type, segments[source], offsets[source] + row * strides[source], copies[k], count);
            }
            long bits = copies[0] instanceof int[] ints
                    ? fold(ints, (int[]) copies[1], count, type.isFloat())
                    : fold((long[]) copies[0], (long[]) copies[1], count, type.isFloat());
            long offset = offsets[target] + row * strides[target];
            if (type == Type.F32) {
                Type.F64.write(segments[target], offset, Type.F64.encode(type.decode(bits)));
            } else {
                type.write(segments[target], offset, bits);
            }
        }
    }

    private long fold(int[] terms, int[] factors, int count, boolean floats) {
        if (!floats) {
            int largest = terms[0];
            for (int i = 1; i < count; i++) {
                largest = Math.max(largest, terms[i]);
            }
            return largest;
        }
        float[] lanes = floatLanes;
        Arrays.fill(lanes, 0);
        for (int i = 0; i < count; i++) {
            float term = Float.intBitsToFloat(terms[i]);
            int lane = i % Summation.LANES;
            lanes[lane] = factors == null
                    ? lanes[lane] + term
                    : Math.fma(term, Float.intBitsToFloat(factors[i]), lanes[lane]);
        }
        for (int half = Summation.LANES / 2; half > 0; half /= 2) {
            for (int lane = 0; lane < half; lane++) {
                lanes[lane] += lanes[lane + half];
            }
        }
        return Float.floatToRawIntBits(lanes[0]);
    }

    private long fold(long[] terms, long[] factors, int count, boolean floats) {
        if (!floats) {
            long largest = terms[0];
            for (int i = 1; i < count; i++) {
                largest = Math.max(largest, terms[i]);
            }
            return largest;
        }
        double[] lanes = doubleLanes;
        Arrays.fill(lanes, 0);
        for (int i = 0; i < count; i++) {
            double term = Double.longBitsToDouble(terms[i]);
            int lane = i % Summation.LANES;
            lanes[lane] = factors == null
                    ? lanes[lane] + term
                    : Math.fma(term, Double.longBitsToDouble(factors[i]), lanes[lane]);
        }
        for (int half = Summation.LANES / 2; half > 0; half /= 2) {
            for (int lane = 0; lane < half; lane++) {
                lanes[lane] += lanes[lane + half];
            }
        }
        return Double.doubleToRawLongBits(lanes[0]);
    }
}
