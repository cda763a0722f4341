package dev.halfulp.langchain4j;

import dev.halfulp.text.Relevance;
import dev.halfulp.text.Reranker;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.output.Response;
import dev.langchain4j.model.output.TokenUsage;
import dev.langchain4j.model.scoring.ScoringModel;
import dev.langchain4j.model.scoring.request.ScoringRequest;
import dev.langchain4j.model.scoring.response.ScoringResponse;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A {@link Reranker} as LangChain4j's scoring model. */
public final class HalfulpScoringModel implements ScoringModel {
    private final Reranker reranker;

    /** Wraps a reranker, which stays the caller's to close. */
    public HalfulpScoringModel(Reranker reranker) {
        this.reranker = Objects.requireNonNull(reranker, "reranker");
    }

    /** Scores each segment for a query. */
    @Override
    public Response<List<Double>> scoreAll(List<TextSegment> segments, String query) {
        List<Relevance> results = reranker.scorePairs(
                Collections.nCopies(segments.size(), query),
                segments.stream().map(TextSegment::text).toList());
        return Response.from(
                results.stream().map(result -> (double) result.score()).toList(),
                new TokenUsage(results.stream().mapToInt(Relevance::tokens).sum()));
    }

    /** Scores them on a thread of its own. */
    @Override
    public CompletableFuture<ScoringResponse> doScoreAsync(ScoringRequest request) {
        return CompletableFuture.supplyAsync(() -> doScore(request), Thread::startVirtualThread);
    }
}
