package dev.halfulp.internal.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * A table of findings.
 *
 * @param key its name in JSON
 * @param method how the figures were got, in a sentence or two
 * @param rows strings, numbers and a {@link Measurement} for each time, with {@link #ABSENT} where there is no figure
 */
public record Section(
        String key, String title, String method, List<String> columns, List<List<Object>> rows, List<Plot> plots) {
    public static final Object ABSENT = "-";

    /** A section with no rows yet. */
    public static Section of(String key, String title, String method, String... columns) {
        return new Section(key, title, method, List.of(columns), new ArrayList<>(), new ArrayList<>());
    }

    public void add(Object... cells) {
        if (cells.length != columns.size()) {
            throw new IllegalArgumentException(cells.length + " cells for the columns " + columns);
        }
        rows.add(List.of(cells));
    }

    /** Adds a row that has only its first cells, and a note in its last. */
    public void addNote(Object note, Object... first) {
        Object[] cells = Arrays.copyOf(first, columns.size());
        Arrays.fill(cells, first.length, cells.length, ABSENT);
        cells[cells.length - 1] = note;
        add(cells);
    }

    /** Whether a column holds numbers, and so is set flush right. */
    boolean isNumeric(int column) {
        return rows.stream()
                .anyMatch(row -> row.get(column) instanceof Number || row.get(column) instanceof Measurement);
    }

    /** A cell for people: four digits of a fraction, and a spread in percent, padded to keep a column in line. */
    static String show(Object cell) {
        if (cell instanceof Measurement(double value, double spread)) {
            return String.format(
                    Locale.ROOT,
                    "%s %5s",
                    show(value),
                    Double.isNaN(spread) ? "once" : "+-" + Math.round(100 * spread) + "%");
        }
        if (cell instanceof Double value && Double.isFinite(value) && value != 0) {
            BigDecimal rounded = new BigDecimal(value).round(new MathContext(4));
            return Math.abs(value) < 1e-4 || Math.abs(value) > 1e12 ? rounded.toString() : rounded.toPlainString();
        }
        return cell.toString();
    }
}
