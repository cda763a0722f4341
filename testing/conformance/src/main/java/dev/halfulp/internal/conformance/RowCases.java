package dev.halfulp.internal.conformance;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Work along rows that a device may do in one pass, against the same work a pass at a time. */
final class RowCases {
    private RowCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        for (int columns : scale == Scale.TINY ? List.of(10, 100) : List.of(10, 100, 1, 700, 2100, 4097)) {
            for (DType dtype : columns == 100 ? List.of(DType.values()) : List.of(DType.F32)) {
                int rows = columns < 100 ? 35 : 5;
                cases.add(new Case(
                        "softmax and variance of rows of " + columns + " in " + dtype,
                        buffers -> check(buffers, dtype, rows, columns),
                        columns == 100 && dtype == DType.F32));
            }
        }
        return cases;
    }

    private static void check(Buffers buffers, DType dtype, int rows, int columns) {
        double[] values = new SplittableRandom(columns)
                .doubles((long) rows * columns, -9, 9)
                .toArray();
        values[columns] = Double.NaN;
        values[3 * columns - 1] = Double.NEGATIVE_INFINITY;
        Buffer all = buffers.of(dtype, values);
        Matrix matrix = all.asMatrix(rows, columns);
        Buffer line = buffers.of(dtype, Arrays.copyOf(values, rows));
        // Columns are reduced in the same order, but never in one pass.
        Matrix flipped = buffers.computed(all, matrix.transpose()).asMatrix(columns, rows);
        Expect.same(
                buffers.evaluate(line, flipped.logSumExp(Axis.PER_COLUMN)),
                buffers.evaluate(line, matrix.logSumExp(Axis.PER_ROW)),
                "the log-sum-exp");
        Expect.same(
                buffers.evaluate(line, flipped.variance(Axis.PER_COLUMN)),
                buffers.evaluate(line, matrix.variance(Axis.PER_ROW)),
                "the variance");
        Buffer weights = all.slice(4L * columns, columns);
        Matrix shifted = buffers.computed(
                        all,
                        flipped.sub(flipped.min(Axis.PER_COLUMN).add(line).broadcast(Axis.PER_COLUMN))
                                .mul(weights.broadcast(Axis.PER_ROW)))
                .asMatrix(columns, rows);
        Expect.same(
                buffers.evaluate(all, shifted.transpose()),
                buffers.evaluate(
                        all,
                        matrix.sub(matrix.min(Axis.PER_ROW).add(line).broadcast(Axis.PER_ROW))
                                .mul(weights.broadcast(Axis.PER_COLUMN))),
                "rows less their minimum, among other broadcasts");
        flipped.assign(flipped.softmax(Axis.PER_COLUMN));
        matrix.assign(matrix.softmax(Axis.PER_ROW));
        Expect.same(buffers.evaluate(all, flipped.transpose()), Buffers.bitsOf(all), "the softmax in place");
    }
}
