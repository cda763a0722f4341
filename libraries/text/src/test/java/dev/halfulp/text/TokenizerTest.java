package dev.halfulp.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.text.json.Json;
import dev.halfulp.testing.MiniLm;
import dev.halfulp.testing.Mutations;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class TokenizerTest {
    static final List<String> KINDS =
            List.of("wordpiece-cased", "wordpiece-uncased", "unigram", "bpe-bytes", "bpe-split", "bpe-fallback");

    @TempDir
    Path folder;

    private static Path shared(String name) {
        return Needs.sharedData("tokenizers/" + name + ".json");
    }

    @ParameterizedTest
    @FieldSource("KINDS")
    void givesTheRecordedIdsFromManyThreads(String kind) throws IOException {
        Tokenizer tokenizer = Tokenizer.load(shared(kind));
        List<Json> texts = Json.read(shared("texts")).elements();
        Json recorded = Json.read(shared(kind + ".ids"));
        IntStream.range(0, texts.size())
                .parallel()
                .forEach(k -> assertArrayEquals(
                        recorded.get(k).elements().stream()
                                .mapToInt(Json::count)
                                .toArray(),
                        tokenizer.encode(texts.get(k).string()),
                        texts.get(k).string()));
    }

    @Test
    void neitherPadsNorCutsThoughTheFileAsksForBoth() throws IOException {
        MiniLm.tokenizer(folder);
        Tokenizer tokenizer = Tokenizer.load(folder);
        assertArrayEquals(new int[] {101, 7592, 2088, 102}, tokenizer.encode("Hello world"));
        assertEquals(302, tokenizer.encode("word ".repeat(300)).length);
        assertArrayEquals(new int[] {101, 7592, 102, 2088, 102}, tokenizer.encode("Hello", "world"));
        assertArrayEquals(new int[] {0, 0, 0, 1, 1}, tokenizer.typeIds("Hello", "world"));
    }

    /** Quadratic time would take minutes for any of these. */
    @ParameterizedTest
    @FieldSource("KINDS")
    @Timeout(120)
    void takesHalfAMillionCharactersWithoutABreak(String kind) throws IOException {
        Tokenizer tokenizer = Tokenizer.load(shared(kind));
        for (String unit : List.of("in", "  ", "\u0301\u0323")) {
            assertTrue(tokenizer.encode(unit.repeat(250_000) + "x").length > 2);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "normalizer": {"type": "Sequence", "normalizers": [{"type": "Rot13"}]} | normalizer.normalizers[0].type is 'Rot13', which is not supported
            "pre_tokenizer": {"type": "UnicodeScripts"} | pre_tokenizer.type is 'UnicodeScripts', which is not supported
            "post_processor": {"type": "Other"} | post_processor.type is 'Other', which is not supported
            "model": {"type": "WordLevel", "vocab": {}} | model.type is 'WordLevel', which is not supported
            "model": {"type": "BPE", "vocab": {}, "dropout": 0.1} | model.dropout makes the tokens random
            "model": {"type": "BPE", "vocab": {"a": 0}, "merges": ["a a"]} | model.merges[0] needs a token that is not in the vocabulary
            "model": {"type": "BPE", "vocab": {"a": -1}} | model.vocab.a must be a whole number
            "model": null, "model_max_length": 512 | model.vocab is missing, so this is not a tokenizer.json
            "pre_tokenizer": {"type": "Split", "pattern": {"Regex": "[[:alpha:]]"}} | pattern.Regex has [:alpha:], which is not supported
            "pre_tokenizer": {"type": "Split", "pattern": {"Regex": "a{1,3}+"}} | pattern.Regex has {1,3}+, which is not supported
            "normalizer": {"type": "Precompiled", "precompiled_charsmap": "AAAB"} | precompiled_charsmap is cut short
            "normalizer": { | is not valid JSON, or it is cut short, at line
            """)
    void refusesAPartByName(String members, String message) throws IOException {
        Path file = TokenizerFiles.write(folder, members);
        String actual = assertThrows(IllegalArgumentException.class, () -> Tokenizer.load(file))
                .getMessage();
        assertTrue(actual.startsWith(file.toString()) && actual.contains(message), actual);
    }

    @Test
    void refusesHalfOfASurrogatePair() throws IOException {
        Tokenizer tokenizer = Tokenizer.load(TokenizerFiles.write(folder, TokenizerFiles.TRANSPARENT));
        assertEquals(
                "the text has half of a surrogate pair at index 2",
                assertThrows(IllegalArgumentException.class, () -> tokenizer.encode("ab\uD83Dc"))
                        .getMessage());
    }

    @Test
    void aDamagedFileWorksOrIsRefused() throws IOException {
        fuzz(60);
    }

    @Test
    @Tag("full")
    void manyMoreDamagedFilesWorkOrAreRefused() throws IOException {
        fuzz(3000);
    }

    private void fuzz(int rounds) throws IOException {
        int loaded = 0;
        for (String kind : KINDS) {
            String valid = Files.readString(shared(kind), ISO_8859_1);
            for (int seed = 0; seed < rounds; seed++) {
                // Every other change falls among the settings, which come first.
                int end = seed % 2 == 0 ? 2000 : valid.length();
                String damaged = Mutations.of(valid.substring(0, end), seed) + valid.substring(end);
                try {
                    Tokenizer.load(Files.write(folder.resolve("damaged.json"), Mutations.bytes(damaged)))
                            .encode(RandomTexts.of(seed), "the end");
                    loaded++;
                } catch (IllegalArgumentException e) {
                    assertTrue(e.getMessage().matches("(?s).*(damaged.json|no token for).*"), e::toString);
                }
            }
        }
        assertTrue(loaded > 0 && loaded < rounds * KINDS.size());
    }
}
