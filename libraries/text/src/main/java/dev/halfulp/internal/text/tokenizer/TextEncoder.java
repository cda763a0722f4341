package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;

/** All the stages of a tokenizer.json. Its padding, truncation and decoder are not used. */
public final class TextEncoder {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private final Normalizer normalizer;
    private final PreTokenizer preTokenizer;
    private final SubwordModel model;
    private final AddedTokens beforeNormalizing;
    private final AddedTokens afterNormalizing;
    private final Template single;
    private final Template pair;

    public TextEncoder(Json json) {
        this(json, false);
    }

    /** Takes a file, and whether to put each text in lower case before the file's own normaliser. */
    public TextEncoder(Json json, boolean lowerCase) {
        if (!json.get("version").string("1.0").equals("1.0")) {
            throw json.get("version").unsupported();
        }
        Normalizer own = Normalizers.read(json.get("normalizer"));
        normalizer = lowerCase ? text -> own.apply(Normalizers.lowerCase(text)) : own;
        preTokenizer = PreTokenizers.read(json.get("pre_tokenizer"));
        single = Template.read(json.get("post_processor"), false);
        pair = Template.read(json.get("post_processor"), true);
        model = SubwordModel.read(json.get("model"));
        var raw = new ArrayList<AddedTokens.Token>();
        var normalized = new ArrayList<AddedTokens.Token>();
        readAddedTokens(json.get("added_tokens").elements(), raw, normalized);
        beforeNormalizing = new AddedTokens(raw);
        afterNormalizing = new AddedTokens(normalized);
    }

    /** As in Hugging Face's library, tokens outside the vocabulary are numbered on from it, whatever ids the file gives. */
    private void readAddedTokens(List<Json> entries, List<AddedTokens.Token> raw, List<AddedTokens.Token> normalized) {
        var newIds = new HashMap<String, Integer>();
        for (Json entry : entries) {
            String content = entry.get("content").string();
            int id = model.id(content);
            if (id == SubwordModel.NONE && !content.isEmpty()) {
                id = newIds.computeIfAbsent(content, _ -> model.vocabularySize() + newIds.size());
            }
            boolean normalize = entry.get("normalized").flag(false);
            (normalize ? normalized : raw)
                    .add(new AddedTokens.Token(
                            normalize ? normalizer.apply(content) : content,
                            id,
                            entry.get("single_word").flag(false),
                            entry.get("lstrip").flag(false),
                            entry.get("rstrip").flag(false)));
        }
    }

    /** Whether the template ends a single text with a special token. */
    public boolean endsWithSpecialToken() {
        return single.parts().getLast().id() >= 0;
    }

    /** The tokens that the template adds to one text, or to a pair. */
    public int specialTokens(boolean ofPair) {
        return (ofPair ? pair : single).specialTokens();
    }

    /**
     * Encodes one text.
     *
     * @param limit the most tokens, the special ones included
     * @param keepEnd whether a longer text loses its start, and not its end
     */
    public Encoding encode(String text, int limit, boolean keepEnd) {
        int[] ids = ids(text, UNLIMITED, keepEnd);
        int room = limit - single.specialTokens();
        return single.fill(cut(ids, room, keepEnd), null, ids.length > room);
    }

    /** The longer of two texts is cut first. If both must be, each keeps half the room, and the longer any odd token. */
    public Encoding encode(String first, String second, int limit, boolean keepEnd) {
        int[] a = ids(first, limit, keepEnd);
        int[] b = ids(second, limit, keepEnd);
        int room = limit - pair.specialTokens();
        int forShorter = Math.min(Math.min(a.length, b.length), room / 2);
        int forFirst = a.length > b.length ? room - forShorter : forShorter;
        return pair.fill(
                cut(a, forFirst, keepEnd), cut(b, room - forFirst, keepEnd), (long) a.length + b.length > room);
    }

    private static int[] cut(int[] ids, int room, boolean keepEnd) {
        int start = keepEnd ? ids.length - room : 0;
        return ids.length <= room ? ids : Arrays.copyOfRange(ids, start, start + room);
    }

    /**
     * The ids of a text up to the word that reaches a limit, counted from the end that is kept. Hugging Face stops there
     * too, and compares the texts of a pair by these lengths.
     */
    private int[] ids(String text, int limit, boolean keepEnd) {
        requireWellFormed(text);
        var ids = new IntList();
        var edges = new IntList();
        PreTokenizer.Words toModel = (word, _) -> {
            int start = ids.size();
            model.encode(word, ids);
            edges.add(keepEnd ? start : ids.size());
        };
        PreTokenizer.Words toPreTokenizer = (piece, first) -> preTokenizer.split(piece, first, toModel);
        beforeNormalizing.split(
                text,
                true,
                ids,
                (piece, first) -> afterNormalizing.split(
                        normalizer.apply(piece),
                        first && normalizer.keepsStart(Character.toString(piece.codePointAt(0))),
                        ids,
                        toPreTokenizer));
        int length = ids.size();
        if (length > limit) {
            length = Arrays.stream(edges.copyFrom(0))
                    .map(edge -> keepEnd ? ids.size() - edge : edge)
                    .filter(count -> count >= limit)
                    .min()
                    .orElse(length);
        }
        return cut(ids.copyFrom(0), length, keepEnd);
    }

    private static void requireWellFormed(String text) {
        for (int at = 0, c; at < text.length(); at += Character.charCount(c)) {
            c = text.codePointAt(at);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                throw new IllegalArgumentException("the text has half of a surrogate pair at index " + at);
            }
        }
    }
}
