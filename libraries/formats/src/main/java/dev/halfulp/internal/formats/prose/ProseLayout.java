package dev.halfulp.internal.formats.prose;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.ReadOptions;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * How a table of texts is laid out. Sentences are full of commas and semicolons, so the delimiter is told from the header:
 * the first line that has the chosen columns' names.
 *
 * @param names those of the header, or none
 * @param headerLine the line on which the header starts, or 0
 */
record ProseLayout(String delimiter, List<String> names, int width, long headerLine) {
    private static final int SAMPLE_LINES = 30;
    private static final List<String> DELIMITERS = List.of("\t", ",", ";", "|");

    /** A text on each line. */
    static final ProseLayout LINES = new ProseLayout(Line.NO_DELIMITER, List.of(), 1, 0);

    private record Sample(String delimiter, List<Line> lines) {
        ProseLayout under(Line header) {
            // A space after each delimiter of the header belongs to the delimiter.
            boolean spaced = header.cells().stream().skip(1).allMatch(cell -> cell != null && cell.startsWith(" "));
            // One column has no delimiter, so its texts need no quotes for their commas.
            return new ProseLayout(
                    header.cells().size() == 1 ? Line.NO_DELIMITER : spaced ? delimiter + " " : delimiter,
                    header.names(),
                    header.cells().size(),
                    header.number());
        }

        boolean isRectangular() {
            return lines.stream().map(line -> line.cells().size()).distinct().count() == 1
                    && lines.getFirst().cells().size() > 1;
        }
    }

    static ProseLayout detect(String file, String start, ReadOptions options, List<String> chosen, boolean quotes) {
        List<String> delimiters = options.delimiter()
                .or(() -> options.format().filter(Format.TSV::equals).map(_ -> '\t'))
                .map(delimiter -> List.of(delimiter.toString()))
                .orElse(DELIMITERS);
        List<Sample> samples = delimiters.stream()
                .map(delimiter -> sample(start, delimiter, quotes))
                .toList();
        boolean positions = chosen.stream().allMatch(choice -> choice.matches("\\d+"));
        if (!positions && options.header().orElse(true)) {
            List<String> wanted =
                    chosen.stream().filter(choice -> !choice.matches("\\d+")).toList();
            Optional<ProseLayout> named = samples.stream()
                    .flatMap(sample -> sample.lines.stream()
                            .filter(line -> wanted.stream()
                                    .allMatch(name -> line.names().stream().anyMatch(name.strip()::equalsIgnoreCase)))
                            .map(sample::under))
                    .min(Comparator.comparingLong(ProseLayout::headerLine).thenComparingInt(layout -> -layout.width));
            if (named.isPresent()) {
                return named.get();
            }
        }
        Sample sample = samples.stream()
                .filter(Sample::isRectangular)
                .findFirst()
                .orElseGet(() -> positions
                                && options.delimiter().isEmpty()
                                && chosen.stream().allMatch("0"::equals)
                        ? sample(start, Line.NO_DELIMITER, quotes)
                        : widest(samples));
        if (sample.lines.isEmpty()) {
            throw new FormatException(file, start.isBlank() ? "it is empty" : "its first line has a stray quote");
        }
        Line first = sample.lines.getFirst();
        boolean hasHeader = options.header().orElseGet(() -> !positions || hasHeader(file, sample.lines));
        return hasHeader
                ? sample.under(first)
                : new ProseLayout(sample.delimiter, List.of(), first.cells().size(), 0);
    }

    private static Sample widest(List<Sample> samples) {
        return samples.stream()
                .max(Comparator.comparingInt(sample -> sample.lines.isEmpty()
                        ? 0
                        : sample.lines.getFirst().cells().size()))
                .orElseThrow();
    }

    /** A number in the first row speaks against a header, and a column of numbers below a word speaks for one. */
    private static boolean hasHeader(String file, List<Line> lines) {
        List<Boolean> numbers = lines.stream()
                .map(line -> line.names().stream().anyMatch(Numbers::isNumber))
                .toList();
        if (!numbers.getFirst() && (numbers.size() < 2 || numbers.lastIndexOf(false) > 0)) {
            throw new FormatException(
                    file, "its first line may be a header or a row; pass --header yes or --header no");
        }
        return !numbers.getFirst();
    }

    /** The first lines that are not blank, as far as they can be read under a delimiter. */
    private static Sample sample(String start, String delimiter, boolean quotes) {
        var lines = new ArrayList<Line>();
        Iterator<Line> reader = Line.read(new StringReader(start), delimiter, quotes);
        try {
            while (lines.size() < SAMPLE_LINES && reader.hasNext()) {
                Optional.of(reader.next()).filter(line -> line.width() > 0).ifPresent(lines::add);
            }
        } catch (CsvParseException _) {
            return new Sample(delimiter, lines);
        }
        return new Sample(delimiter, lines);
    }

    static FormatException noColumnChosen(String file, List<String> names) {
        return new FormatException(
                file,
                "--text-column must name the column of texts; its header is "
                        + FormatException.quote(String.join(",", names)));
    }
}
