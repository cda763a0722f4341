package dev.halfulp.internal.conformance;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Arithmetic in one type on plain Java doubles, and the contract's sum: what the cases compare with. */
record Plain(DType dtype) {
    double round(double value) {
        Type type = Internals.type(dtype);
        return Double.isNaN(value) ? Double.NaN : type.decode(type.encode(value));
    }

    /** Rounds to the type in which sums are taken. */
    double widened(double value) {
        return dtype == DType.F64 ? value : (float) value;
    }

    double[] map(int length, IntToDoubleFunction element) {
        return IntStream.range(0, length).mapToDouble(element).map(this::round).toArray();
    }

    /** Seeded values from -2 to 2. */
    double[] sample(int length, long seed) {
        var random = new SplittableRandom(seed);
        return map(length, _ -> Math.scalb(random.nextDouble(-2, 2), -random.nextInt(6)));
    }

    double sum(int length, IntToDoubleFunction term) {
        return dot(length, i -> round(term.applyAsDouble(i)), _ -> 1);
    }

    double dot(int length, IntToDoubleFunction a, IntToDoubleFunction b) {
        var sums = new ArrayList<Double>();
        for (int start = 0; start < length; start += 1024) {
            var lanes = new double[64];
            for (int i = start; i < Math.min(start + 1024, length); i++) {
                double x = a.applyAsDouble(i);
                double y = b.applyAsDouble(i);
                lanes[i % 64] = dtype == DType.F64
                        ? Math.fma(x, y, lanes[i % 64])
                        : Math.fma((float) x, (float) y, (float) lanes[i % 64]);
            }
            for (int half = 32; half >= 1; half /= 2) {
                for (int j = 0; j < half; j++) {
                    lanes[j] = widened(lanes[j] + lanes[j + half]);
                }
            }
            sums.add(lanes[0]);
        }
        return sums.isEmpty() ? 0 : pairwise(sums) + 0.0;
    }

    /** The pairwise sum, as a recursion: the largest power of two that is less than the count, and then the rest. */
    private static double pairwise(List<Double> sums) {
        int split = Integer.highestOneBit(sums.size() - 1);
        return split == 0
                ? sums.getFirst()
                : pairwise(sums.subList(0, split)) + pairwise(sums.subList(split, sums.size()));
    }
}
