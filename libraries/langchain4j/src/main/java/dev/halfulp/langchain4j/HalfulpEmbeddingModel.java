package dev.halfulp.langchain4j;

import dev.halfulp.text.Embedder;
import dev.halfulp.text.Role;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.model.embedding.request.EmbeddingInput;
import dev.langchain4j.model.embedding.request.EmbeddingInputType;
import dev.langchain4j.model.embedding.request.EmbeddingParameter;
import dev.langchain4j.model.embedding.request.EmbeddingRequest;
import dev.langchain4j.model.embedding.request.EmbeddingRequestParameters;
import dev.langchain4j.model.embedding.response.EmbeddingResponse;
import dev.langchain4j.model.output.Response;
import dev.langchain4j.model.output.TokenUsage;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * An {@link Embedder} as LangChain4j's embedding model. A plain string is embedded as a query, since retrievers pass theirs
 * so. A segment is embedded as a document, and so is a request that gives no input type.
 */
public final class HalfulpEmbeddingModel implements EmbeddingModel {
    private final Embedder embedder;

    /** Wraps an embedder, which stays the caller's to close. */
    public HalfulpEmbeddingModel(Embedder embedder) {
        this.embedder = Objects.requireNonNull(embedder, "embedder");
    }

    /** Embeds a query. */
    @Override
    public Response<Embedding> embed(String query) {
        EmbeddingResponse response = embed(EmbeddingRequest.builder()
                .input(query)
                .inputType(EmbeddingInputType.QUERY)
                .build());
        return Response.from(
                response.embeddings().getFirst(), response.metadata().tokenUsage());
    }

    /** Embeds queries or documents, as the input type says. */
    @Override
    public EmbeddingResponse doEmbed(EmbeddingRequest request) {
        var results = embedder.embed(
                request.inputs().stream().map(EmbeddingInput::text).toList(),
                request.inputType() == EmbeddingInputType.QUERY ? Role.QUERY : Role.DOCUMENT);
        return EmbeddingResponse.builder()
                .embeddings(results.stream()
                        .map(result -> Embedding.from(result.vector()))
                        .toList())
                .tokenUsage(new TokenUsage(
                        results.stream().mapToInt(result -> result.tokens()).sum()))
                .build();
    }

    /** Embeds them on a thread of its own. */
    @Override
    public CompletableFuture<EmbeddingResponse> doEmbedAsync(EmbeddingRequest request) {
        return CompletableFuture.supplyAsync(() -> doEmbed(request), Thread::startVirtualThread);
    }

    /** Only the input type can be chosen. */
    @Override
    public Set<EmbeddingParameter<?>> supportedParameters() {
        return Set.of(EmbeddingRequestParameters.INPUT_TYPE);
    }

    /** The elements of a vector. */
    @Override
    public int dimension() {
        return embedder.dimension();
    }
}
