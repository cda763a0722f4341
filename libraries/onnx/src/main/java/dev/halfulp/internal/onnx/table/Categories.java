package dev.halfulp.internal.onnx.table;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The strings that a model compares one column with. Exporters spell a missing value and a boolean as Python prints them. */
public final class Categories {
    /**
     * The spellings of a missing value, in the order of preference. An imputer, which comes before any encoder, looks
     * for the empty string.
     */
    private static final List<String> MISSING = List.of("", "nan", "None", "<NA>");

    /** The categories of a column that the model compares with no strings. */
    public static final Categories NONE = new Categories(Set.of());

    private final Set<String> known;
    private final Optional<String> missing;

    Categories(Set<String> known) {
        this.known = known;
        missing = MISSING.stream().filter(known::contains).findFirst();
    }

    boolean hasMissing() {
        return missing.isPresent();
    }

    /** The string for a null. */
    public String ofNull() {
        return missing.orElse("");
    }

    public String of(boolean truth) {
        String capitalised = truth ? "True" : "False";
        return known.contains(capitalised) ? capitalised : Boolean.toString(truth);
    }

    /**
     * The string for a cell of text. It is the cell as typed, unless the model does not know that but knows another
     * spelling of it.
     *
     * @param marksMissing tells an empty cell, and a mark such as {@code NA}
     */
    public String ofCell(String typed, Predicate<String> marksMissing) {
        if (known.contains(typed)) {
            return typed;
        }
        String stripped = typed.replace('\u00a0', ' ').strip();
        if (known.contains(stripped)) {
            return stripped;
        } else if (missing.isPresent() && (marksMissing.test(stripped) || stripped.equalsIgnoreCase("nan"))) {
            return missing.get();
        }
        boolean truth = stripped.equalsIgnoreCase("true");
        return (truth || stripped.equalsIgnoreCase("false")) && known.contains(of(truth)) ? of(truth) : typed;
    }
}
