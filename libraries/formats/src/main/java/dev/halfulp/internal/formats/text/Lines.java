package dev.halfulp.internal.formats.text;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.ForeignFormats;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import java.io.BufferedReader;
import java.io.IOException;

/** The lines of a text that are not blank, as words. There is no quoting. */
final class Lines {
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
    Fields next() {
        try {
            for (String next = reader.readLine(); next != null; next = reader.readLine()) {
                line++;
                text = next.trim();
                if (!text.isEmpty()) {
                    return Fields.wordsOf(text);
                }
            }
            return Fields.wordsOf("");
        } catch (IOException e) {
            throw new FormatException(file, e);
        }
    }

    double number(Fields words, int position, DType dtype) {
        double value = words.parseDigits(position, dtype);
        return Double.isNaN(value) || range.mayNotFit(value) ? number(words.get(position), dtype) : value;
    }

    double number(String word, DType dtype) {
        double value = range.parse(word, dtype, line);
        if (Double.isNaN(value) && !Numbers.isNumber(word)) {
            throw fault(FormatException.quote(word) + " is not a number" + Text.adviceFor(word));
        }
        return value;
    }

    FormatException fault(String cause) {
        return new FormatException(file, line, cause);
    }
}
