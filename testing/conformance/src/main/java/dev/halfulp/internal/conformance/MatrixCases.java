package dev.halfulp.internal.conformance;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.Indices;
import dev.halfulp.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Reductions along an axis, broadcasts and products. */
final class MatrixCases {
    private MatrixCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        List<List<Integer>> shapes = scale == Scale.TINY
                ? List.of(List.of(19, 72), List.of(1030, 3), List.of(2, 1027))
                : List.of(
                        List.of(1, 1),
                        List.of(70, 768),
                        List.of(37, 100),
                        List.of(3, 2056),
                        List.of(2, 17_001),
                        List.of(17_001, 3),
                        List.of(scale == Scale.NORMAL ? 2100 : 65, 1031));
        for (DType dtype : DType.values()) {
            for (List<Integer> shape : dtype == DType.F32 ? shapes : shapes.subList(1, 3)) {
                cases.add(new Case(
                        shape.getFirst() + " x " + shape.getLast() + " in " + dtype,
                        buffers -> check(buffers, new Plain(dtype), shape.getFirst(), shape.getLast()),
                        dtype == DType.F32));
            }
        }
        cases.add(new Case("small matrices", MatrixCases::examples));
        return cases;
    }

    private static void check(Buffers buffers, Plain plain, int rows, int columns) {
        double[] a = plain.sample(rows * columns, 1);
        Matrix matrix = buffers.of(plain.dtype(), a).asMatrix(rows, columns);
        for (Axis axis : Axis.values()) {
            boolean perRow = axis == Axis.PER_ROW;
            int lines = perRow ? rows : columns;
            int length = perRow ? columns : rows;
            IntFunction<IntToDoubleFunction> line = k -> i -> a[perRow ? k * columns + i : i * columns + k];
            Buffer like = buffers.zeros(plain.dtype(), lines);
            Expect.same(
                    plain.map(lines, k -> plain.sum(length, line.apply(k))),
                    buffers.computed(like, matrix.sum(axis)),
                    "the sum " + axis);
            double[] largest = plain.map(
                    lines,
                    k -> IntStream.range(0, length)
                            .mapToDouble(line.apply(k))
                            .max()
                            .orElseThrow());
            Expect.same(largest, buffers.computed(like, matrix.max(axis)), "the maximum " + axis);
            double[] v = plain.sample(length, 2);
            Buffer vector = buffers.of(plain.dtype(), v);
            Expect.same(
                    plain.map(lines, k -> plain.dot(length, line.apply(k), i -> v[i])),
                    buffers.computed(like, perRow ? matrix.times(vector) : matrix.transposeTimes(vector)),
                    perRow ? "MatMul" : "MatMulTran");
            Expr shifted = matrix.sub(matrix.max(axis).broadcast(axis));
            IntToDoubleFunction element = i -> a[i] - largest[perRow ? i / columns : i % columns];
            Expect.same(
                    plain.map(a.length, element), buffers.computed(matrix.buffer(), shifted), "a broadcast " + axis);
            Expect.same(plain.sum(a.length, element), shifted.sum(), "the sum of all of a broadcast");
        }
        int first = 5;
        int[] ix = new SplittableRandom(3).ints(26, first, first + columns).toArray();
        double[] s = plain.sample(columns, 4);
        try (Indices positions = buffers.device.uploadIndices(ix);
                Indices chosen = positions.slice(2, 24).map(p -> p - first)) {
            Expr product = matrix.gatherColumns(chosen)
                    .dot(buffers.of(plain.dtype(), s).gather(chosen).broadcast(Axis.PER_COLUMN), Axis.PER_ROW);
            double[] expected = plain.map(
                    rows, row -> plain.dot(24, i -> a[row * columns + ix[i + 2] - first], i -> s[ix[i + 2] - first]));
            Expect.same(expected, buffers.computed(buffers.zeros(plain.dtype(), rows), product), "MatMulP");
        }
    }

    private static void examples(Buffers buffers) {
        Buffer two = buffers.zeros(DType.F32, 2);
        Matrix odd =
                buffers.of(DType.F32, 1, Double.NaN, Double.NaN, -0.0, 0, 0).asMatrix(2, 3);
        Expect.same(new long[] {1, 1}, odd.argmax(Axis.PER_ROW), "argmax of rows");
        Expect.same(new long[] {1, 0, 0}, odd.argmin(Axis.PER_COLUMN), "argmin of columns");
        Expect.same(
                new double[] {Double.NaN, -0.0}, buffers.computed(two, odd.min(Axis.PER_ROW)), "the minimum of rows");
        Matrix table = buffers.of(DType.F32, 0x1p23 + 1, 3, 0x1p23 + 2, -4).asMatrix(2, 2);
        Expect.same(
                new double[] {0.25, 12.25},
                buffers.computed(two, table.variance(Axis.PER_COLUMN)),
                "the variance of columns");
        Expect.same(5, Buffers.valuesOf(buffers.computed(two, table.norm(Axis.PER_COLUMN)))[1], "the norm of a column");
        table.assign(table.sub(table.buffer().slice(0, 2).broadcast(Axis.PER_COLUMN)));
        Expect.same(new double[] {0, 0, 1, -7}, table.buffer(), "a matrix less its own first row");
        table.assign(table.sub(table.mean(Axis.PER_COLUMN).broadcast(Axis.PER_COLUMN))
                .div(table.variance(Axis.PER_COLUMN).sqrt().broadcast(Axis.PER_COLUMN)));
        Expect.same(new double[] {-1, 1, 1, -1}, table.buffer(), "standardised columns");
        Matrix empty = buffers.zeros(DType.F32, 0).asMatrix(2, 0);
        Expect.same(new double[] {0, 0}, buffers.computed(two, empty.sum(Axis.PER_ROW)), "the sums of empty rows");
        Expect.refusal(IllegalArgumentException.class, "max of no elements", () -> empty.max(Axis.PER_ROW));
        Expect.refusal(IllegalArgumentException.class, "do not make 3 rows of 2", () -> two.asMatrix(3, 2));
        Expect.refusal(IllegalArgumentException.class, "shapes differ", () -> odd.times(two));
        Expect.refusal(IllegalArgumentException.class, "broadcast the vector", () -> table.add(two));
        Expect.refusal(IllegalArgumentException.class, "no axes", () -> two.sum(Axis.PER_ROW));
    }
}
