package dev.halfulp.internal.onnx.table;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds columns by name. */
public final class ColumnNames {
    /** The place of a name that no column has, or that several have. */
    public static final int ABSENT = -1;

    private static final int SHOWN_NAMES = 8;
    private static final int SHOWN_CHARACTERS = 40;

    private ColumnNames() {}

    /** Where each of some names is in a header. Letter case only settles ties. */
    public static int[] find(List<String> wanted, List<String> header) {
        Map<String, Integer> exact = placesOf(header, UnaryOperator.identity());
        Map<String, Integer> folded = placesOf(header, ColumnNames::fold);
        return wanted.stream()
                .mapToInt(name -> exact.getOrDefault(name, folded.getOrDefault(fold(name), ABSENT)))
                .toArray();
    }

    /** Where each of some names is in a header, if each has a column of its own. */
    public static Optional<int[]> findAll(List<String> wanted, List<String> header) {
        return Optional.of(find(wanted, header)).filter(ColumnNames::isComplete);
    }

    /** Where a model's names are in a header. Exporters put an underscore for each character that an identifier cannot have. */
    public static int[] findInputs(List<String> inputs, List<String> header) {
        int[] places = find(inputs, header);
        if (!isComplete(places)) {
            int[] respelled = find(asIdentifiers(inputs), asIdentifiers(header));
            Arrays.setAll(places, k -> places[k] == ABSENT ? respelled[k] : places[k]);
        }
        return places;
    }

    public static boolean isComplete(int[] places) {
        return places.length > 0
                && IntStream.of(places)
                                .filter(place -> place != ABSENT)
                                .distinct()
                                .count()
                        == places.length;
    }

    /** The first of some names that a header has at another position, so that pairing the two by position would be wrong. */
    public static Optional<String> misplaced(List<String> wanted, List<String> header) {
        int[] places = find(wanted, header);
        return IntStream.range(0, places.length)
                .filter(k -> places[k] != ABSENT && places[k] != k)
                .mapToObj(wanted::get)
                .findFirst();
    }

    private static Map<String, Integer> placesOf(List<String> header, UnaryOperator<String> spelling) {
        var places = new HashMap<String, Integer>();
        for (int column = 0; column < header.size(); column++) {
            places.merge(spelling.apply(header.get(column)), column, (_, _) -> ABSENT);
        }
        return places;
    }

    private static String fold(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    private static List<String> asIdentifiers(List<String> names) {
        return names.stream()
                .map(name -> name.replaceAll("(?U)\\W", "_").replaceFirst("^(?=\\d)", "_"))
                .toList();
    }

    /** Quotes a name or a cell, cut short and with nothing that a terminal would act on. */
    public static String quote(String text) {
        String shown = text.length() > SHOWN_CHARACTERS ? text.substring(0, SHOWN_CHARACTERS) + "..." : text;
        return "'" + shown.replaceAll("\\p{C}", "?") + "'";
    }

    /** Some names for a message. An id or a target is most often the first column or the last, so both ends are shown. */
    public static String listed(List<String> names) {
        if (names.size() <= SHOWN_NAMES) {
            return names.stream().map(ColumnNames::quote).collect(Collectors.joining(", "));
        }
        return listed(names.subList(0, SHOWN_NAMES / 2)) + ", ..., "
                + listed(names.subList(names.size() - SHOWN_NAMES / 2, names.size()));
    }
}
