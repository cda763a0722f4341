package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/** The third stage of a tokeniser, which spells each word with the tokens of a vocabulary. */
interface SubwordModel {
    int NONE = Trie.NONE;

    /** Appends the ids of a word that is not empty. */
    void encode(String word, IntList ids);

    /** A token's id, or NONE. */
    int id(String token);

    int vocabularySize();

    static SubwordModel read(Json json) {
        if (json.get("vocab").isAbsent()) {
            throw json.get("vocab").fault("is missing, so this is not a tokenizer.json");
        }
        // The oldest files leave the type to be told from the fields.
        String implied = json.get("vocab").isArray()
                ? "Unigram"
                : !json.get("merges").isAbsent()
                        ? "BPE"
                        : json.get("max_input_chars_per_word").isAbsent() ? "WordLevel" : "WordPiece";
        String type = json.get("type").string(implied);
        return switch (type) {
            case "WordPiece" -> new WordPiece(json);
            case "Unigram" -> new Unigram(json);
            case "BPE" -> new Bpe(json);
            default -> throw json.get("type").fault("is '" + type + "', which is not supported");
        };
    }

    static IllegalArgumentException noToken(int c) {
        return new IllegalArgumentException(
                "the tokeniser has no token for U+%04X, and none for unknown characters".formatted(c));
    }

    /** The ids of the tokens {@code <0x00>} to {@code <0xFF>} that spell a text, or null if one is missing. */
    default int[] byteTokens(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        var ids = new int[bytes.length];
        Arrays.setAll(ids, at -> id("<0x" + HexFormat.of().withUpperCase().toHexDigits(bytes[at]) + ">"));
        return Arrays.stream(ids).anyMatch(id -> id == NONE) ? null : ids;
    }
}
