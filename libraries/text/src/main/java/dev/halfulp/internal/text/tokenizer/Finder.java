package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a text into the matches of a pattern and the stretches between them. */
interface Finder {
    /** Takes the spans of a text from left to right. Only a match can be empty. */
    interface Spans {
        void accept(int start, int end, boolean match);
    }

    void scan(String text, Spans spans);

    /** Reads a pattern of a tokeniser's file, which is a string or a regular expression. */
    static Finder read(Json pattern) {
        return pattern.get("String").isAbsent()
                ? of(Oniguruma.compile(pattern.get("Regex")))
                : of(pattern.get("String").string());
    }

    static Finder of(String literal) {
        if (literal.isEmpty()) {
            return of(Pattern.compile(""));
        }
        return (text, spans) -> {
            int done = 0;
            for (int start; (start = text.indexOf(literal, done)) >= 0; done = start + literal.length()) {
                gap(done, start, spans);
                spans.accept(start, start + literal.length(), true);
            }
            gap(done, text.length(), spans);
        };
    }

    static Finder of(Pattern pattern) {
        return (text, spans) -> {
            int done = 0;
            boolean matched = false;
            for (Matcher matcher = pattern.matcher(text); !text.isEmpty() && matcher.find(); ) {
                int start = matcher.start();
                // Java also finds an empty match straight after another match, and inside a surrogate pair.
                if ((matched && matcher.end() == done)
                        || (start < text.length() && Character.isLowSurrogate(text.charAt(start)))) {
                    continue;
                }
                gap(done, start, spans);
                done = matcher.end();
                matched = true;
                spans.accept(start, done, true);
            }
            gap(done, text.length(), spans);
        };
    }

    /** Each character of a class is a match of its own. */
    static Finder ofEach(IntPredicate characters) {
        return (text, spans) -> {
            int done = 0;
            for (int at = 0, c; at < text.length(); at += Character.charCount(c)) {
                c = text.codePointAt(at);
                if (characters.test(c)) {
                    gap(done, at, spans);
                    done = at + Character.charCount(c);
                    spans.accept(at, done, true);
                }
            }
            gap(done, text.length(), spans);
        };
    }

    default Finder inverted() {
        return (text, spans) -> scan(text, (start, end, match) -> spans.accept(start, end, !match));
    }

    private static void gap(int start, int end, Spans spans) {
        if (start < end) {
            spans.accept(start, end, false);
        }
    }
}
