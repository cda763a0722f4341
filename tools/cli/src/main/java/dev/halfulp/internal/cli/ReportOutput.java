package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.beust.jcommander.Parameter;
import dev.halfulp.internal.bench.check.Draft;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.report.HtmlReport;
import dev.halfulp.internal.report.JsonReport;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.TextReport;
import java.nio.file.Path;
import java.util.Optional;

/** Where a report goes. */
final class ReportOutput {
    @Parameter(names = "--json", description = "Prints JSON, and not tables.")
    boolean json;

    @Parameter(names = "--html", placeholder = "FILE", description = "Also writes one self-contained page with plots.")
    Path html;

    /** Given by the GPU check to its steps, which then print no report. */
    @Parameter(names = "--draft", hidden = true)
    Path draft;

    Draft draft() {
        return new Draft(Optional.ofNullable(draft));
    }

    /** Refuses a bad file before any time is spent. */
    void prepare() {
        if (html != null) {
            WholeFile.requireWritable(html);
        }
    }

    /** Gives the exit status. */
    int publish(Report report, Console console) {
        if (draft == null) {
            console.print(json ? JsonReport.of(report) : TextReport.of(report));
        }
        draft().complete(report);
        if (html != null) {
            WholeFile.write(html, out -> out.write(HtmlReport.of(report).getBytes(UTF_8)));
        }
        return report.passed() ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
    }
}
