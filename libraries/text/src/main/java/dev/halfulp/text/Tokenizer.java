package dev.halfulp.text;

import dev.halfulp.internal.text.json.Json;
import dev.halfulp.internal.text.tokenizer.TextEncoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Turns text into the ids that Hugging Face's {@code tokenizers} gives, special tokens included. The ids are never cut or
 * padded, whatever the file asks for. A tokeniser is safe to share between threads.
 *
 * <p>A text with half of a surrogate pair is refused with an {@link IllegalArgumentException}.
 */
public final class Tokenizer {
    private final TextEncoder encoder;

    private Tokenizer(TextEncoder encoder) {
        this.encoder = encoder;
    }

    /**
     * Loads a {@code tokenizer.json}, or the one in a folder.
     *
     * @throws IllegalArgumentException if the file is malformed or has a part that is not supported, which the message
     *     names
     */
    public static Tokenizer load(Path file) throws IOException {
        return new Tokenizer(
                new TextEncoder(Json.read(Files.isDirectory(file) ? file.resolve("tokenizer.json") : file)));
    }

    /** The ids of one text. */
    public int[] encode(String text) {
        return encoder.encode(text, TextEncoder.UNLIMITED, false).ids();
    }

    /** The ids of a pair of texts, such as a query and a passage. */
    public int[] encode(String first, String second) {
        return encoder.encode(first, second, TextEncoder.UNLIMITED, false).ids();
    }

    /** The segment of each of a pair's tokens, which models call {@code token_type_ids}. */
    public int[] typeIds(String first, String second) {
        return encoder.encode(first, second, TextEncoder.UNLIMITED, false).types();
    }
}
