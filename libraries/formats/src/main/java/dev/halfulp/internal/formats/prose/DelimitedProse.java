package dev.halfulp.internal.formats.prose;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.table.Columns;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Texts in CSV, or one on each line. Nothing is stripped, and no line is a comment. */
final class DelimitedProse implements ProseFile {
    private final String file;
    private final ProseLayout layout;
    private final int[] positions;
    private final int[] ids;
    private final Iterator<Line> lines;
    private long lastLine;

    DelimitedProse(Input input, ReadOptions options, Optional<String> idColumn, boolean quotes) {
        file = input.name();
        String start = Text.sample(input, options.charset());
        boolean plain = options.columns().isEmpty();
        if (plain && (idColumn.isPresent() || isTable(options))) {
            throw ProseLayout.noColumnChosen(file, start.lines().limit(1).toList());
        }
        List<String> choices =
                Stream.concat(options.columns().stream(), idColumn.stream()).toList();
        layout = plain ? ProseLayout.LINES : ProseLayout.detect(file, start, options, choices, quotes);
        positions = plain ? new int[] {0} : Columns.resolve(options.columns(), layout.names(), layout.width(), file);
        ids = Columns.resolve(idColumn.stream().toList(), layout.names(), layout.width(), file);
        if (ids.length > (plain ? 0 : 1)) {
            throw new FormatException(file, "the ids must be one column, beside another of texts");
        } else if (!plain && positions.length != options.columns().size()) {
            throw new FormatException(file, "a column of texts must be one column, not a range");
        }
        lines = Line.read(Text.of(input, options.charset()), layout.delimiter(), quotes && !plain);
        for (Line line = null; lastLine < layout.headerLine() && (line = read()) != null; ) {
            if (lastLine < layout.headerLine() && line.width() > 0) {
                options.notes().accept(file + ": passed over line " + lastLine + ", which is above the header");
            }
        }
    }

    private boolean isTable(ReadOptions options) {
        return options.delimiter().isPresent()
                || options.header().isPresent()
                || options.format().map(format -> format != Format.TEXT).orElse(file.matches("(?is).*\\.[ct]sv"));
    }

    /** A row without cells is a missing text, unless only such rows follow it, or it is a blank line among several columns. */
    @Override
    public Optional<Row> next() {
        Line empty = null;
        for (Line line; (line = read()) != null; ) {
            boolean isSpacing = layout.width() > 1
                    && line.cells().size() <= 1
                    && line.names().stream().allMatch(String::isEmpty);
            if (!isSpacing && line.width() > 0) {
                return Optional.of(row(empty == null ? line : empty));
            } else if (!isSpacing && empty == null) {
                empty = line;
            }
        }
        return Optional.empty();
    }

    private Row row(Line line) {
        long number = line.number();
        Supplier<String> place = () -> file + ", line " + number;
        if (line.width() > layout.width()) {
            throw new FormatException(
                    place.get(),
                    "the row has " + line.width() + " fields, where the table has " + layout.width()
                            + "; a text that holds the delimiter needs quotes around it");
        }
        var texts = new ArrayList<String>();
        for (int position : positions) {
            String text = cell(line, position);
            // Programs write "" for a missing value that is alone on its line.
            if (text == null || (text.isEmpty() && layout.width() == 1)) {
                throw new FormatException(
                        place.get(),
                        "the text" + (layout.width() == 1 ? "" : " in column " + name(position)) + " is missing");
            }
            texts.add(Text.requireLegible(text, place));
        }
        String id = ids.length == 0
                ? null
                : Text.requireLegible(Objects.toString(cell(line, ids[0]), "").strip(), place);
        return new Row(id, texts, place);
    }

    private static String cell(Line line, int position) {
        return position < line.cells().size() ? line.cells().get(position) : null;
    }

    private String name(int position) {
        return layout.names().isEmpty()
                ? Integer.toString(position)
                : FormatException.quote(layout.names().get(position));
    }

    /** The next line, or null at the end. */
    private Line read() {
        try {
            if (!lines.hasNext()) {
                return null;
            }
            Line line = lines.next();
            lastLine = line.number();
            return line;
        } catch (UncheckedIOException e) {
            throw new FormatException(file, e.getCause());
        } catch (CsvParseException e) {
            String cause = Objects.requireNonNullElse(e.getCause(), e).getMessage();
            throw new FormatException(
                    file,
                    "the row after line " + lastLine + " cannot be read: "
                            + (cause.contains("buffer size")
                                    ? "a text has over 16 million characters, or a quote is never closed"
                                    : "a quote in it is not closed, or is not doubled")
                            + "; --no-quotes takes quotes as part of the texts");
        }
    }
}
