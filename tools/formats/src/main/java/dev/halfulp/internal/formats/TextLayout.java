package dev.halfulp.internal.formats;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How text is cut into fields, and how its numbers are spelled.
 *
 * @param delimiter a space stands for any run of spaces and tabs
 */
record TextLayout(char delimiter, char decimal) {
    private static final int MAX_ROW_CHARACTERS = 1 << 30;

    /** Spreadsheets write these for a cell that has failed. They look like comments, but stand for data. */
    private static final Pattern CELL_ERROR = Pattern.compile("(N/A|[A-Z/0]++[!?]).*");

    /** An empty cell, or what R, spreadsheets, databases and pandas write for one. */
    private static final Pattern MISSING =
            Pattern.compile("(#?n/?a|<na>|null|none|\\?|\\\\n)?", Pattern.CASE_INSENSITIVE);

    private static final Pattern GAP = Pattern.compile("\\h++");

    /**
     * The stripped fields of a line, up to the last one that is not empty.
     *
     * @param comment whether the line starts with {@code #}. It may yet be a row whose id does
     */
    record Row(long line, List<String> fields, int emptyAtEnd, boolean comment) {
        int cells() {
            return fields.size() + emptyAtEnd;
        }
    }

    /** The rows of some text that are not blank. */
    Stream<Row> rows(Reader text) {
        return lines(text).filter(row -> !row.fields().isEmpty());
    }

    /** The same, and those that have only empty cells. */
    Stream<Row> lines(Reader text) {
        return records(text, CommentStrategy.READ)
                .map(record -> record.isComment()
                        ? commentRow(record.getStartingLineNumber(), record.getField(0))
                        : toRow(record.getStartingLineNumber(), record.getFields(), false));
    }

    private Stream<CsvRecord> records(Reader text, CommentStrategy comments) {
        CsvRecordHandler handler = CsvRecordHandler.builder()
                .maxRecordSize(MAX_ROW_CHARACTERS)
                .maxFields(MAX_ROW_CHARACTERS)
                .build();
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .commentStrategy(comments)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(delimiter != ' ' && delimiter != '\t')
                .build(handler, text)
                .stream();
    }

    /** The line is cut by itself, so that a stray quote in a comment cannot swallow the next ones. */
    private Row commentRow(long line, String afterMark) {
        String text = "#" + afterMark;
        boolean comment = !CELL_ERROR.matcher(afterMark).matches();
        try {
            return toRow(
                    line,
                    records(new StringReader(text), CommentStrategy.NONE)
                            .findFirst()
                            .orElseThrow()
                            .getFields(),
                    comment);
        } catch (CsvParseException _) {
            return new Row(line, List.of(text), 0, comment);
        }
    }

    private Row toRow(long line, List<String> cells, boolean comment) {
        var fields = new ArrayList<String>(cells.size());
        for (String field : cells) {
            String stripped = field.replace('\u00a0', ' ').strip();
            if (delimiter != ' ') {
                fields.add(stripped);
            } else if (stripped.indexOf('\t') >= 0) {
                fields.addAll(List.of(GAP.split(stripped)));
            } else if (!stripped.isEmpty()) {
                fields.add(stripped);
            }
        }
        int all = fields.size();
        while (!fields.isEmpty() && fields.getLast().isEmpty()) {
            fields.removeLast();
        }
        return new Row(line, fields, all - fields.size(), comment);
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
