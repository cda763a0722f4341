package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;
import java.text.Normalizer.Form;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;

/** Reads a tokeniser's normaliser. */
final class Normalizers {
    private static final BitSet NMT_DROPPED = Characters.ranges("1-8 B E-1F 7F 8F 9F");
    private static final BitSet NMT_SPACES = Characters.ranges("9-A C-D 1680 200B-200F 2028-2029 2581 FEFF FFFD");

    private Normalizers() {}

    static Normalizer read(Json json) {
        if (json.isAbsent()) {
            return text -> text;
        }
        Json type = json.get("type");
        return switch (type.string()) {
            case "Sequence" ->
                new Sequence(json.get("normalizers").elements().stream()
                        .map(Normalizers::read)
                        .toList());
            case "BertNormalizer" -> bert(json);
            case "NFC", "NFD", "NFKC", "NFKD" -> new NormalForm(Form.valueOf(type.string()));
            case "Lowercase" -> Normalizers::lowerCase;
            case "StripAccents" -> text -> map(text, (c, to) -> appendUnless(Characters.isMark(c), c, to));
            case "Nmt" ->
                text -> map(text, (c, to) -> appendUnless(NMT_DROPPED.get(c), NMT_SPACES.get(c) ? ' ' : c, to));
            case "Strip" ->
                new Strip(
                        json.get("strip_left").flag(true),
                        json.get("strip_right").flag(true));
            case "Prepend" -> prepend(json.get("prepend").string());
            case "Replace" -> replace(json.get("pattern"), json.get("content").string());
            case "Precompiled" -> new CharacterMap(json.get("precompiled_charsmap"));
            case "ByteLevel" -> ByteAlphabet::spell;
            default -> throw type.unsupported();
        };
    }

    private record Sequence(List<Normalizer> steps) implements Normalizer {
        @Override
        public String apply(String text) {
            String result = text;
            for (Normalizer step : steps) {
                result = step.apply(result);
            }
            return result;
        }

        @Override
        public boolean keepsStart(String character) {
            String result = character;
            for (Normalizer step : steps) {
                if (!result.isEmpty() && !step.keepsStart(result)) {
                    return false;
                }
                result = step.apply(result);
            }
            return true;
        }
    }

    private record Strip(boolean left, boolean right) implements Normalizer {
        @Override
        public String apply(String text) {
            int start = 0;
            int end = text.length();
            while (left && start < end && Characters.isWhitespace(text.charAt(start))) {
                start++;
            }
            while (right && start < end && Characters.isWhitespace(text.charAt(end - 1))) {
                end--;
            }
            return text.substring(start, end);
        }

        @Override
        public boolean keepsStart(String character) {
            return !left || !Characters.isWhitespace(character.charAt(0));
        }
    }

    private static Normalizer bert(Json json) {
        boolean clean = json.get("clean_text").flag(true);
        boolean spaceIdeographs = json.get("handle_chinese_chars").flag(true);
        boolean lowerCase = json.get("lowercase").flag(true);
        boolean stripAccents = json.get("strip_accents").flag(lowerCase);
        var decomposed = new NormalForm(Form.NFD);
        return text -> {
            if (Characters.isPrintableAscii(text)) {
                return lowerCase ? text.toLowerCase(Locale.ROOT) : text;
            }
            String result = map(text, (c, to) -> {
                if (spaceIdeographs && Characters.isIdeograph(c)) {
                    to.append(' ').appendCodePoint(c).append(' ');
                } else if (clean && (c == '\t' || c == '\n' || c == '\r' || Character.isSpaceChar(c))) {
                    to.append(' ');
                } else {
                    appendUnless(clean && (c == 0xFFFD || Characters.isControl(c)), c, to);
                }
            });
            if (stripAccents) {
                result = map(decomposed.apply(result), (c, to) -> appendUnless(Characters.isNonspacingMark(c), c, to));
            }
            return lowerCase ? lowerCase(result) : result;
        };
    }

    private static Normalizer prepend(String prefix) {
        return text -> text.isEmpty() ? text : prefix + text;
    }

    private static Normalizer replace(Json pattern, String content) {
        Finder finder = Finder.read(pattern);
        return text -> {
            var result = new StringBuilder(text.length());
            finder.scan(text, (start, end, match) -> {
                if (match) {
                    result.append(content);
                } else {
                    result.append(text, start, end);
                }
            });
            return result.toString();
        };
    }

    static String lowerCase(String text) {
        return map(text, Characters::appendLowerCase);
    }

    interface Mapping {
        void append(int c, StringBuilder to);
    }

    static String map(String text, Mapping mapping) {
        var result = new StringBuilder(text.length());
        for (int at = 0, c; at < text.length(); at += Character.charCount(c)) {
            c = text.codePointAt(at);
            mapping.append(c, result);
        }
        return result.toString();
    }

    private static void appendUnless(boolean drop, int c, StringBuilder to) {
        if (!drop) {
            to.appendCodePoint(c);
        }
    }
}
