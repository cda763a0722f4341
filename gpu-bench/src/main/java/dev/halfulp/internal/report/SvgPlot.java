package dev.halfulp.internal.report;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;

/** Draws a plot. */
final class SvgPlot {
    private static final int LEFT = 70;
    private static final int RIGHT = 720;
    private static final int TOP = 40;
    private static final int BOTTOM = 300;

    /** Told apart with any kind of colour vision. The lines differ in their dashes too. */
    private static final List<String> COLOURS =
            List.of("#0072b2", "#009e73", "#d55e00", "#555555", "#cc79a7", "#e69f00");

    private final Plot plot;
    private final StringBuilder svg = new StringBuilder();
    private final IntSummaryStatistics exponents;
    private final double step;
    private final double low;
    private final double high;

    SvgPlot(Plot plot) {
        this.plot = plot;
        exponents = plot.lines().values().stream()
                .flatMap(line -> line.keySet().stream())
                .mapToInt(each -> each)
                .summaryStatistics();
        DoubleSummaryStatistics values = plot.lines().values().stream()
                .flatMap(line -> line.values().stream())
                .mapToDouble(this::scaled)
                .summaryStatistics();
        step = plot.logarithmic() ? 1 : Math.scalb(1.0, Math.getExponent(Math.max(values.getMax(), 1)) - 2);
        low = plot.logarithmic() ? Math.floor(values.getMin()) : 0;
        high = (Math.floor(values.getMax() / step) + 1) * step;
    }

    String draw() {
        print("<svg viewBox='0 0 960 350' role='img' aria-label=\"%s\">", HtmlReport.escape(plot.title()));
        text(LEFT, 20, "font-weight='bold'", plot.title());
        axes();
        int index = 0;
        for (Map.Entry<String, SortedMap<Integer, Double>> line : plot.lines().entrySet()) {
            String style = "fill='none' stroke-width='2' stroke='" + COLOURS.get(index % COLOURS.size())
                    + "' stroke-dasharray='" + List.of("none", "6 2", "2 2").get(index % 3) + "'";
            print("<polyline %s points='", style);
            line.getValue().forEach((exponent, value) -> print("%.1f,%.1f ", x(exponent), y(scaled(value))));
            int legend = TOP + 10 + 22 * index++;
            print("'/><path %s d='M%d %dh28'/>", style, RIGHT + 24, legend - 4);
            text(RIGHT + 60, legend, "", line.getKey());
        }
        return svg.append("</svg>\n").toString();
    }

    private void axes() {
        for (int tick = 0; low + tick * step <= high; tick++) {
            double level = low + tick * step;
            print("<path stroke='#ddd' d='M%d %.1fH%d'/>", LEFT, y(level), RIGHT);
            String label = plot.logarithmic()
                    ? BigDecimal.ONE.scaleByPowerOfTen((int) level).toPlainString()
                    : Section.show(level);
            text(LEFT - 8, y(level) + 4, "text-anchor='end'", label);
        }
        int spacing = Integer.highestOneBit(Math.max((exponents.getMax() - exponents.getMin()) / 6, 1));
        for (int exponent = Math.ceilDiv(exponents.getMin(), spacing) * spacing;
                exponent <= exponents.getMax();
                exponent += spacing) {
            print(
                    "<text x='%.1f' y='%d' text-anchor='middle'>2<tspan dy='-6' font-size='10'>%d</tspan></text>",
                    x(exponent), BOTTOM + 22, exponent);
        }
        text((LEFT + RIGHT) / 2.0, BOTTOM + 44, "text-anchor='middle'", plot.xLabel());
        text(-(TOP + BOTTOM) / 2.0, 14, "text-anchor='middle' transform='rotate(-90)'", plot.yLabel());
    }

    private double scaled(double value) {
        return plot.logarithmic() ? Math.log10(value) : value;
    }

    private double x(int exponent) {
        return LEFT
                + (double) (RIGHT - LEFT)
                        * (exponent - exponents.getMin())
                        / Math.max(exponents.getMax() - exponents.getMin(), 1);
    }

    private double y(double level) {
        return BOTTOM - (BOTTOM - TOP) * (level - low) / (high - low);
    }

    private void text(double x, double y, String attributes, String text) {
        print("<text x='%.1f' y='%.1f' %s>%s</text>", x, y, attributes, HtmlReport.escape(text));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void print(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values));
    }
}
