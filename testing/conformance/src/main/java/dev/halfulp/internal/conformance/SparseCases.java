package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.Indices;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Gathers and scatters, with the sparse kernels of ML.NET's set under its names. */
final class SparseCases {
    private SparseCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        for (DType dtype : DType.values()) {
            int n = scale.length;
            cases.add(new Case(
                    "distinct indices in " + dtype,
                    buffers -> kernels(
                            buffers,
                            new Plain(dtype),
                            IntStream.range(0, n).map(i -> 2 * (n - 1 - i)).toArray(),
                            2 * n),
                    dtype == DType.F32));
            cases.add(new Case(
                    "repeated indices in " + dtype,
                    buffers -> kernels(
                            buffers,
                            new Plain(dtype),
                            new SplittableRandom(1).ints(n, 0, 300).toArray(),
                            301),
                    dtype == DType.F32));
        }
        cases.add(new Case("small scatters", SparseCases::examples));
        return cases;
    }

    private static void kernels(Buffers buffers, Plain plain, int[] ix, int length) {
        double[] d = plain.sample(length, 1);
        double[] s = plain.sample(ix.length, 2);
        double[] w = new double[length];
        Buffer dense = buffers.of(plain.dtype(), d);
        Buffer values = buffers.of(plain.dtype(), s);
        Buffer weights = buffers.zeros(plain.dtype(), length);
        try (Indices indices = buffers.device.uploadIndices(ix)) {
            Expect.same(
                    plain.dot(ix.length, i -> d[ix[i]], i -> s[i]),
                    dense.gather(indices).dot(values),
                    "DotSU");
            dense.scatterAdd(indices, values);
            IntStream.range(0, ix.length).forEach(i -> d[ix[i]] = plain.round(d[ix[i]] + s[i]));
            Expect.same(d, dense, "AddSU");
            dense.scatterAdd(indices, values.mul(0.75));
            weights.scatter(indices, dense.gather(indices).shrink(0.5));
            for (int i = 0; i < ix.length; i++) {
                d[ix[i]] = plain.round(d[ix[i]] + plain.round(0.75 * s[i]));
                w[ix[i]] = Math.abs(d[ix[i]]) > 0.5 ? plain.round(d[ix[i]] - Math.copySign(0.5, d[ix[i]])) : 0;
            }
            Expect.same(d, dense, "AddScaleSU");
            Expect.same(w, weights, "SdcaL1UpdateSU");
            dense.scatter(indices, values);
            IntStream.range(0, ix.length).forEach(i -> d[ix[i]] = s[i]);
            dense.scatter(indices.slice(3, 40), Expr.of(0));
            IntStream.range(3, 43).forEach(i -> d[ix[i]] = 0);
            Expect.same(d, dense, "a scatter, then ZeroItemsU");
        }
    }

    private static void examples(Buffers buffers) {
        Buffer x = buffers.zeros(DType.F32, 3);
        try (Indices repeated = buffers.device.uploadIndices(new long[] {1, 2, 1});
                Indices rotation = buffers.device.uploadIndices(new int[] {2, 0, 1});
                Indices wild = buffers.device.uploadIndices(new long[] {0, 1L << 32, -1, 2});
                Indices strided = repeated.map(p -> p / 2 * 3 + p % 2)) {
            x.scatterAdd(repeated, buffers.of(DType.F32, 3, 4, 2));
            Expect.same(new double[] {0, 5, 4}, x, "3, 4, 2 added at 1, 2, 1");
            x.assign(x.gather(rotation));
            Expect.same(new double[] {4, 0, 5}, x, "a gather in place");
            x.scatter(rotation, x);
            Expect.same(new double[] {0, 5, 4}, x, "a scatter in place");
            Expect.refusal(
                    IndexOutOfBoundsException.class, "4294967296", () -> x.scatter(wild.slice(0, 2), Expr.of(7)));
            Expect.refusal(IndexOutOfBoundsException.class, "-1", () -> x.gather(wild));
            Expect.same(new double[] {0, 5, 4}, x, "a buffer after a refused scatter");
            x.scatterAdd(wild.slice(3, 1), x.gather(wild.slice(3, 1)));
            x.scatter(wild.slice(0, 0), Expr.of(7));
            Expect.same(new double[] {0, 5, 8}, x, "a scatter by 64-bit indices");
            Buffer padded = buffers.of(DType.F32, 1, 2, 9, 3, 4, 9);
            padded.scatter(strided, Expr.of(0));
            Expect.same(new double[] {1, 0, 9, 0, 4, 9}, padded, "ZeroMatrixItemsCore");
        }
    }
}
