package dev.halfulp.internal.formats.text;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.RowFile;
import java.util.List;
import java.util.Optional;

/**
 * GloVe's text, where a word and its numbers make a line, and word2vec's, which starts with the counts. The word is the id, and may
 * hold spaces.
 */
public final class WordRows extends RowFile implements Cursor {
    private final Lines lines;
    private final int width;
    private final long promised;
    private Fields ahead;
    private final String source;

    /** The word and the numbers of the row, or null before the first. */
    private Fields row;

    private long count;

    public WordRows(Input input, ReadOptions options) {
        super(input.name(), options);
        source = name + ", line ";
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
    public int columnCount() {
        return width + 1;
    }

    /** The word is column 0. */
    @Override
    public int[] findIds(Optional<String> choices) {
        return super.findIds(choices.or(() -> Optional.of("0")));
    }

    @Override
    protected Cursor openCursor(DType dtype) {
        return this;
    }

    @Override
    public boolean next() {
        ahead = row == null ? ahead : lines.next();
        if (!ahead.isEmpty()) {
            row = fields();
            count++;
        } else if (promised >= 0 && promised != count) {
            throw new FormatException(name, "its first line gives " + promised + " vectors, and " + count + " follow");
        }
        return !ahead.isEmpty();
    }

    @Override
    public double number(int column, DType dtype) {
        return lines.number(row, choice().positions()[column], dtype);
    }

    @Override
    public String text(int column) {
        return Text.requireLegible(row.get(choice().positions()[column]), place());
    }

    @Override
    public String id(int index) {
        return row.get(choice().ids()[index]);
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public long position() {
        return lines.line();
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
