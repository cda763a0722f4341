package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** The lines of a text that are not blank, as words. There is no quoting. */
final class Lines {
    private static final Pattern GAP = Pattern.compile("[ \\t]+");

    final String file;

    private final BufferedReader reader;
    private final RangeWatch range;
    private long line;
    private String text = "";

    Lines(Input input, ReadOptions options) {
        file = input.name();
        ForeignFormats.refuse(input, options.charset());
        reader = new BufferedReader(Text.of(input, options.charset()));
        range = new RangeWatch(file, options.notes());
    }

    /** The last line that was read, with no space at its ends. */
    String text() {
        return text;
    }

    /** The number of the last line that was read. */
    long line() {
        return line;
    }

    /** The next line's words, or none at the end. */
    List<String> next() {
        try {
            for (String next = reader.readLine(); next != null; next = reader.readLine()) {
                line++;
                text = next.trim();
                if (!text.isEmpty()) {
                    return List.of(GAP.split(text));
                }
            }
            return List.of();
        } catch (IOException e) {
            throw new FormatException(file, e);
        }
    }

    double number(String word, DType dtype) {
        if (!Numbers.isNumber(word)) {
            throw fault(FormatException.quote(word) + " is not a number" + Text.adviceFor(word));
        }
        return range.parse(word, dtype, line);
    }

    FormatException fault(String cause) {
        return new FormatException(file, line, cause);
    }
}
