package dev.halfulp.text;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes small tokenisers. */
final class TokenizerFiles {
    static final String BYTES = IntStream.range(0, 256)
            .mapToObj(b -> "\"<0x%02X>\": %d".formatted(b, b))
            .collect(Collectors.joining(", "));

    /** A model whose ids are the bytes of each word and a bar, so they show all that the earlier stages did. */
    static final String TRANSPARENT = """
            "model": {"type": "BPE", "byte_fallback": true, "end_of_word_suffix": "|", "merges": [], "vocab": {%s}}
            """.formatted(BYTES);

    private TokenizerFiles() {}

    /** Takes members of the file's object. Without a model among them, it has the transparent one. */
    static Path write(Path folder, String members) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "tokenizer", ".json"),
                "{" + members + (members.contains("\"model\"") ? "" : ", " + TRANSPARENT) + "}");
    }
}
