package dev.halfulp.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** A report as aligned tables. */
public final class TextReport {
    private TextReport() {}

    public static String of(Report report) {
        var text = new StringBuilder(report.device() + ": " + report.description() + "\n" + report.preface() + "\n");
        for (Section section : report.sections()) {
            text.append('\n')
                    .append(section.title())
                    .append('\n')
                    .append(section.method())
                    .append("\n\n")
                    .append(table(section));
        }
        return text.toString();
    }

    /** A section's rows under the names of its columns. */
    public static String table(Section section) {
        var text = new StringBuilder();
        var lines = new ArrayList<>(List.of(section.columns()));
        section.rows().forEach(row -> lines.add(row.stream().map(Section::show).toList()));
        int[] widths = IntStream.range(0, section.columns().size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> line : lines) {
            var cells = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - line.get(column).length());
                cells.add(section.isNumeric(column) ? padding + line.get(column) : line.get(column) + padding);
            }
            text.append(cells.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
