package dev.halfulp.text;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.text.model.Head;
import dev.halfulp.internal.text.model.ModelFolder;
import dev.halfulp.internal.text.model.Sample;
import dev.halfulp.internal.text.model.TextModel;
import dev.halfulp.internal.text.tokenizer.Encoding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Scores how well texts answer a query, with a cross-encoder. A pair's score is the same bits alone, in any batch and on
 * any device. Threads may share a reranker, and their calls then share batches.
 *
 * <p>A text that is null, or has half of a surrogate pair, is refused with an {@link IllegalArgumentException} that gives
 * its index.
 */
public final class Reranker implements AutoCloseable {
    private final TextModel model;
    private final String prompt;

    private Reranker(Device device, ModelFolder folder, TextOptions options) throws IOException {
        prompt = options.queryPrompt.orElseGet(folder::prompt);
        model = new TextModel(device, folder, options.choices(true), network -> Head.ofScores(network, folder));
        if (model.width() != 1) {
            model.close();
            throw new IllegalArgumentException(
                    "the model gives " + model.width() + " numbers for a pair, but a reranker must give one score");
        }
    }

    /**
     * Loads a cross-encoder's folder, or one of the ONNX files in it.
     *
     * @throws IllegalArgumentException if a file is malformed, or asks for something that is not supported
     */
    public static Reranker load(Device device, Path folder) throws IOException {
        return load(device, folder, TextOptions.DEFAULT);
    }

    /** Loads a folder or one of its ONNX files, with a precision for the products by its weights. */
    public static Reranker load(Device device, Path folder, Precision precision) throws IOException {
        return load(device, folder, TextOptions.DEFAULT.withPrecision(precision));
    }

    /** Loads a folder or an ONNX file, with settings of the caller's. A file outside any model's folder needs a tokeniser. */
    public static Reranker load(Device device, Path model, TextOptions options) throws IOException {
        if (options.pooling.isPresent() || options.documentPrompt.isPresent()) {
            throw new IllegalArgumentException("a reranker has no pooling and no prompt for documents");
        }
        return new Reranker(device, new ModelFolder(model), options);
    }

    /** {@return the tokens at which a pair is cut} The longer of its texts is cut first. */
    public int maxTokens() {
        return model.maxTokens();
    }

    /** {@return a score for each text} A higher one is better. */
    public float[] score(String query, List<String> texts) {
        List<Relevance> results = scorePairs(Collections.nCopies(texts.size(), query), texts);
        var scores = new float[results.size()];
        for (int k = 0; k < scores.length; k++) {
            scores[k] = results.get(k).score();
        }
        return scores;
    }

    /** {@return a score for each text} A higher one is better. */
    public float[] score(String query, String... texts) {
        return score(query, Arrays.asList(texts));
    }

    /** {@return the score of each text for the query at the same index, and whether the pair was cut} */
    public List<Relevance> scorePairs(List<String> queries, List<String> texts) {
        return scorePairs(queries, texts, _ -> {});
    }

    /**
     * {@return the score of each text for the query at the same index, and whether the pair was cut}
     *
     * @param progress told, on the caller's thread, how many pairs each batch has done
     */
    public List<Relevance> scorePairs(List<String> queries, List<String> texts, IntConsumer progress) {
        if (queries.size() != texts.size()) {
            throw new IllegalArgumentException(queries.size() + " queries for " + texts.size() + " texts");
        }
        List<Sample> samples = model.samples(prompt, queries, texts);
        float[][] scores = model.run(samples, progress);
        return IntStream.range(0, scores.length)
                .mapToObj(k -> {
                    Encoding encoding = samples.get(k).encoding();
                    return new Relevance(scores[k][0], encoding.length(), encoding.truncated());
                })
                .toList();
    }

    /** Frees the model's memory on the device, which stays open. */
    @Override
    public void close() {
        model.close();
    }
}
