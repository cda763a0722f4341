package dev.halfulp.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A tokeniser for small models. Its ids are 0 for unknown, 3 to start a text, 2 to end one, and 4 to 29 for a to z. */
public final class Letters {
    private Letters() {}

    /** Puts the tokenizer.json in a folder, and gives the file. */
    public static Path tokenizer(Path folder) throws IOException {
        String letters = IntStream.range(0, 26)
                .mapToObj(k -> "\"%c\": %d".formatted('a' + k, 4 + k))
                .collect(Collectors.joining(", "));
        return Files.writeString(Files.createDirectories(folder).resolve("tokenizer.json"), """
                {"pre_tokenizer": {"type": "WhitespaceSplit"},
                 "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 3], "sep": ["[SEP]", 2]},
                 "model": {"type": "BPE", "unk_token": "?", "merges": [], "vocab": {"?": 0, %s}}}""".formatted(letters));
    }

    /** Fills a folder with that tokeniser and one of the small networks of the public test data, and gives the folder. */
    public static Path folder(String network, Path folder) throws IOException {
        tokenizer(folder);
        Files.copy(Needs.sharedData("neural/" + network + "/model.onnx"), folder.resolve("model.onnx"));
        return folder;
    }

    /** Fills a folder with that tokeniser and a small BERT whose tokens are averaged, and gives the folder. */
    public static Path embedder(Path folder) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("1_Pooling")).resolve("config.json"),
                "{\"pooling_mode_mean_tokens\": true}");
        return folder("bertclassic-script", folder);
    }
}
