package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.internal.bench.Candidate;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.HtmlReport;
import dev.halfulp.internal.report.JsonReport;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.TextReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Where a report goes, and whose functions join it. */
final class ReportOptions {
    @Option(
            names = "--candidate",
            paramLabel = "NAME=FILE:SYMBOL",
            description = "Adds your own OpenCL C function or PTX .func, from float to float.")
    List<String> candidates = new ArrayList<>();

    @Option(names = "--json", description = "Prints JSON, and not tables.")
    boolean json;

    @Option(names = "--html", paramLabel = "FILE", description = "Also writes one self-contained page with plots.")
    Path html;

    /** Reads the candidates, and refuses a bad option before any time is spent. */
    List<Candidate> prepare() {
        if (html != null) {
            WholeFile.requireWritable(html);
        }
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
                : names.stream().map(ReportOptions::function).distinct().toList();
        if (!candidates.isEmpty() && functions.size() > 1) {
            throw new IllegalArgumentException("a candidate stands for one function, so name only that");
        }
        return functions;
    }

    int publish(Report report, Console console) {
        console.print(json ? JsonReport.of(report) : TextReport.of(report));
        if (html != null) {
            WholeFile.write(html, out -> out.write(HtmlReport.of(report).getBytes(UTF_8)));
        }
        return report.passed() ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
    }
}
