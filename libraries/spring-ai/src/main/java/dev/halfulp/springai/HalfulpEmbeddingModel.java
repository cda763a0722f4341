package dev.halfulp.springai;

import dev.halfulp.text.Embedder;
import dev.halfulp.text.Role;
import java.util.Objects;
import java.util.stream.IntStream;
import org.springframework.ai.chat.metadata.DefaultUsage;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.Embedding;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.embedding.EmbeddingResponseMetadata;

/**
 * An {@link Embedder} as Spring AI's embedding model. A single string is embedded as a query, since vector stores pass
 * theirs so. Everything else is embedded as documents, without their metadata.
 */
public final class HalfulpEmbeddingModel implements EmbeddingModel {
    private final Embedder embedder;

    /** Wraps an embedder, which stays the caller's to close. */
    public HalfulpEmbeddingModel(Embedder embedder) {
        this.embedder = Objects.requireNonNull(embedder, "embedder");
    }

    /** Embeds a query. */
    @Override
    public float[] embed(String query) {
        return embedder.embedQuery(query);
    }

    /** Embeds a document's text. */
    @Override
    public float[] embed(Document document) {
        return embedder.embed(getEmbeddingContent(document))[0];
    }

    /** Embeds documents. A request for another number of dimensions is refused. */
    @Override
    public EmbeddingResponse call(EmbeddingRequest request) {
        Integer wanted =
                request.getOptions() == null ? null : request.getOptions().getDimensions();
        if (wanted != null && wanted != dimensions()) {
            throw new IllegalArgumentException("the model's vectors have " + dimensions() + " elements, not " + wanted);
        }
        var results = embedder.embed(request.getInstructions(), Role.DOCUMENT);
        var metadata = new EmbeddingResponseMetadata();
        metadata.setUsage(new DefaultUsage(
                results.stream().mapToInt(result -> result.tokens()).sum(), 0));
        return new EmbeddingResponse(
                IntStream.range(0, results.size())
                        .mapToObj(k -> new Embedding(results.get(k).vector(), k))
                        .toList(),
                metadata);
    }

    /** The elements of a vector. */
    @Override
    public int dimensions() {
        return embedder.dimension();
    }
}
