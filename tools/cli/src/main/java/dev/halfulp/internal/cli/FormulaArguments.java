package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.ArrayFile;
import dev.halfulp.internal.formula.Formula;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** An expression, what its names stand for, and how it is to be computed. */
final class FormulaArguments {
    String expression;

    final List<String> bindings = new ArrayList<>();

    @Parameter(
            names = "--accuracy",
            placeholder = "exact|fast",
            description = "Correctly rounded (the default), or under 1 ulp.")
    Accuracy accuracy = Accuracy.EXACT;

    @Parameter(
            names = "--dtype",
            placeholder = "f16|f32|f64",
            description = "Default: the widest of the files' types, with f32 for text and f64 for integers.")
    DType dtype;

    @ParametersDelegate
    final PrecisionOption precision = new PrecisionOption();

    /** What each name stands for: the text of a number, or a file. */
    record Parsed(Formula formula, Map<String, String> numbers, Map<String, String> files) {
        /** Refuses a name that stands for nothing, unless it is among those that get their values otherwise. */
        void requireValues(Set<String> others) {
            for (String name : formula.names()) {
                if (!numbers.containsKey(name) && !files.containsKey(name) && !others.contains(name)) {
                    throw new IllegalArgumentException(FormatException.quote(name) + " has no value; add " + name
                            + "=FILE or " + name + "=NUMBER");
                }
            }
        }
    }

    /** A number, or the array in a file, with its columns in the order of some names if its header has those. */
    static NdArray value(String text, DType dtype, List<String> names, Consumer<String> notes) {
        if (Numbers.isNumber(text)) {
            return NdArray.scalar(dtype, Numbers.parse(text, dtype));
        }
        try (Input input = Input.open(text)) {
            ArrayFile file = DataFiles.array(input, ReadOptions.detect(notes));
            file.alignWith(names);
            return file.read(dtype);
        }
    }

    List<Operand> operands() {
        return List.of(
                Operand.one(
                        "EXPR", "An expression such as 'log(x)*w+1' or 'sum(abs(x-m))'.", word -> expression = word),
                Operand.rest(
                        "NAME=VALUE",
                        "A number, a .npy, Parquet or text file, or - for standard input.",
                        bindings::add));
    }

    Parsed parse() {
        return parse(expression, bindings);
    }

    static Parsed parse(String expression, List<String> bindings) {
        var parsed = new Parsed(Formula.parse(expression), new LinkedHashMap<>(), new LinkedHashMap<>());
        Set<String> names = parsed.formula().names();
        for (String binding : bindings) {
            String[] parts = binding.split("=", 2);
            if (parts.length < 2 || parts[1].isEmpty()) {
                throw new IllegalArgumentException(FormatException.quote(binding) + " is not NAME=FILE or NAME=NUMBER");
            } else if (parsed.numbers().containsKey(parts[0]) || parsed.files().containsKey(parts[0])) {
                throw new IllegalArgumentException(FormatException.quote(parts[0]) + " is given twice");
            }
            (Numbers.isNumber(parts[1]) ? parsed.numbers() : parsed.files()).put(parts[0], parts[1]);
        }
        parsed.files().keySet().retainAll(names);
        return parsed;
    }
}
