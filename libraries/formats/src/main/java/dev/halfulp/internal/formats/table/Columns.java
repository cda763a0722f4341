package dev.halfulp.internal.formats.table;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Resolves the user's choice of columns. */
public final class Columns {
    public static final int MAX_WIDTH = 1 << 24;

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    /** The position of each chosen column. */
    public final int[] positions;

    /** That of the ids, or -1. */
    public final int id;

    /** With none chosen, all are but that of the ids. */
    public Columns(List<String> choices, Optional<String> idChoice, int width, String file) {
        this(choices, idChoice, List.of(), 0, width, file);
    }

    /**
     * The same under a header, where a name goes before a position that is spelled the same.
     *
     * @param labels how many columns on the left are row labels, which are read only if they are chosen
     */
    public Columns(
            List<String> choices, Optional<String> idChoice, List<String> names, int labels, int width, String file) {
        int[] ids = idChoice.stream()
                .flatMapToInt(choice -> positions(choice.strip(), names, width, file))
                .toArray();
        id = ids.length == 0 ? -1 : ids[0];
        positions = choices.isEmpty()
                ? IntStream.range(labels, width).filter(column -> column != id).toArray()
                : choices.stream()
                        .map(String::strip)
                        .flatMapToInt(choice -> positions(choice, names, width, file))
                        .toArray();
        if (ids.length > 1 || (positions.length == 0 && id >= 0)) {
            throw new FormatException(file, "the ids must be one column, beside others of numbers");
        }
    }

    public Columns(int[] positions) {
        this.positions = positions;
        id = -1;
    }

    /** Where each of some names is in a header, if each has a column of its own. Letter case only settles ties. */
    public static Optional<int[]> named(List<String> wanted, List<String> header) {
        Map<String, Integer> exact = placesOf(header, UnaryOperator.identity());
        Map<String, Integer> folded = placesOf(header, Columns::fold);
        int[] found = wanted.stream()
                .mapToInt(name -> exact.getOrDefault(name, folded.getOrDefault(fold(name), -1)))
                .toArray();
        boolean paired = !wanted.isEmpty()
                && IntStream.of(found).filter(place -> place >= 0).distinct().count() == found.length;
        return paired ? Optional.of(found) : Optional.empty();
    }

    public static void noteReordering(int[] positions, String file, Consumer<String> notes) {
        if (IntStream.range(1, positions.length).anyMatch(k -> positions[k] < positions[k - 1])) {
            notes.accept(file + ": paired its columns with the other file's by name");
        }
    }

    /** A name that stands twice has the place -1. */
    private static Map<String, Integer> placesOf(List<String> header, UnaryOperator<String> spelling) {
        var places = new HashMap<String, Integer>();
        for (int column = 0; column < header.size(); column++) {
            places.merge(spelling.apply(header.get(column)), column, (_, _) -> -1);
        }
        return places;
    }

    private static String fold(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    private static IntStream positions(String choice, List<String> names, int width, String file) {
        if (names.indexOf(choice) != names.lastIndexOf(choice)) {
            throw new FormatException(
                    file, "several columns are named " + FormatException.quote(choice) + "; give a position");
        } else if (names.contains(choice)) {
            return IntStream.of(names.indexOf(choice));
        }
        Matcher range = RANGE.matcher(choice);
        if (!range.matches()) {
            Optional<int[]> inAnotherCase = named(List.of(choice), names);
            if (inAnotherCase.isPresent()) {
                return IntStream.of(inAnotherCase.get());
            }
            String known = names.isEmpty()
                    ? "it has no header"
                    : "its header is " + FormatException.quote(String.join(",", names))
                            + Text.adviceFor(String.join(",", names));
            throw new FormatException(file, "no column is named " + FormatException.quote(choice) + "; " + known);
        }
        int first = Integer.parseInt(range.group(1));
        int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
        if (first > last || last >= width) {
            throw new FormatException(file, "there are no columns " + choice + "; it has columns 0-" + (width - 1));
        }
        return IntStream.rangeClosed(first, last);
    }
}
