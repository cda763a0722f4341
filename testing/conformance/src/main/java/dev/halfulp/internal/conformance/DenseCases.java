package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.Condition;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;

/** The dense kernels of ML.NET's set, under its names, and the statistics, comparisons and casts. */
final class DenseCases {
    private static final double A = 0.3;
    private static final double B = -0.7;

    private DenseCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        for (DType dtype : DType.values()) {
            var plain = new Plain(dtype);
            cases.add(new Case(
                    "dense updates in " + dtype,
                    buffers -> updates(buffers, plain, scale.length + 5),
                    dtype == DType.F32));
            cases.add(new Case(
                    "dense reductions in " + dtype,
                    buffers -> reductions(buffers, plain, scale.length + 5),
                    dtype != DType.F64));
            cases.add(new Case("statistics in " + dtype, buffers -> statistics(buffers, plain), dtype == DType.F32));
            cases.add(new Case("comparisons in " + dtype, buffers -> comparisons(buffers, plain), dtype == DType.F32));
            cases.add(new Case("casts from " + dtype, buffers -> casts(buffers, dtype, scale)));
        }
        cases.add(new Case("f16 dots in f32", buffers -> {
            Buffer x = buffers.of(DType.F16, 256, 256);
            Expect.same(131_072, x.dot(x), "the dot of (256, 256) with itself");
            Buffer y = buffers.zeros(DType.F16, 5 * 1024);
            y.assign(Expr.of(0x1p-24));
            for (double special : new double[] {Double.NaN, Double.NEGATIVE_INFINITY, -65_504}) {
                y.slice(2100, 1).assign(Expr.of(special));
                Expect.same(
                        new Plain(DType.F16).sum(5 * 1024, i -> i == 2100 ? special : 0x1p-24),
                        y.sum(),
                        "a sum of subnormals and " + special);
                Expr ones = buffers.computed(y, Expr.of(1));
                Expect.same(y.sum(), y.dot(ones), "its dot with ones");
                Expect.same(y.sum(), ones.dot(y), "the dot of ones with it");
            }
        }));
        return cases;
    }

    private static void updates(Buffers buffers, Plain plain, int n) {
        double[] d = plain.sample(n, 1);
        double[] s = plain.sample(n, 2);
        double a = plain.round(A);
        double b = plain.round(B);
        Buffer source = buffers.of(plain.dtype(), s);
        record Update(String name, UnaryOperator<Expr> fused, IntToDoubleFunction loop) {}
        List<Update> updates = List.of(
                new Update("AddScalarU", x -> x.add(A), i -> d[i] + a),
                new Update("Scale", x -> x.mul(A), i -> d[i] * a),
                new Update("ScaleSrcU", _ -> source.mul(A), i -> a * s[i]),
                new Update("ScaleAddU", x -> x.add(B).mul(A), i -> a * plain.round(d[i] + b)),
                new Update("AddU", x -> x.add(source), i -> d[i] + s[i]),
                new Update("AddScaleU and AddScaleCopyU", x -> x.add(source.mul(A)), i -> d[i] + plain.round(a * s[i])),
                new Update("MulElementWiseU", x -> x.mul(source), i -> d[i] * s[i]));
        for (Update update : updates) {
            Buffer x = buffers.of(plain.dtype(), d);
            Expect.same(
                    plain.map(n, update.loop()),
                    buffers.computed(x, update.fused().apply(x)),
                    update.name());
            x.assign(update.fused().apply(x));
            Expect.same(plain.map(n, update.loop()), x, update.name() + " in place");
        }
        Buffer v = buffers.of(plain.dtype(), d);
        Buffer w = buffers.zeros(plain.dtype(), n);
        Expr updated = v.add(source.mul(B));
        Buffer.assignAll(Map.of(v, updated, w, updated.shrink(A)));
        double[] sums = plain.map(n, i -> d[i] + plain.round(b * s[i]));
        Expect.same(sums, v, "v of SdcaL1UpdateU");
        double[] shrunk = plain.map(n, i -> sums[i] > a ? sums[i] - a : sums[i] < -a ? sums[i] + a : 0);
        Expect.same(shrunk, w, "w of SdcaL1UpdateU");
        Buffer.assignAll(Map.of(v, w, w, v));
        Expect.same(shrunk, v, "one of two swapped buffers");
        Expect.same(sums, w, "the other");
        Expect.refusal(
                IllegalArgumentException.class,
                "overlap",
                () -> Buffer.assignAll(Map.of(v.slice(0, 2), Expr.of(1), v.slice(1, 2), Expr.of(2))));
    }

    private static void reductions(Buffers buffers, Plain plain, int n) {
        double[] s = plain.sample(n, 3);
        double[] t = plain.sample(n, 4);
        double m = plain.round(A);
        Buffer x = buffers.of(plain.dtype(), s);
        Buffer y = buffers.of(plain.dtype(), t);
        IntToDoubleFunction fromM = i -> plain.widened(s[i] - m);
        IntToDoubleFunction fromT = i -> plain.widened(s[i] - t[i]);
        Expect.same(plain.dot(n, i -> s[i], i -> s[i]), x.dot(x), "SumSqU");
        Expect.same(plain.dot(n, fromM, fromM), x.squaredDistance(Expr.of(A)), "SumSqDiffU");
        Expect.same(plain.sum(n, i -> Math.abs(s[i])), x.abs().sum(), "SumAbsU");
        Expect.same(plain.sum(n, i -> Math.abs(s[i] - m)), x.sub(A).abs().sum(), "SumAbsDiffU");
        Expect.same(Arrays.stream(s).map(Math::abs).max().orElseThrow(), x.maxAbs(), "MaxAbsU");
        Expect.same(
                Arrays.stream(s)
                        .map(value -> Math.abs(plain.round(value - m)))
                        .max()
                        .orElseThrow(),
                x.sub(A).maxAbs(),
                "MaxAbsDiffU");
        Expect.same(0, x.slice(0, 0).maxAbs(), "MaxAbsU of nothing");
        Expect.same(plain.dot(n, i -> s[i], i -> t[i]), x.dot(y), "DotU");
        Expect.same(plain.sum(n, i -> s[i] * t[i]), x.mul(y).sum(), "a sum of rounded products");
        Expect.same(plain.dot(n, fromT, fromT), x.squaredDistance(y), "Dist2");
    }

    private static void statistics(Buffers buffers, Plain plain) {
        // The values differ in their last bits only, and their mean is none of the type's.
        double offset = switch (plain.dtype()) {
            case F16 -> 0x1p10;
            case F32 -> 0x1p23;
            case F64 -> 0x1p52;
        };
        Buffer x = buffers.of(plain.dtype(), plain.map(3000, i -> offset + (i + 1) % 4));
        Expect.same(1.25, x.variance(), "a variance far from zero");
        Expect.that(x.argmin() == 3, "argmin is the first of the least");
        Buffer y = buffers.of(plain.dtype(), 3, -4, 0, 12);
        Expect.same(2.75, y.mean(), "the mean");
        Expect.same(13, y.norm(), "the norm");
        Expect.same(Double.NaN, y.slice(0, 0).mean(), "the mean of nothing");
        Expect.same(Double.NaN, y.slice(0, 0).variance(), "the variance of nothing");
        Expect.that(buffers.of(plain.dtype(), -1, Double.NaN, Double.NaN).argmin() == 1, "argmin is the first NaN");
    }

    private static void comparisons(Buffers buffers, Plain plain) {
        double[] values = {-1, -0.0, 0, 1, Double.NaN, Double.NEGATIVE_INFINITY};
        double[] s = plain.map(1100, i -> values[i % 6]);
        double[] t = plain.map(1100, i -> values[i / 6 % 6]);
        Buffer x = buffers.of(plain.dtype(), s);
        Buffer y = buffers.of(plain.dtype(), t);
        List<Condition> conditions = List.of(
                x.lessThan(y),
                x.atMost(y),
                x.greaterThan(y),
                x.atLeast(y),
                x.equalTo(y),
                x.notEqualTo(y),
                x.isNaN().or(y.cast(DType.F64).lessThan(0)),
                x.atLeast(0).not().and(y.atMost(0)));
        List<IntPredicate> loops = List.of(
                i -> s[i] < t[i],
                i -> s[i] <= t[i],
                i -> s[i] > t[i],
                i -> s[i] >= t[i],
                i -> s[i] == t[i],
                i -> s[i] != t[i],
                i -> Double.isNaN(s[i]) || t[i] < 0,
                i -> (s[i] < 0 || Double.isNaN(s[i])) && t[i] <= 0);
        Expr flags = Expr.of(0);
        for (Condition condition : conditions) {
            flags = flags.mul(2).add(condition.where(1, 0));
        }
        Expect.same(
                plain.map(
                        s.length,
                        i -> loops.stream()
                                .mapToInt(loop -> loop.test(i) ? 1 : 0)
                                .reduce(0, (bits, bit) -> 2 * bits + bit)),
                buffers.computed(x, flags),
                "the comparisons as bits");
        Expect.same(
                plain.map(s.length, i -> s[i] < t[i] ? Math.clamp(s[i], -0.5, 0.5) : t[i]),
                buffers.computed(x, x.lessThan(y).where(x.clamp(-0.5, 0.5), y)),
                "where and clamp");
    }

    private static void casts(Buffers buffers, DType from, Scale scale) {
        long[] bits = Samples.mixed(from, scale.length, 10);
        double[] nearTies = {
            1 + 0x1p-11 + 0x1p-40, 1 + 0x3p-11 - 0x1p-40, 0x1p-25 + 0x1p-70, 65_520 - 0x1p-30, 65_520, -1e300
        };
        for (int i = 0; i < nearTies.length; i++) {
            bits[i] = Internals.type(from).encode(nearTies[i]);
        }
        Buffer x = buffers.ofBits(from, bits);
        double[] values = Buffers.valuesOf(x);
        for (DType to : EnumSet.complementOf(EnumSet.of(from))) {
            var target = new Plain(to);
            Expect.same(
                    target.map(bits.length, i -> values[i]),
                    buffers.computed(buffers.zeros(to, bits.length), x.cast(to)),
                    "a cast to " + to);
            Expect.same(
                    new Plain(from).map(bits.length, i -> target.round(values[i])),
                    buffers.computed(x, x.cast(to).cast(from)),
                    "a cast there and back");
        }
    }
}
