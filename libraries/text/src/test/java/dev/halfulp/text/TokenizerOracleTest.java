package dev.halfulp.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.internal.text.json.Json;
import dev.halfulp.internal.text.tokenizer.Encoding;
import dev.halfulp.internal.text.tokenizer.TextEncoder;
import dev.halfulp.testing.MiniLm;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares with Hugging Face's own library. The property {@code halfulp.tokenizers} names a folder of more files. */
class TokenizerOracleTest {
    /** The first eight of these depend on tables of characters. */
    private static final String STAGES = """
            "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true}, "pre_tokenizer": {"type": "BertPreTokenizer"}
            "normalizer": {"type": "NFKC"}, "pre_tokenizer": {"type": "Digits", "individual_digits": false}
            "normalizer": {"type": "NFC"}, "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": true, "trim_offsets": true}
            "normalizer": {"type": "NFKD"}
            "normalizer": {"type": "Sequence", "normalizers": [{"type": "StripAccents"}, {"type": "Lowercase"}]}
            "normalizer": {"type": "NFD"}
            "normalizer": {"type": "Nmt"}, "pre_tokenizer": {"type": "Whitespace"}
            "pre_tokenizer": {"type": "Split", "pattern": {"Regex": "\\\\w+|[^\\\\w\\\\s]|\\\\p{Han}"}, "behavior": "Isolated", "invert": false}
            "normalizer": {"type": "BertNormalizer", "clean_text": false, "handle_chinese_chars": false, "strip_accents": true, "lowercase": false}
            "normalizer": {"type": "Strip", "strip_left": true, "strip_right": false}, "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first", "split": false}
            "normalizer": {"type": "Strip", "strip_left": false, "strip_right": true}, "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": "▁", "add_prefix_space": true}]}
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Digits", "individual_digits": true}, {"type": "Metaspace", "replacement": "_", "prepend_scheme": "first"}]}
            "normalizer": {"type": "Sequence", "normalizers": [{"type": "Prepend", "prepend": "▁"}, {"type": "Replace", "pattern": {"Regex": "\\\\s+|^\\\\h|\\\\.$"}, "content": "$1"}]}
            "normalizer": {"type": "ByteLevel"}, "pre_tokenizer": {"type": "CharDelimiterSplit", "delimiter": "e"}
            "pre_tokenizer": {"type": "Punctuation", "behavior": "Contiguous"}
            "pre_tokenizer": {"type": "Punctuation", "behavior": "MergedWithPrevious"}
            "pre_tokenizer": {"type": "Split", "pattern": {"String": " "}, "behavior": "MergedWithNext", "invert": true}
            "pre_tokenizer": {"type": "Split", "pattern": {"Regex": "\\\\b|a*"}, "behavior": "MergedWithNext", "invert": false}
            "pre_tokenizer": {"type": "Split", "pattern": {"Regex": "(?i:'s|'ll)|[\\\\p{L}]+|\\\\p{N}{1,3}"}, "behavior": "Removed", "invert": true}
            "post_processor": {"type": "BertProcessing", "sep": ["S", 7], "cls": ["C", 8]}
            "post_processor": {"type": "Sequence", "processors": [{"type": "ByteLevel", "add_prefix_space": true, "trim_offsets": true}, {"type": "RobertaProcessing", "sep": ["S", 7], "cls": ["C", 8], "trim_offsets": true, "add_prefix_space": false}]}
            "model": {"type": "BPE", "unk_token": "?", "continuing_subword_prefix": "##", "vocab": {"?": 0, "t": 1, "##h": 2, "##e": 3, "th": 4, "##he": 5}, "merges": ["##h ##e", "t ##h"]}, "pre_tokenizer": {"type": "Whitespace"}
            "model": {"type": "BPE", "unk_token": "?", "fuse_unk": true, "byte_fallback": true, "vocab": {"?": 0, "a": 1, "aa": 2, "▁": 3, "a▁": 4, "e": 5, "<0x74>": 6, "▁▁": 7}, "merges": ["a ▁", "▁ ▁", "a a"]}, "normalizer": {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
            "model": {"type": "BPE", "ignore_merges": true, "vocab": {"t": 0, "h": 1, "e": 2, "the": 3, "he": 4}, "merges": [["h", "e"]]}, "pre_tokenizer": {"type": "Whitespace"}
            "model": {"type": "Unigram", "unk_id": 0, "byte_fallback": true, "vocab": [["<unk>", 0], ["a", -3.3763542175292969], ["aa", -2.679464340209961], ["the", -9.1], ["<0x20>", 0], ["<0x31>", 0]]}
            "model": {"unk_token": "?", "continuing_subword_prefix": "", "max_input_chars_per_word": 6, "vocab": {"?": 0, "a": 1, "aa": 2, "the": 3, "1": 4}}, "pre_tokenizer": {"type": "Whitespace"}
            """;

    private static final String ADDED = """
            "added_tokens": [
              {"id": 256, "content": "<mask>", "single_word": false, "lstrip": true, "rstrip": false, "normalized": false, "special": true},
              {"id": 257, "content": "</s>", "single_word": false, "lstrip": false, "rstrip": true, "normalized": false, "special": true},
              {"id": 258, "content": "Format", "single_word": false, "lstrip": false, "rstrip": false, "normalized": true, "special": false},
              {"id": 259, "content": "string", "single_word": true, "lstrip": true, "rstrip": true, "normalized": false, "special": false},
              {"id": 260, "content": "..", "single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": false},
              {"id": 261, "content": "...", "single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": false}
            ],""";

