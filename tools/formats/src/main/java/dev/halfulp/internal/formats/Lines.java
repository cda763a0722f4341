package dev.halfulp.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.DType;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The lines of a text that are not blank, as words. There is no quoting. */
final class Lines {
    private static final Pattern GAP = Pattern.compile("[ \\t]+");

    final String file;

    private final BufferedReader reader;
    private long line;

    Lines(Input input) {
        file = input.name();
        reader = new BufferedReader(new InputStreamReader(input.stream(), charsetOf(input.peek(2))));
    }

    static Charset charsetOf(byte[] start) {
        return start.length >= 2
                        && Set.of("fffe", "feff").contains(HexFormat.of().formatHex(start, 0, 2))
                ? StandardCharsets.UTF_16
                : UTF_8;
    }

    /** The number of the last line that was read. */
    long line() {
        return line;
    }

    /** The next line's words, or none at the end. */
    List<String> next() {
        try {
            for (String text = reader.readLine(); text != null; text = reader.readLine()) {
                String words = (line++ == 0 && text.startsWith("\ufeff") ? text.substring(1) : text).trim();
                if (!words.isEmpty()) {
                    return List.of(GAP.split(words));
                }
            }
            return List.of();
        } catch (IOException e) {
            throw new FormatException(file, e);
        }
    }

    double number(String word, DType dtype) {
        if (!Numbers.isNumber(word)) {
            throw fault(FormatException.quote(word) + " is not a number");
        }
        return Numbers.parse(word, dtype);
    }

    FormatException fault(String cause) {
        return new FormatException(file, line, cause);
    }
}
