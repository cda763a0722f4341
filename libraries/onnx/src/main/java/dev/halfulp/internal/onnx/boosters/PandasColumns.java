package dev.halfulp.internal.onnx.boosters;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds which of a LightGBM model's features were categorical columns of pandas. The file lists their categories in the order of the
 * columns, but does not name them. They are usually the categorical features. But a column of integers may have been declared one too,
 * and an ordered column is a numeric feature; the values that each feature had in training then have to tell.
 */
final class PandasColumns {
    private final List<CategoryCodes> lists;
    private final Set<String> declared;

    /** For each feature: the range of a number, the codes of a category, or "none" if it was constant. */
    private final List<String> infos;

    private PandasColumns(List<CategoryCodes> lists, String declared, List<String> infos) {
        this.lists = lists;
        this.declared = Arrays.stream(declared.split(",")).collect(Collectors.toSet());
        this.infos = infos;
    }

    /** Takes the lists of categories, the parameter that names the categorical features, and the header's entry for each feature. */
    static Map<Integer, CategoryCodes> find(Document categories, String declared, List<String> infos) {
        List<CategoryCodes> lists = categories.elements().stream()
                .map(list -> new CategoryCodes(
                        list, list.elements().stream().map(Document::value).toList(), false))
                .toList();
        if (lists.isEmpty()) {
            return Map.of();
        }
        var columns = new PandasColumns(lists, declared, infos);
        int[] categorical =
                IntStream.range(0, infos.size()).filter(columns::isCategorical).toArray();
        Map<Integer, CategoryCodes> found = columns.match(categorical);
        return found != null ? found : columns.matchAny();
    }

    private Map<Integer, CategoryCodes> matchAny() {
        Map<Integer, CategoryCodes> found =
                match(IntStream.range(0, infos.size()).toArray());
        if (found == null) {
            throw ambiguous();
        }
        return found;
    }

    private static IllegalArgumentException ambiguous() {
        return new IllegalArgumentException(
                "LightGBM's file does not tell which features its lists of pandas's categories"
                        + " belong to; train it with the columns of dtype category, unordered, as its only categorical features");
    }

    private boolean isCategorical(int feature) {
        String info = infos.get(feature);
        return info.equals("none") ? declared.contains(Integer.toString(feature)) : !info.startsWith("[");
    }

    /**
     * The one way to give the lists to some of the candidates, in order, or null if there is none. There is only one if taking the
     * earliest feature that fits each list gives the same as taking the latest.
     */
    private Map<Integer, CategoryCodes> match(int[] candidates) {
        Map<Integer, CategoryCodes> earliest = greedy(candidates, 1);
        if (earliest == null || earliest.equals(greedy(candidates, -1))) {
            return earliest;
        }
        throw ambiguous();
    }

    private Map<Integer, CategoryCodes> greedy(int[] candidates, int direction) {
        var found = new HashMap<Integer, CategoryCodes>();
        for (int k = 0; k < candidates.length && found.size() < lists.size(); k++) {
            int feature = candidates[direction > 0 ? k : candidates.length - 1 - k];
            CategoryCodes list = lists.get(direction > 0 ? found.size() : lists.size() - 1 - found.size());
            if (fits(feature, list)) {
                found.put(feature, list);
            }
        }
        return found.size() == lists.size() ? found : null;
    }

    /** Whether the feature's values in training can have been codes of the list. A missing category has the code -1. */
    private boolean fits(int feature, CategoryCodes list) {
        String info = infos.get(feature);
        int least = isCategorical(feature) ? -1 : 0;
        return info.equals("none")
                || Arrays.stream(new Document("feature_infos", info.replace(':', ' ')).numbers())
                        .allMatch(code -> code % 1 == 0 && code >= least && code < list.size());
    }
}
