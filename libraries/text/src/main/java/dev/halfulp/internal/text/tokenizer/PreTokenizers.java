package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;
import dev.halfulp.internal.text.tokenizer.Split.Behavior;
import java.util.regex.Pattern;

/** Reads a tokeniser's pre-tokeniser. */
final class PreTokenizers {
    private static final PreTokenizer WHOLE = (piece, first, words) -> words.accept(piece, first);
    private static final Split AT_WHITESPACE = new Split(Finder.ofEach(Characters::isWhitespace), Behavior.REMOVED);
    private static final Finder PUNCTUATION = Finder.ofEach(Characters::isPunctuation);

    /** The words of GPT-2, which a file asks for without spelling them out. */
    private static final String GPT2_WORDS =
            "'(?:[stmd]|re|ve|ll)| ?(?:\\p{L}+|\\p{N}+|[^\\s\\p{L}\\p{N}]+)|\\s+(?!\\S)|\\s+";

    private PreTokenizers() {}

    static PreTokenizer read(Json json) {
        if (json.isAbsent()) {
            return WHOLE;
        }
        Json type = json.get("type");
        return switch (type.string()) {
            case "Sequence" ->
                json.get("pretokenizers").elements().stream()
                        .map(PreTokenizers::read)
                        .reduce(PreTokenizer::then)
                        .orElse(WHOLE);
            case "BertPreTokenizer" -> AT_WHITESPACE.then(new Split(PUNCTUATION, Behavior.ISOLATED));
            case "WhitespaceSplit" -> AT_WHITESPACE;
            case "Whitespace" -> new Split(matchesOf("\\w+|[^\\w\\s]+").inverted(), Behavior.REMOVED);
            case "Punctuation" -> new Split(PUNCTUATION, Behavior.read(json.get("behavior")));
            case "Digits" ->
                new Split(
                        Finder.ofEach(Characters::isNumeric),
                        json.get("individual_digits").flag(false) ? Behavior.ISOLATED : Behavior.CONTIGUOUS);
            case "CharDelimiterSplit" -> new Split(Finder.of(character(json.get("delimiter"))), Behavior.REMOVED);
            case "Split" -> {
                Finder finder = Finder.read(json.get("pattern"));
                yield new Split(
                        json.get("invert").flag(false) ? finder.inverted() : finder,
                        Behavior.read(json.get("behavior")));
            }
            case "Metaspace" -> metaspace(json);
            case "ByteLevel" -> byteLevel(json);
            default -> throw type.unsupported();
        };
    }

    private static Finder matchesOf(String regex) {
        return Finder.of(Pattern.compile(regex, Oniguruma.FLAGS));
    }

    private static String character(Json json) {
        if (json.string().codePoints().count() != 1) {
            throw json.fault("must be one character");
        }
        return json.string();
    }

    private static PreTokenizer metaspace(Json json) {
        String mark = character(json.get("replacement"));
        Json scheme = json.get("prepend_scheme");
        String when = scheme.string(json.get("add_prefix_space").flag(true) ? "always" : "never");
        boolean always = when.equals("always");
        boolean atFirst = when.equals("first");
        if (!always && !atFirst && !when.equals("never")) {
            throw scheme.unsupported();
        }
        PreTokenizer cut = json.get("split").flag(true) ? new Split(Finder.of(mark), Behavior.MERGED_WITH_NEXT) : WHOLE;
        return (piece, first, words) -> {
            String marked = piece.replace(" ", mark);
            boolean prepend = (always || (atFirst && first)) && !marked.startsWith(mark);
            cut.split(prepend ? mark + marked : marked, first, words);
        };
    }

    private static PreTokenizer byteLevel(Json json) {
        boolean prefixSpace = json.get("add_prefix_space").flag(true);
        PreTokenizer cut =
                json.get("use_regex").flag(true) ? new Split(matchesOf(GPT2_WORDS), Behavior.ISOLATED) : WHOLE;
        return (piece, first, words) -> cut.split(
                prefixSpace && !piece.startsWith(" ") ? " " + piece : piece,
                first,
                (word, leads) -> words.accept(ByteAlphabet.spell(word), leads));
    }
}
