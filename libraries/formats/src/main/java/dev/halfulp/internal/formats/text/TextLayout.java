package dev.halfulp.internal.formats.text;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.halfulp.internal.formats.Numbers;
import java.io.Reader;
import java.io.StringReader;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How text is cut into fields, and how its numbers are spelled.
 *
 * @param delimiter a space stands for any run of spaces and tabs
 */
record TextLayout(char delimiter, char decimal) {
    /** Spreadsheets write these for a cell that has failed. They look like comments, but stand for data. */
    private static final Pattern CELL_ERROR = Pattern.compile("#(N/A|[A-Z/0]++[!?]).*");

    /** An empty cell, or what R, spreadsheets, databases and pandas write for one. */
    private static final Pattern MISSING =
            Pattern.compile("(#?n/?a|<na>|null|none|\\?|\\\\n)?", Pattern.CASE_INSENSITIVE);

    /**
     * The stripped fields of a line, up to the last one that is not empty.
     *
     * @param comment whether the line starts with {@code #}. It may yet be a row whose id does
     * @param quotedLabel whether its first field is quoted, as text is, unless there are others and all of them are
     */
    record Row(long line, Fields fields, int emptyAtEnd, boolean comment, boolean quotedLabel) {
        int cells() {
            return fields.size() + emptyAtEnd;
        }
    }

    /** The rows of some text that are not blank. */
    Stream<Row> rows(Reader text) {
        return lines(text, true).filter(row -> !row.fields().isEmpty());
    }

    /**
     * The lines of some text that are not blank, or that have only empty cells.
     *
     * @param padded whether a quoted cell may have spaces around its quotes, which takes twice as long to read
     */
    Stream<Row> lines(Reader text, boolean padded) {
        return records(text, CommentStrategy.READ, padded).map(row -> row.comment() ? cutComment(row) : row);
    }

    private Stream<Row> records(Reader text, CommentStrategy comments, boolean padded) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .commentStrategy(comments)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(padded && delimiter != ' ' && delimiter != '\t')
                .build(new RowHandler(delimiter == ' '), text)
                .stream();
    }

    /** The line is cut by itself, so that a stray quote in a comment cannot swallow the next ones. */
    private Row cutComment(Row whole) {
        String text = whole.fields().getFirst();
        Row cut;
        try {
            cut = records(new StringReader(text), CommentStrategy.NONE, true)
                    .findFirst()
                    .orElseThrow();
        } catch (CsvParseException _) {
            cut = whole;
        }
        return new Row(
                whole.line(),
                cut.fields(),
                cut.emptyAtEnd(),
                !CELL_ERROR.matcher(text).matches(),
                false);
    }

    /** A field as {@link Numbers} reads it, or null if it is not a number. */
    String number(String field) {
        if (decimal == ',' && field.indexOf('.') >= 0) {
            return null;
        }
        String plain = field.replace(decimal, '.').replace('\u2212', '-');
        return Numbers.isNumber(plain) ? plain : null;
    }

    static boolean isMissing(String field) {
        return MISSING.matcher(field).matches();
    }

    boolean hasNumber(Row row) {
        return row.fields().stream().anyMatch(field -> number(field) != null);
    }
}
