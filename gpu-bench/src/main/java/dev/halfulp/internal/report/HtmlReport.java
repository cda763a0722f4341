package dev.halfulp.internal.report;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A report as one page that needs no script and no other file. */
public final class HtmlReport {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
            <title>halfulp report</title>
            <style>
            body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 72em; margin: 2em auto; padding: 0 1em }
            div { overflow-x: auto }
            table { border-collapse: collapse; font-variant-numeric: tabular-nums }
            th, td { padding: .15em .7em; border-bottom: 1px solid #ddd; text-align: left }
            td:not(:last-child) { white-space: nowrap }
            .number { text-align: right }
            svg { width: 100%; margin: .5em 0; font-size: 13px }
            </style>
            """;

    private HtmlReport() {}

    public static String of(Report report) {
        var page = new StringBuilder(HEAD);
        page.append(element("h1", "halfulp on " + report.device()))
                .append(element("p", report.description()))
                .append(element("p", report.preface()));
        for (Section section : report.sections()) {
            page.append(element("h2", section.title())).append(element("p", section.method()));
            section.plots().stream()
                    .filter(plot -> !plot.lines().isEmpty())
                    .forEach(plot -> page.append(new SvgPlot(plot).draw()));
            page.append("<div><table>\n").append(row(section, "th", section.columns()));
            section.rows().forEach(cells -> page.append(row(section, "td", cells)));
            page.append("</table></div>\n");
        }
        return page.append("</html>\n").toString();
    }

    private static String row(Section section, String tag, List<?> cells) {
        return IntStream.range(0, cells.size())
                .mapToObj(column -> "<" + tag + (section.isNumeric(column) ? " class=\"number\">" : ">")
                        + escape(Section.show(cells.get(column))) + "</" + tag + ">")
                .collect(Collectors.joining("", "<tr>", "</tr>\n"));
    }

    private static String element(String tag, String text) {
        return "<" + tag + ">" + escape(text) + "</" + tag + ">\n";
    }

    static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
