package dev.halfulp.coefficients;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The source of a class of constants in the math library, laid out as the formatter would. */
final class ConstantsFile {
    private final String className;
    private final StringBuilder fields = new StringBuilder();

    ConstantsFile(String className) {
        this.className = className;
    }

    void bits(String name, String meaning, int value) {
        field("int", name, meaning, "0x" + Integer.toHexString(value));
    }

    void number(String name, String meaning, double value) {
        field("double", name, meaning, Double.toHexString(value));
    }

    void numbers(String name, String meaning, double[] values) {
        var list = new StringBuilder("{\n");
        for (int i = 0; i < values.length; i++) {
            list.append("        " + Double.toHexString(values[i]) + ", // " + i + "\n");
        }
        field("double[]", name, meaning, list + "    }");
    }

    /** A table, one row after another. */
    void rows(String name, String meaning, double[][] rows) {
        var list = new StringBuilder("{\n");
        for (int row = 0; row < rows.length; row++) {
            for (int column = 0; column < rows[row].length; column++) {
                list.append("        " + Double.toHexString(rows[row][column]) + ",");
                list.append(column == 0 ? " // row " + row + "\n" : "\n");
            }
        }
        field("double[]", name, meaning, list + "    }");
    }

    /** Each value as two doubles whose sum is nearer to it than one can be. */
    void pairs(String name, String meaning, BigDecimal... values) {
        split(name, meaning, BigDecimal::doubleValue, values);
    }

    /** Each value as three doubles, likewise. */
    void triples(String name, String meaning, BigDecimal... values) {
        rows(
                name,
                meaning + ", in three parts.",
                Stream.of(values).map(value -> Precision.expansion(value, 3)).toArray(double[][]::new));
    }

    /** Each value as a leading part of some shorter form, and the rest. */
    void split(String name, String meaning, ToDoubleFunction<BigDecimal> leading, BigDecimal... values) {
        numbers(
                name,
                meaning + ", as leading and trailing parts.",
                Stream.of(values)
                        .flatMapToDouble(value -> DoubleStream.of(
                                leading.applyAsDouble(value),
                                Precision.DOUBLE.remainder(value, leading.applyAsDouble(value))))
                        .toArray());
    }

    private void field(String type, String name, String meaning, String value) {
        fields.append(
                "    /** " + meaning + " */\n    public static final " + type + " " + name + " = " + value + ";\n\n");
    }

    /** Where the file belongs, from the root of the repository. */
    Path path() {
        return Path.of("runtime/src/main/java/dev/halfulp/internal/math/tables", className + ".java");
    }

    String source() {
        return """
            package dev.halfulp.internal.math.tables;

            /** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
            @SuppressWarnings("MutablePublicArray") // Only the math library can see them.
            public final class %s {
            %s    private %s() {}
            }
            """.formatted(className, fields, className);
    }
}
