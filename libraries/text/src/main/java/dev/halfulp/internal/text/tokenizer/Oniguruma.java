package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Translates the regular expressions of a tokeniser's file, which are Oniguruma's, into Java's. */
final class Oniguruma {
    static final int FLAGS = Pattern.UNICODE_CHARACTER_CLASS | Pattern.MULTILINE | Pattern.UNIX_LINES;

    /** The parts of an expression that the two dialects may read differently. */
    private static final Pattern PART = Pattern.compile(
            "\\\\[pP]\\{[^}]*}|\\\\x\\{[^}]*}|\\\\.|\\[:\\^?\\w+:]|\\(\\?[a-zA-Z-]+[:)]|\\{\\d*,?\\d+,?}[+?]?|[\\[\\]]",
            Pattern.DOTALL);

    /** Escapes of letters and digits that mean the same in both. */
    private static final String SHARED_ESCAPES = "sSdDtnrfaeuAzZ";

    private static final String WORD = "\\p{IsAlphabetic}\\p{M}\\p{Nd}\\p{Pc}";

    /** Outside brackets, Oniguruma also counts Latin-1's superscripts and fractions as word characters. */
    private static final String BARE_WORD = WORD + "²³¹¼½¾";

    /** Matches the empty text. Java looks behind by code points only if the rest of the expression holds a surrogate pair. */
    private static final String BY_CODE_POINTS = "(?:\ud800\udc00){0}";

    private final Json json;
    private int brackets;

    private Oniguruma(Json json) {
        this.json = json;
    }

    static Pattern compile(Json json) {
        var translator = new Oniguruma(json);
        String translated = PART.matcher(json.string())
                .replaceAll(part -> Matcher.quoteReplacement(translator.translate(part.group())));
        try {
            return Pattern.compile(translated.contains("(?<") ? translated + BY_CODE_POINTS : translated, FLAGS);
        } catch (PatternSyntaxException e) {
            throw json.fault("is not a regular expression that is supported: " + e.getDescription());
        }
    }

    private String translate(String part) {
        switch (part.charAt(0)) {
            case '\\' -> {
                return escape(part);
            }
            case '[' -> {
                require(part.length() == 1, part);
                brackets++;
            }
            case ']' -> brackets = Math.max(brackets - 1, 0);
            case '(' -> require(brackets > 0 || part.matches("\\(\\?-?i:"), part);
            // In Oniguruma {n,m}+ repeats the repetition, and {n}? makes it optional.
            default -> require(brackets > 0 || part.matches("\\{\\d+(}|,\\d*}\\??)"), part);
        }
        return part;
    }

    private String escape(String part) {
        char letter = part.charAt(1);
        String word = brackets > 0 ? WORD : BARE_WORD;
        return switch (letter) {
            case 'p', 'P' -> {
                require(part.length() > 2, part);
                boolean caret = part.charAt(3) == '^';
                yield ((letter == 'P') == caret ? "\\p{Is" : "\\P{Is") + part.substring(caret ? 4 : 3);
            }
            case 'w' -> "[" + word + "]";
            case 'W' -> "[^" + word + "]";
            case 'b' -> brackets > 0 ? "\\x08" : "(?:(?<=[%1$s])(?![%1$s])|(?<![%1$s])(?=[%1$s]))".formatted(word);
            case 'h' -> "[0-9a-fA-F]";
            case 'v' -> "\\x0B";
            case 'x' -> part;
            default -> {
                require(!Character.isLetterOrDigit(letter) || SHARED_ESCAPES.indexOf(letter) >= 0, part);
                yield part;
            }
        };
    }

    private void require(boolean supported, String part) {
        if (!supported) {
            throw json.fault("has " + part + ", which is not supported");
        }
    }
}
