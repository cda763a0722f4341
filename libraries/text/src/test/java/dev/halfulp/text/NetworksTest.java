package dev.halfulp.text;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.testing.Letters;
import dev.halfulp.testing.MiniLm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole networks beside ONNX Runtime, and each text in a batch beside the same text alone. */
class NetworksTest {
    @AutoClose
    static final Device DEVICE = Device.open("cpu");

    private static final List<String> SENTENCES = List.of(
            "A pear is ripe when its neck gives a little.",
            "Quinces must be cooked.",
            "Les poires mûrissent après la récolte.",
            "Apples keep all winter.",
            "",
            "The orchard slopes down to the river, where the frost comes first. ".repeat(30));

    /** Texts of random letters, of which some have the same length and one is too long. */
    private static final List<String> LETTERS = IntStream.of(5, 17, 1, 5, 200, 9, 17, 5, 30, 2)
            .mapToObj(new SplittableRandom(1)::ints)
            .map(letters -> letters.mapToObj(k -> Character.toString('a' + Math.floorMod(k, 26)))
                    .collect(Collectors.joining()))
            .toList();

    @TempDir
    Path folder;

    private List<double[]> oracle(String model, int limit, List<String> lines) throws IOException {
        List<?> arguments = List.of(
                folder.resolve(model),
                folder.resolve("tokenizer.json"),
                limit,
                Files.write(folder.resolve("texts"), lines));
        return Oracle.python("infer.py", arguments).stream()
                .map(line -> Stream.of(line.split(" "))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .toList();
    }

    /** Both sides have unit length, so the square of their distance is twice one minus their cosine. */
    private void assertAgrees(Embedder embedder, String model, List<String> texts, double distance) throws IOException {
        float[][] vectors = embedder.embed(texts);
        List<double[]> expected = oracle(model, embedder.maxTokens(), texts);
        for (int k = 0; k < vectors.length; k++) {
            float[] ours = vectors[k];
            double[] theirs = expected.get(k);
            double squares = IntStream.range(0, theirs.length)
                    .mapToDouble(i -> Math.pow(ours[i] - theirs[i], 2))
                    .sum();
            assertTrue(Math.sqrt(squares) < distance, "text " + k + " is off by " + Math.sqrt(squares));
            assertArrayEquals(embedder.embed(texts.get(k))[0], ours, "text " + k + " alone");
        }
    }

    @Test
    void miniLmAgrees() throws IOException {
        try (Embedder embedder = Embedder.load(DEVICE, MiniLm.folder(folder))) {
            assertEquals(List.of(384, 256), List.of(embedder.dimension(), embedder.maxTokens()));
            assertAgrees(embedder, "onnx/model.onnx", SENTENCES, 1e-5);
        }
    }

    @Test
    void miniLmAgreesInFixed16() throws IOException {
        try (Embedder embedder = Embedder.load(DEVICE, MiniLm.folder(folder), Precision.FIXED16);
                Embedder full = Embedder.load(DEVICE, folder)) {
            assertAgrees(embedder, "onnx/model.onnx", SENTENCES, 3e-3);
            assertFalse(Arrays.equals(full.embedQuery("pear"), embedder.embedQuery("pear")));
        }
    }

    /** One ulp can move a value across a step, so even ONNX Runtime agrees with itself only to a cosine of 0.997. */
    @Test
    void theQuantisedMiniLmTakesItsScalesFromEachTextAlone() throws IOException {
        try (Embedder embedder = Embedder.load(DEVICE, MiniLm.quantizedFolder(folder))) {
            assertAgrees(embedder, "onnx/model.onnx", SENTENCES, 0.12);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bertclassic-script",
                "bert-ortfused",
                "bert-q4",
                "mpnet-script",
                "xlmr-dynamo",
                "modernbert-script",
                "qwen3-dynamo"
            })
    void smallNetworksAgree(String network) throws IOException {
        TextOptions options = TextOptions.DEFAULT.withPooling(Pooling.MEAN).withMaxTokens(40);
        try (Embedder embedder = Embedder.load(DEVICE, Letters.folder(network, folder), options)) {
            assertAgrees(embedder, "model.onnx", LETTERS, 1e-5);
        }
    }

    @Test
    void aCrossEncoderAgreesAndFollowsItsActivation() throws IOException {
        Letters.folder("crossencoder-script", folder);
        List<double[]> expected = oracle(
                "model.onnx", 80, LETTERS.stream().map(text -> "pear\t" + text).toList());
        for (String config : List.of("{}", "{\"sbert_ce_default_activation_function\": \"torch.nn.Identity\"}")) {
            Files.writeString(folder.resolve("config.json"), config);
            try (Reranker reranker = Reranker.load(DEVICE, folder)) {
                float[] scores = reranker.score("pear", LETTERS);
                for (int k = 0; k < scores.length; k++) {
                    double logit = expected.get(k)[0];
                    assertEquals(config.equals("{}") ? 1 / (1 + Math.exp(-logit)) : logit, scores[k], 1e-6);
                    assertEquals(
                            List.of(new Relevance(
                                    scores[k], Math.min(LETTERS.get(k).length() + 7, 80), k == 4)),
                            reranker.scorePairs(List.of("pear"), LETTERS.subList(k, k + 1)));
                }
            }
        }
    }

    @Test
    void theTableOfPositionsLimitsAText() throws IOException {
        try (Embedder embedder = Embedder.load(DEVICE, Letters.embedder(folder))) {
            assertEquals(80, embedder.embed(LETTERS, Role.QUERY).get(4).tokens());
        }
        assertThrows(
                IllegalArgumentException.class,
                () -> Embedder.load(DEVICE, folder, TextOptions.DEFAULT.withMaxTokens(81)));
    }

    @Test
    void manyThreadsAndTheReferenceGetTheSameBits() throws IOException {
        Letters.embedder(folder);
        try (Device reference = Device.open("reference");
                Embedder slow = Embedder.load(reference, folder);
                Embedder embedder = Embedder.load(DEVICE, folder)) {
            float[][] expected = embedder.embed(LETTERS);
            assertArrayEquals(new float[][] {expected[0], expected[5]}, slow.embed(LETTERS.get(0), LETTERS.get(5)));
            try (var threads = Executors.newFixedThreadPool(8)) {
                IntStream.range(0, 200)
                        .mapToObj(k -> CompletableFuture.runAsync(
                                () -> assertArrayEquals(expected[k % 10], embedder.embed(LETTERS.get(k % 10))[0]),
                                threads))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        }
    }
}
