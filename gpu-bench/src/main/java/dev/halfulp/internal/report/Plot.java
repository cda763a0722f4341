package dev.halfulp.internal.report;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Lines over a shared axis of powers of two.
 *
 * @param logarithmic whether the values are drawn on a logarithmic scale
 * @param lines for each name, the value at each exponent
 */
public record Plot(
        String title,
        String xLabel,
        String yLabel,
        boolean logarithmic,
        Map<String, SortedMap<Integer, Double>> lines) {
    public static Plot of(String title, String xLabel, String yLabel, boolean logarithmic) {
        return new Plot(title, xLabel, yLabel, logarithmic, new LinkedHashMap<>());
    }

    /** Adds a point, unless the scale has no place for it. */
    public void add(String line, int exponent, double value) {
        if (Double.isFinite(value) && (value > 0 || !logarithmic)) {
            lines.computeIfAbsent(line, _ -> new TreeMap<>()).put(exponent, value);
        }
    }
}
