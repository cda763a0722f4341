package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.NdArray;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The expression that runs ahead of a linear model. */
final class TransformOptions {
    /** The name of the rows. */
    static final String ROWS = "x";

    @Parameter(
            names = "--transform",
            placeholder = "EXPR",
            description = "An elementwise expression of the rows x, which runs ahead of a linear model.")
    String expression = ROWS;

    final List<String> bindings = new ArrayList<>();

    @Parameter(
            names = "--accuracy",
            placeholder = "exact|fast",
            description = "Of the transform's functions. Default: exact.")
    Accuracy accuracy = Accuracy.EXACT;

    List<Operand> operands() {
        return List.of(Operand.rest(
                "NAME=VALUE", "For the transform: a number, or a file with one for each feature.", bindings::add));
    }

    boolean isIdentity() {
        return expression.equals(ROWS);
    }

    FormulaArguments.Parsed parse() {
        FormulaArguments.Parsed parsed = FormulaArguments.parse(expression, bindings);
        parsed.requireValues(Set.of(ROWS));
        // A row's result must not depend on the rows that happen to share its chunk.
        if (!parsed.formula().names().contains(ROWS)
                || parsed.numbers().containsKey(ROWS)
                || parsed.files().containsKey(ROWS)
                || parsed.formula().mixesRows()) {
            throw new IllegalArgumentException(
                    "--transform must be an expression of the rows x, with no reduction but along axis 1 with keepdims=True");
        }
        return parsed;
    }

    /** Reads the files that the expression names, and pairs their columns with those of the rows. */
    static Map<String, NdArray> constants(
            FormulaArguments.Parsed parsed, DType dtype, int features, List<String> names, Console console) {
        var constants = new HashMap<String, NdArray>();
        parsed.files().forEach((name, file) -> {
            NdArray values = FormulaArguments.value(file, dtype, names, console::remark);
            if (values.length() != features && values.length() != 1) {
                throw new FormatException(
                        file, "it has " + values.length() + " numbers, and the model has " + features + " features");
            }
            constants.put(name, new NdArray(List.of(values.length()), dtype, values.data()));
        });
        return constants;
    }
}
