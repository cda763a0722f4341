package dev.halfulp.internal.bench.check;

import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.report.TextReport;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What one step found on one device.
 *
 * @param report all that it saved before it ended
 * @param messages what its processes printed
 */
record StepResult(String device, Step step, String outcome, double seconds, Optional<Report> report, String messages) {
    static final String PASSED = "passed";

    private static final int SUMMARY_ROWS = 20;
    private static final int SUMMARY_WIDTH = 240;

    boolean passed() {
        return outcome.equals(PASSED);
    }

    List<Section> sections() {
        return report.map(Report::sections).orElse(List.of());
    }

    long rows() {
        return sections().stream().mapToLong(section -> section.rows().size()).sum();
    }

    long failures() {
        return sections().stream()
                .flatMap(section -> section.rows().stream())
                .filter(Checklist::isFailure)
                .count();
    }

    /** One line, then the rows that tell most, and the messages of a step that has not passed. */
    List<String> summary() {
        var text = new StringBuilder(String.format(
                Locale.ROOT,
                "%s %s: %s in %.1f s (rows: %d, failures: %d)\n",
                device,
                step.key(),
                outcome,
                seconds,
                rows(),
                failures()));
        for (Section section : sections()) {
            List<List<Object>> rows = section.rows().stream()
                    .filter(step::highlights)
                    .limit(SUMMARY_ROWS)
                    .toList();
            if (!rows.isEmpty()) {
                var shown = new Section(section.key(), section.title(), "", section.columns(), rows, List.of());
                text.append(TextReport.table(shown).indent(2));
            }
        }
        if (!passed()) {
            messages.lines().limit(SUMMARY_ROWS).forEach(line -> text.append(line.indent(2)));
        }
        return text.toString()
                .lines()
                .map(line -> line.substring(0, Math.min(line.length(), SUMMARY_WIDTH)))
                .toList();
    }
}
