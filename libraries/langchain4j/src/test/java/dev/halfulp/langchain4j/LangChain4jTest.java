package dev.halfulp.langchain4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Device;
import dev.halfulp.testing.Letters;
import dev.halfulp.testing.MiniLm;
import dev.halfulp.text.Embedder;
import dev.halfulp.text.Reranker;
import dev.halfulp.text.TextOptions;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.scoring.request.ScoringRequest;
import dev.langchain4j.rag.content.Content;
import dev.langchain4j.rag.content.aggregator.ReRankingContentAggregator;
import dev.langchain4j.rag.content.retriever.EmbeddingStoreContentRetriever;
import dev.langchain4j.rag.query.Query;
import dev.langchain4j.store.embedding.inmemory.InMemoryEmbeddingStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LangChain4jTest {
    private static final List<String> TEXTS =
            List.of("trains leave at noon", "quinces must be cooked", "the cat sleeps");
    private static final List<TextSegment> SEGMENTS =
            TEXTS.stream().map(TextSegment::from).toList();

    @AutoClose
    final Device device = Device.open("cpu");

    @TempDir
    Path folder;

    @Test
    void aRetrieverFindsWhatTheInMemoryStoreWasGiven() throws IOException {
        TextOptions prompts = TextOptions.DEFAULT.withQueryPrompt("query: ");
        try (Embedder embedder = Embedder.load(device, MiniLm.folder(folder), prompts)) {
            var model = new HalfulpEmbeddingModel(embedder);
            var store = new InMemoryEmbeddingStore<TextSegment>();
            store.addAll(model.embedAll(SEGMENTS).content(), SEGMENTS);
            List<Content> found = new EmbeddingStoreContentRetriever(store, model, 1)
                    .retrieve(Query.from("can I eat this fruit raw?"));
            assertEquals(TEXTS.get(1), found.getFirst().textSegment().text());
            assertEquals(384, model.dimension());
            assertArrayEquals(
                    embedder.embedQuery("pears"), model.embed("pears").content().vector());
            assertArrayEquals(
                    embedder.embed("pears")[0],
                    model.embed(TextSegment.from("pears")).content().vector());
            assertEquals(5, model.embed("pear").tokenUsage().inputTokenCount());
        }
    }

    @Test
    void anAggregatorOrdersByTheRerankersScores() throws IOException {
        try (Reranker reranker = Reranker.load(device, Letters.folder("crossencoder-script", folder))) {
            var model = new HalfulpScoringModel(reranker);
            List<Content> ranked = new ReRankingContentAggregator(model)
                    .aggregate(Map.of(
                            Query.from("fruit"),
                            List.of(TEXTS.stream().map(Content::from).toList())));
            assertEquals(
                    TEXTS.stream()
                            .sorted(Comparator.comparingDouble(text -> -reranker.score("fruit", text)[0]))
                            .toList(),
                    ranked.stream().map(content -> content.textSegment().text()).toList());
            assertEquals(
                    model.scoreAll(SEGMENTS, "fruit").content(),
                    model.scoreAsync(ScoringRequest.builder()
                                    .query("fruit")
                                    .documents(TEXTS)
                                    .build())
                            .join()
                            .scores());
        }
    }
}
