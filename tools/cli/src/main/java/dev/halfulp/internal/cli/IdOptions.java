package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where ids come from, and how they and labels are printed. */
final class IdOptions {
    /** The signs that start a formula, in ASCII and at full width, and the characters that may hide one. */
    private static final String SIGNS = "=+-@\uff1d\uff0b\uff0d\uff20\t\r\n";

    private static final Pattern NUMBER = Pattern.compile("[+-](\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+");

    @Parameter(
            names = "--id-column",
            placeholder = "C",
            description =
                    "The column of ids, which are carried as text. For knn, that of the base; for predict, one or several.")
    String column;

    @Parameter(
            names = "--raw-ids",
            description = "Puts no ' before ids and labels that a spreadsheet would run as formulas.")
    boolean raw;

    private boolean noted;

    Optional<String> column() {
        return Optional.ofNullable(column);
    }

    /** No spreadsheet runs the text of a Parquet file, so that is left as it is. */
    void suit(Format output) {
        raw |= output == Format.PARQUET;
    }

    /** An id or a label as a cell of CSV that a spreadsheet shows and does not run. */
    String cell(String text, Console console) {
        if (raw
                || text == null
                || text.length() < 2
                || SIGNS.indexOf(text.charAt(0)) < 0
                || NUMBER.matcher(text).matches()) {
            return text;
        } else if (!noted) {
            noted = true;
            console.remark("put a ' before " + FormatException.quote(text)
                    + " and any like it, which a spreadsheet would run as a formula; --raw-ids turns that off");
        }
        return "'" + text;
    }
}
