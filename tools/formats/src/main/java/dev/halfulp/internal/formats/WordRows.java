package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import java.util.List;
import java.util.Optional;

/** GloVe's text, where a word and its numbers make a line, and word2vec's, which starts with the counts. The word is the id. */
final class WordRows implements RowFile {
    private final Lines lines;
    private final int width;
    private final long promised;
    private List<String> ahead;
    private Columns columns;
    private long count;

    WordRows(Input input) {
        lines = new Lines(input);
        ahead = lines.next();
        boolean counted = ahead.size() == 2 && String.join(" ", ahead).matches("\\d{1,18} \\d{1,7}");
        promised = counted ? Long.parseLong(ahead.getFirst()) : -1;
        width = counted ? Integer.parseInt(ahead.getLast()) : ahead.size() - 1;
        ahead = counted ? lines.next() : ahead;
        if (width < 1 || ahead.isEmpty()) {
            throw new FormatException(lines.file, "it holds no vectors");
        }
        requireWholeRow();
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
        columns = new Columns(chosen, idColumn.or(() -> Optional.of("0")), List.of(), width + 1, lines.file);
        return columns.positions.length;
    }

    @Override
    public Rows read(int most, DType dtype) {
        var rows = new RowsBuilder(lines.file, columns.positions.length, dtype);
        for (; rows.count() < most && !ahead.isEmpty(); ahead = lines.next(), count++) {
            requireWholeRow();
            rows.add(
                    lines.line(),
                    ahead.get(columns.id),
                    column -> lines.number(ahead.get(columns.positions[column]), dtype));
        }
        if (ahead.isEmpty() && promised >= 0 && promised != count) {
            throw new FormatException(
                    lines.file, "its first line gives " + promised + " vectors, and " + count + " follow");
        }
        return rows.build();
    }

    private void requireWholeRow() {
        if (ahead.size() != width + 1) {
            throw lines.fault("the row has " + (ahead.size() - 1) + " numbers after its word, not " + width);
        }
    }
}
