package dev.halfulp.internal.formats.table;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.onnx.table.ColumnNames;
import dev.halfulp.internal.onnx.table.RowShape;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Resolves the user's choice of columns. */
public final class Columns {
    public static final int MAX_WIDTH = RowShape.MAX_WIDTH;

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private Columns() {}

    /** The positions that some names, positions and ranges stand for. A name goes before a position that is spelled the same. */
    public static int[] resolve(List<String> choices, List<String> names, int width, String file) {
        return choices.stream()
                .flatMapToInt(choice -> positions(choice.strip(), names, width, file))
                .toArray();
    }

    private static IntStream positions(String choice, List<String> names, int width, String file) {
        if (names.indexOf(choice) != names.lastIndexOf(choice)) {
            throw new FormatException(
                    file, "several columns are named " + FormatException.quote(choice) + "; give a position");
        } else if (names.contains(choice)) {
            return IntStream.of(names.indexOf(choice));
        }
        Matcher range = RANGE.matcher(choice);
        if (!range.matches()) {
            Optional<int[]> inAnotherCase = ColumnNames.findAll(List.of(choice), names);
            if (inAnotherCase.isPresent()) {
                return IntStream.of(inAnotherCase.get());
            }
            String known = names.isEmpty()
                    ? "it has no header"
                    : "its header is " + FormatException.quote(String.join(",", names))
                            + Text.adviceFor(String.join(",", names));
            throw new FormatException(file, "no column is named " + FormatException.quote(choice) + "; " + known);
        }
        int first = Integer.parseInt(range.group(1));
        int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
        if (first > last || last >= width) {
            throw new FormatException(file, "there are no columns " + choice + "; it has columns 0-" + (width - 1));
        }
        return IntStream.rangeClosed(first, last);
    }
}
