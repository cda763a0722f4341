package dev.halfulp.internal.formats.text;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.Rows;
import dev.halfulp.internal.formats.table.RowsBuilder;
import java.util.List;
import java.util.Optional;

/**
 * GloVe's text, where a word and its numbers make a line, and word2vec's, which starts with the counts. The word is the id, and may
 * hold spaces.
 */
public final class WordRows implements RowFile {
    private final Lines lines;
    private final int width;
    private final long promised;
    private Fields ahead;
    private Columns columns;
    private long count;

    public WordRows(Input input, ReadOptions options) {
        lines = new Lines(input, options);
        ahead = lines.next();
        boolean counted = ahead.size() == 2 && String.join(" ", ahead).matches("\\d{1,18} \\d{1,7}");
        promised = counted ? Long.parseLong(ahead.getFirst()) : -1;
        width = counted
                ? Integer.parseInt(ahead.getLast())
                : options.columns().isEmpty() && numbersAtEnd(ahead) > 0 ? numbersAtEnd(ahead) : ahead.size() - 1;
        ahead = counted ? lines.next() : ahead;
        if (width < 1 || ahead.isEmpty()) {
            throw new FormatException(lines.file, "it holds no vectors");
        }
        fields();
    }

    /** Whether the first lines of a text, stripped and not blank, are of this format rather than a table's. */
    public static boolean looksLike(List<String> lines) {
        List<List<String>> words =
                lines.stream().map(line -> List.of(line.split(" ", -1))).toList();
        if (lines.size() > 1
                && lines.getFirst().matches("\\d+ \\d+")
                && words.get(1).size() > 2) {
            String width = words.getFirst().getLast();
            if (width.equals(Integer.toString(words.get(1).size() - 1))
                    || (!Numbers.isNumber(words.get(1).getFirst())
                            && !lines.get(1).startsWith("\"")
                            && numbersAtEnd(words.get(1)) > 0
                            && numbersAtEnd(words.get(1)) < words.get(1).size() - 1)) {
                return true;
            }
        }
        long withWords = words.stream()
                .filter(line -> !Numbers.isNumber(line.getFirst().replace(',', '.')))
                .count();
        boolean singleWords = words.stream()
                .limit(2)
                .allMatch(line -> line.size() > 2 && Numbers.isNumber(line.get(1)) && Numbers.isNumber(line.get(2)));
        // Lines that differ in their words alone make no table.
        boolean phrases = words.stream().map(List::size).distinct().count() > 1
                && words.stream()
                                .map(WordRows::numbersAtEnd)
                                .limit(2)
                                .distinct()
                                .count()
                        == 1
                && numbersAtEnd(words.getFirst()) > 1
                && words.stream()
                        .limit(2)
                        .noneMatch(line -> line.contains("") || line.getFirst().matches("[\"#].*"));
        return withWords * 2 > words.size() && (singleWords || phrases);
    }

    /** The first word is never counted. */
    private static int numbersAtEnd(List<String> words) {
        int count = 0;
        while (count < words.size() - 1 && Numbers.isNumber(words.get(words.size() - 1 - count))) {
            count++;
        }
        return count;
    }

    @Override
    public int fileWidth() {
        return width + 1;
    }

    @Override
    public boolean hasOwnIds() {
        return true;
    }

    /** The word is column 0. */
    @Override
    public int choose(List<String> chosen, Optional<String> idColumn) {
        columns = new Columns(chosen, idColumn.or(() -> Optional.of("0")), width + 1, lines.file);
        return columns.positions.length;
    }

    @Override
    public Rows read(int most, DType dtype) {
        var rows = new RowsBuilder(lines.file, columns.positions.length, dtype);
        for (; rows.count() < most && !ahead.isEmpty(); ahead = lines.next(), count++) {
            Fields fields = fields();
            rows.add(
                    lines.line(),
                    fields.get(columns.id),
                    column -> lines.number(fields, columns.positions[column], dtype));
        }
        if (ahead.isEmpty() && promised >= 0 && promised != count) {
            throw new FormatException(
                    lines.file, "its first line gives " + promised + " vectors, and " + count + " follow");
        }
        return rows.build();
    }

    /** The word and the numbers of the line that is ahead. */
    private Fields fields() {
        int words = ahead.size() - width;
        if (words == 1) {
            return ahead;
        } else if (words < 1 || !endsAPhrase(words - 1)) {
            int numbers = words < 1 ? ahead.size() - 1 : numbersAtEnd(ahead);
            throw lines.fault("the row has " + numbers + " numbers after its word, not " + width);
        }
        return ahead.joinFirst(words);
    }

    /** A number there is one too many, unless it is whole and the vector's are not, as in {@code apollo 11 0.5 0.25}. */
    private boolean endsAPhrase(int position) {
        String word = ahead.get(position);
        return !Numbers.isNumber(word)
                || (word.matches("\\d+")
                        && ahead.stream().skip(position + 1L).allMatch(number -> number.contains(".")));
    }
}
