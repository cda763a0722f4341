package dev.halfulp.internal.bench.check;

import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.report.TextReport;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What one step found on one device.
 *
 * @param ending how its last process ended
 * @param report all that it saved before it ended
 * @param messages what its processes printed
 */
record StepResult(String device, Step step, String ending, double seconds, Optional<Report> report, String messages) {
    static final String PASSED = "passed";

    private static final String SKIPPED = "skipped";
    private static final int SUMMARY_ROWS = 20;
    private static final int SUMMARY_WIDTH = 240;

    /** Whether it reached its end with no failure. */
    boolean endedWell() {
        return ending.equals(PASSED);
    }

    /** A step that could check or compare nothing has not passed. */
    String outcome() {
        if (!endedWell() || skipped() == 0) {
            return ending;
        }
        return skipped() == rows() ? SKIPPED : "passed in part";
    }

    long skipped() {
        return count(Checklist::isSkipped);
    }

    List<Section> sections() {
        return report.map(Report::sections).orElse(List.of());
    }

    long rows() {
        return sections().stream().mapToLong(section -> section.rows().size()).sum();
    }

    long failures() {
        return count(Checklist::isFailure);
    }

    private long count(Predicate<List<Object>> kind) {
        return sections().stream()
                .flatMap(section -> section.rows().stream())
                .filter(kind)
                .count();
    }

    /** One line, then the rows that tell most, and the messages of a step that has not passed. */
    List<String> summary() {
        var text = new StringBuilder(String.format(
                Locale.ROOT,
                "%s %s: %s in %.1f s (rows: %d, skipped: %d, failures: %d)\n",
                device,
                step.key(),
                outcome(),
                seconds,
                rows(),
                skipped(),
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
        if (!endedWell()) {
            messages.lines().limit(SUMMARY_ROWS).forEach(line -> text.append(line.indent(2)));
        }
        return text.toString()
                .lines()
                .map(line -> line.substring(0, Math.min(line.length(), SUMMARY_WIDTH)))
                .toList();
    }
}
