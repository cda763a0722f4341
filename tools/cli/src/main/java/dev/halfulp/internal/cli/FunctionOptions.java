package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import dev.halfulp.internal.bench.Candidate;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.math.MathFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which functions a suite takes, and whose join ours. */
final class FunctionOptions {
    @Parameter(
            names = "--candidate",
            splitter = Arguments.Unsplit.class,
            placeholder = "NAME=FILE:SYMBOL",
            description =
                    "Adds your own OpenCL C function or PTX .func, or for accuracy a C function in a shared library.")
    List<String> candidates = new ArrayList<>();

    List<Candidate> candidates() {
        return candidates.stream().map(Candidate::read).toList();
    }

    static MathFunction function(String name) {
        return MathFunction.named(name)
                .orElseThrow(() ->
                        new IllegalArgumentException("unknown function " + FormatException.quote(name) + "; there are "
                                + Stream.of(MathFunction.values())
                                        .map(MathFunction::cName)
                                        .collect(Collectors.joining(", "))));
    }

    /** The named functions, or with {@code all} every one. */
    List<MathFunction> functions(List<String> names) {
        List<MathFunction> functions = names.equals(List.of("all"))
                ? List.of(MathFunction.values())
                : names.stream().map(FunctionOptions::function).distinct().toList();
        if (!candidates.isEmpty() && functions.size() > 1) {
            throw new IllegalArgumentException("a candidate stands for one function, so name only that");
        }
        return functions;
    }
}
