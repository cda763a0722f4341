package dev.halfulp.internal.text.tokenizer;

import java.text.Normalizer.Form;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One of Unicode's four normal forms, as of Unicode 9, in time that is linear in the text. */
record NormalForm(Form form) implements Normalizer {
    /** The JDK puts marks in order by insertion, which takes quadratic time, so longer runs are sorted beforehand. */
    private static final int MAX_UNSORTED_MARKS = 64;

    @Override
    public String apply(String text) {
        if (Characters.isPrintableAscii(text)) {
            return text;
        }
        var result = new StringBuilder(text.length());
        int start = 0;
        int run = 0;
        boolean sort = false;
        for (int at = 0, c; at < text.length(); at += Character.charCount(c)) {
            c = text.codePointAt(at);
            // The halfwidth voicing signs of katakana are letters that decompose into marks.
            run = Characters.isMark(c) || c == 0xFF9E || c == 0xFF9F ? run + 1 : 0;
            sort |= run > MAX_UNSORTED_MARKS;
            if (Characters.isUnknownToNormalization(c)) {
                result.append(normalize(text.substring(start, at), sort)).appendCodePoint(c);
                start = at + Character.charCount(c);
            }
        }
        return result.append(normalize(text.substring(start), sort)).toString();
    }

    private String normalize(String text, boolean sort) {
        return java.text.Normalizer.normalize(sort ? decomposeInOrder(text) : text, form);
    }

    private String decomposeInOrder(String text) {
        Form decomposed = form == Form.NFC || form == Form.NFD ? Form.NFD : Form.NFKD;
        List<Integer> parts = text.codePoints()
                .flatMap(c -> java.text.Normalizer.normalize(Character.toString(c), decomposed)
                        .codePoints())
                .boxed()
                .toList();
        var result = new StringBuilder(text.length());
        for (int start = 0, end = 1; start < parts.size(); start = end++) {
            while (end < parts.size() && CombiningClasses.of(parts.get(end)) > 0) {
                end++;
            }
            parts.subList(start, end).stream()
                    .sorted(Comparator.comparingInt(CombiningClasses::of))
                    .forEachOrdered(result::appendCodePoint);
        }
        return result.toString();
    }

    /** The order of the canonical combining classes, which the JDK shows only by how it reorders marks. */
    private static final class CombiningClasses {
        private static final int OF_LOWEST_CLASS = 0x334;
        private static final int OF_HIGHEST_CLASS = 0x345;
        private static final Map<Integer, Integer> RANKS = new HashMap<>();

        static {
            List<Integer> marks = IntStream.rangeClosed(0, 0x1FFFF)
                    .filter(c ->
                            Characters.isMark(c) && java.text.Normalizer.isNormalized(Character.toString(c), Form.NFD))
                    .filter(c -> swaps(c, OF_LOWEST_CLASS) || swaps(OF_HIGHEST_CLASS, c))
                    .boxed()
                    .sorted((a, b) -> Boolean.compare(swaps(a, b), swaps(b, a)))
                    .toList();
            for (int k = 0, rank = 1; k < marks.size(); k++) {
                rank += k > 0 && swaps(marks.get(k), marks.get(k - 1)) ? 1 : 0;
                RANKS.put(marks.get(k), rank);
            }
        }

        private static boolean swaps(int first, int second) {
            return !java.text.Normalizer.isNormalized(Character.toString(first) + Character.toString(second), Form.NFD);
        }

        /** Zero for a starter. */
        static int of(int c) {
            return RANKS.getOrDefault(c, 0);
        }
    }
}
