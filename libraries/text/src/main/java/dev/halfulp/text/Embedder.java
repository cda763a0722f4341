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
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Turns texts into vectors. A text's vector is the same bits alone, in any batch and on any device. Threads may share an
 * embedder, and their calls then share batches.
 *
 * {@snippet :
 * try (Embedder embedder = Embedder.load(device, Path.of("all-MiniLM-L6-v2"))) {
 *     float[][] vectors = embedder.embed("A pear is ripe when its neck gives.", "Quinces must be cooked.");
 * }
 * }
 *
 * <p>A text that is null, or has half of a surrogate pair, is refused with an {@link IllegalArgumentException} that gives
 * its index.
 */
public final class Embedder implements AutoCloseable {
    private final TextModel model;
    private final String queryPrompt;
    private final String documentPrompt;

    private Embedder(Device device, ModelFolder folder, TextOptions options) throws IOException {
        queryPrompt = options.queryPrompt.orElseGet(() -> folder.prompt("query"));
        documentPrompt = options.documentPrompt.orElseGet(() -> folder.prompt("document", "passage", "corpus"));
        model = new TextModel(
                device,
                folder,
                options.choices(false),
                network -> Head.ofVectors(network, folder, options.pooling.map(pooling -> pooling.mode)));
    }

    /**
     * Loads a sentence-transformers folder, or one of the ONNX files in it.
     *
     * @throws IllegalArgumentException if a file is malformed, or asks for something that is not supported
     */
    public static Embedder load(Device device, Path folder) throws IOException {
        return load(device, folder, TextOptions.DEFAULT);
    }

    /** Loads a folder or one of its ONNX files, with a precision for the products by its weights. */
    public static Embedder load(Device device, Path folder, Precision precision) throws IOException {
        return load(device, folder, TextOptions.DEFAULT.withPrecision(precision));
    }

    /** Loads a folder or an ONNX file, with settings of the caller's. A file outside any model's folder needs a tokeniser. */
    public static Embedder load(Device device, Path model, TextOptions options) throws IOException {
        return new Embedder(device, new ModelFolder(model), options);
    }

    /** {@return the elements of a vector} */
    public int dimension() {
        return model.width();
    }

    /** {@return the tokens at which a text is cut} */
    public int maxTokens() {
        return model.maxTokens();
    }

    /** {@return a vector for each document} */
    public float[][] embed(List<String> texts) {
        return model.run(model.samples(documentPrompt, texts), _ -> {});
    }

    /** {@return a vector for each document} */
    public float[][] embed(String... texts) {
        return embed(Arrays.asList(texts));
    }

    /** {@return the vector of a query} */
    public float[] embedQuery(String query) {
        return embed(Arrays.asList(query), Role.QUERY).getFirst().vector();
    }

    /** {@return a vector for each text, and whether the text was cut} */
    public List<Embedding> embed(List<String> texts, Role role) {
        return embed(texts, role, _ -> {});
    }

    /**
     * {@return a vector for each text, and whether the text was cut}
     *
     * @param progress told, on the caller's thread, how many texts each batch has done
     */
    public List<Embedding> embed(List<String> texts, Role role, IntConsumer progress) {
        List<Sample> samples = model.samples(
                switch (role) {
                    case DOCUMENT -> documentPrompt;
                    case QUERY -> queryPrompt;
                },
                texts);
        float[][] vectors = model.run(samples, progress);
        return IntStream.range(0, vectors.length)
                .mapToObj(k -> {
                    Encoding encoding = samples.get(k).encoding();
                    return new Embedding(vectors[k], encoding.length(), encoding.truncated());
                })
                .toList();
    }

    /** Frees the model's memory on the device, which stays open. */
    @Override
    public void close() {
        model.close();
    }
}
