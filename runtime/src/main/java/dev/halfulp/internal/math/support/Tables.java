package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.stream.IntStream;

/** Makes tables of the generated constants. */
public final class Tables {
    private Tables() {}

    /** A table of values that are listed one row after another. */
    public static Table ofRows(String name, Type type, int columns, double[] values) {
        return Table.of(
                name,
                type,
                IntStream.range(0, columns)
                        .mapToObj(column -> column(values, columns, column))
                        .toArray(double[][]::new));
    }

    /** One column of such values. */
    public static double[] column(double[] values, int columns, int column) {
        return IntStream.range(0, values.length / columns)
                .mapToDouble(row -> values[columns * row + column])
                .toArray();
    }
}