    private record Case(int limit, boolean keepEnd, List<String> texts) {
        Case(String text) {
            this(TextEncoder.UNLIMITED, false, List.of(text));
        }

        String line() {
            return texts.stream()
                    .map(text -> HexFormat.of().formatHex(text.getBytes(UTF_8)))
                    .collect(Collectors.joining(",", limit + (keepEnd ? ",left," : ",right,"), ""));
        }

        String result(TextEncoder encoder) {
            Encoding encoding = texts.size() == 1
                    ? encoder.encode(texts.getFirst(), limit, keepEnd)
                    : encoder.encode(texts.getFirst(), texts.getLast(), limit, keepEnd);
            return Arrays.toString(encoding.ids()) + " " + Arrays.toString(encoding.types());
        }
    }

    @TempDir
    Path folder;

    @Test
    void everyStageAgreesOnRandomUnicode() throws IOException {
        compare(stages(), random(250));
    }

    @Test
    void trainedTokenizersAgreeOnRandomUnicode() throws IOException {
        compare(trained(), random(1000));
    }

    @Test
    void publishedTokenizersAgreeOnRandomUnicode() throws IOException {
        compare(published(), random(2000));
    }

    @Test
    void longRunsOfMarksAreOrderedAndComposed() throws IOException {
        String marks = "\u0301\u0323\u0f73\uff9e\u0334\u093e\u0345\u0344\u0307".repeat(20);
        compare(stages().subList(0, 6), List.of(new Case(marks), new Case("é" + marks + "ｶ" + marks + "\u07fd\u0334")));
    }

    @Test
    void charactersNewerThanTheJdkFormClusters() throws IOException {
        compare(List.of(Needs.sharedData("tokenizers/unigram.json")), List.of(new Case("\ua7f1\u0334 ª\u1ad0")));
    }

    @Test
    void expressionsLookBackOverAWholeSurrogatePair() throws IOException {
        var files = new ArrayList<Path>();
        for (String regex : List.of("\\\\b|a*", "(?<=\\\\p{L})a", "(?<!\\\\p{L}.)a|b")) {
            files.add(TokenizerFiles.write(folder, """
                    "pre_tokenizer": {"type": "Split", "pattern": {"Regex": "%s"}, "behavior": "Isolated", "invert": false}""".formatted(regex)));
        }
        compare(files, List.of(new Case("𠀀aaa 😀aa"), new Case("𠀀𠀀aa b𠀀aa")));
    }

    @Test
    @Tag("full")
    void allAgreeOnManyMoreTexts() throws IOException {
        compare(
                Stream.of(stages(), trained(), published())
                        .flatMap(List::stream)
                        .toList(),
                random(10_000));
    }

    @Test
    @Tag("full")
    void everyCodePointAgreesBetweenLettersAndBetweenMarks() throws IOException {
        var cases = new ArrayList<Case>();
        for (int block = 0; block <= Character.MAX_CODE_POINT; block += 64) {
            // Planes 4 to 13 are empty.
            if (Character.getType(block) != Character.SURROGATE && (block < 0x40000 || block >= 0xE0000)) {
                cases.add(new Case(IntStream.range(block, block + 64)
                        .mapToObj(c -> "a%1$cb\u0345%1$c\u0334%1$c\u0307".formatted(c))
                        .collect(Collectors.joining())));
            }
        }
        for (Path file : stages().subList(0, 8)) {
            compare(List.of(file), cases);
        }
        compare(List.of(Needs.sharedData("tokenizers/unigram.json")), cases);
    }

    private List<Path> stages() throws IOException {
        var files = new ArrayList<Path>();
        for (String members : STAGES.lines().toList()) {
            files.add(TokenizerFiles.write(folder, ADDED + members));
        }
        return files;
    }

    private static List<Path> trained() {
        return TokenizerTest.KINDS.stream()
                .map(kind -> Needs.sharedData("tokenizers/" + kind + ".json"))
                .toList();
    }

    private List<Path> published() throws IOException {
        var files = new ArrayList<Path>();
        files.add(MiniLm.tokenizer(folder));
        String more = System.getProperty("halfulp.tokenizers");
        if (more != null) {
            try (Stream<Path> listed = Files.list(Path.of(more))) {
                listed.sorted().forEach(files::add);
            }
        }
        return files;
    }

    /** A quarter are pairs, and a third are cut. */
    private static List<Case> random(int count) {
        return IntStream.range(0, count)
                .mapToObj(seed -> new Case(
                        seed % 3 == 0 ? 6 + seed % 29 : TextEncoder.UNLIMITED,
                        seed % 5 == 0,
                        seed % 4 == 0
                                ? List.of(RandomTexts.of(seed), RandomTexts.of(~seed))
                                : List.of(RandomTexts.of(seed))))
                .toList();
    }

    private void compare(List<Path> files, List<Case> cases) throws IOException {
        Path lines = Files.write(
                folder.resolve("cases"), cases.stream().map(Case::line).toList());
        Iterator<String> expected = Oracle.python(
                        "encode.py",
                        Stream.concat(Stream.of(lines), files.stream()).toList())
                .iterator();
        for (Path file : files) {
            var encoder = new TextEncoder(Json.read(file));
            for (Case each : cases) {
                assertEquals(
                        expected.next(),
                        each.result(encoder),
                        () -> "tokeniser " + files.indexOf(file) + ", " + file + ", for " + each.line());
            }
        }
    }
}
