package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** Sums and order statistics. */
final class ReductionCases {
    private ReductionCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        for (DType dtype : DType.values()) {
            cases.add(new Case("order of addition in " + dtype, buffers -> order(buffers, dtype, scale)));
            cases.add(new Case("ragged sums in " + dtype, buffers -> ragged(buffers, dtype)));
            cases.add(new Case("extremes in " + dtype, buffers -> extremes(buffers, dtype, scale)));
            cases.add(new Case("NaNs, zeros and ties in " + dtype, buffers -> specialExtremes(buffers, dtype)));
        }
        cases.add(new Case("f16 sums in f32", buffers -> halfAccumulators(buffers, scale)));
        cases.add(new Case("reductions of nothing", ReductionCases::empty));
        return cases;
    }

    private static void order(Buffers buffers, DType dtype, Scale scale) {
        long[] bits = Samples.finite(dtype, scale.longLength, 7);
        double[] values =
                Arrays.stream(bits).mapToDouble(Internals.type(dtype)::decode).toArray();
        Buffer x = buffers.ofBits(dtype, bits);
        for (int offset : new int[] {0, 3}) {
            for (int length :
                    new int[] {2, 63, 64, 65, 1000, 1024, 1025, 3 * 1024, 7 * 1024 + 5, 16_385, values.length - offset
                    }) {
                double expected = new Plain(dtype).sum(length, i -> values[offset + i]);
                Expect.same(expected, x.slice(offset, length).sum(), "the sum of " + length + " from " + offset);
            }
        }
    }

    private static void ragged(Buffers buffers, DType dtype) {
        for (int length : new int[] {0, 1, 4095, 4097}) {
            Buffer x = buffers.zeros(dtype, length);
            // Adding inside the kernel shows any term that is made of padding.
            Expect.same(length, x.add(1).sum(), "the sum of " + length + " ones");
        }
        Expect.same(0.0, buffers.of(dtype, -0.0, -0.0).sum(), "a sum of negative zeros");
        double infinity = Double.POSITIVE_INFINITY;
        Expect.same(Double.NaN, buffers.of(dtype, infinity, -infinity).sum(), "Inf - Inf");
    }

    private static void extremes(Buffers buffers, DType dtype, Scale scale) {
        Buffer x = buffers.ofBits(dtype, Samples.finite(dtype, scale.longLength, 8));
        double[] values = Buffers.valuesOf(x);
        for (int[] range : new int[][] {{0, 1}, {0, 1027}, {5, 2000}, {0, values.length}}) {
            Buffer part = x.slice(range[0], range[1]);
            DoubleSummaryStatistics expected =
                    Arrays.stream(values, range[0], range[0] + range[1]).summaryStatistics();
            Expect.same(expected.getMin(), part.min(), "the minimum");
            Expect.same(expected.getMax(), part.max(), "the maximum");
            long first = IntStream.range(0, range[1])
                    .filter(i -> values[range[0] + i] == expected.getMax())
                    .findFirst()
                    .orElseThrow();
            Expect.that(part.argmax() == first, "argmax is " + first);
        }
        for (long position : new long[] {values.length - 1, values.length / 2, 1025, 1}) {
            x.slice(position, 1).assign(Expr.of(60_000));
            Expect.that(x.argmax() == position, "the first of equal maxima is at " + position);
        }
    }

    private static void specialExtremes(Buffers buffers, DType dtype) {
        for (int place = 0; place < 4; place++) {
            var values = new ArrayList<>(List.of(0.0, 3.0, 2.0));
            values.add(place, Double.NaN);
            values.add(Double.NaN);
            Buffer x = buffers.of(
                    dtype, values.stream().mapToDouble(Double::doubleValue).toArray());
            Expect.same(Double.NaN, x.slice(0, 4).max(), "a maximum with NaN");
            Expect.same(Double.NaN, x.slice(0, 4).min(), "a minimum with NaN");
            Expect.that(x.argmax() == place, "argmax is the first NaN");
        }
        double lowest = Double.NEGATIVE_INFINITY;
        Expect.that(buffers.of(dtype, lowest, lowest, lowest).argmax() == 0, "argmax of three -Inf is 0");
        Buffer zeros = buffers.of(dtype, -0.0, 0, -0.0);
        Expect.same(-0.0, zeros.min(), "the smaller zero");
        Expect.same(0.0, zeros.max(), "the larger zero");
        Expect.that(zeros.argmax() == 1, "+0 is above -0");
    }

    private static void halfAccumulators(Buffers buffers, Scale scale) {
        int length = Math.min(160_000, scale.longLength);
        Buffer x = buffers.zeros(DType.F16, length);
        x.assign(Expr.of(1));
        Expect.same(length, x.sum(), "a sum of f16 ones");
        Expect.same(1, x.mean(), "their mean");
    }

    private static void empty(Buffers buffers) {
        Buffer x = buffers.zeros(DType.F32, 0);
        Expect.same(0, x.sum(), "the sum of nothing");
        Expect.refusal(IllegalArgumentException.class, "min of no elements", x::min);
        Expect.refusal(IllegalArgumentException.class, "max of no elements", x::max);
        Expect.refusal(IllegalArgumentException.class, "argmax of no elements", x::argmax);
    }
}
