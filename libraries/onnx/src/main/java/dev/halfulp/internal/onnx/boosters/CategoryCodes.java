package dev.halfulp.internal.onnx.boosters;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The categories of a column that was categorical in training. Trees know each by its position. */
final class CategoryCodes {
    /** Whether they are strings. If not, they are numbers. */
    final boolean named;

    private final boolean refusesUnseen;
    private final Map<Object, Integer> codes = new HashMap<>();

    /**
     * The values are all strings or all doubles. An unseen value is an error if {@code refusesUnseen}, and otherwise
     * missing.
     */
    CategoryCodes(Document source, List<?> values, boolean refusesUnseen) {
        this.refusesUnseen = refusesUnseen;
        named = values.stream().allMatch(String.class::isInstance);
        if (!named && !values.stream().allMatch(Double.class::isInstance)) {
            throw new IllegalArgumentException("the categories of a column must be all strings or all numbers");
        }
        for (Object value : values) {
            if (codes.put(value instanceof Double number ? number + 0.0 : value, codes.size()) != null) {
                throw source.fault("has two categories that cannot be told apart");
            }
        }
    }

    /**
     * The categories, and the empty string. That keeps a table from taking a category such as "None" for a missing
     * value.
     */
    Set<String> names() {
        return Stream.concat(Stream.of(""), codes.keySet().stream())
                .map(Object::toString)
                .collect(Collectors.toUnmodifiableSet());
    }

    int size() {
        return codes.size();
    }

    /** An empty string is a missing value, unless it is a category. */
    double code(String column, String name) {
        Integer code = codes.get(name);
        return code != null ? code : name.isEmpty() ? Double.NaN : unseen(column, name);
    }

    double code(String column, double number) {
        Integer code = codes.get(number + 0.0);
        return code != null ? code : Double.isNaN(number) ? Double.NaN : unseen(column, number);
    }

    private double unseen(String column, Object value) {
        if (refusesUnseen) {
            throw new IllegalArgumentException("'" + value + "' is not one of the categories that '" + column
                    + "' had in training, and XGBoost refuses those too");
        }
        return Double.NaN;
    }
}
