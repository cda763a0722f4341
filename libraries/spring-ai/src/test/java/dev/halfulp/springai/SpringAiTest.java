package dev.halfulp.springai;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.halfulp.Device;
import dev.halfulp.testing.MiniLm;
import dev.halfulp.text.Embedder;
import dev.halfulp.text.TextOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.EmbeddingOptions;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.vectorstore.SimpleVectorStore;

class SpringAiTest {
    @Test
    void theSimpleStoreFindsWhatItWasGiven(@TempDir Path folder) throws IOException {
        List<String> texts = List.of("trains leave at noon", "quinces must be cooked", "the cat sleeps");
        try (Device device = Device.open("cpu");
                Embedder embedder =
                        Embedder.load(device, MiniLm.folder(folder), TextOptions.DEFAULT.withQueryPrompt("query: "))) {
            var model = new HalfulpEmbeddingModel(embedder);
            SimpleVectorStore store = SimpleVectorStore.builder(model).build();
            store.add(texts.stream().map(Document::new).toList());
            assertEquals(
                    texts.get(1),
                    store.similaritySearch("can I eat this fruit raw?")
                            .getFirst()
                            .getText());
            assertArrayEquals(embedder.embedQuery("pears"), model.embed("pears"));
            assertArrayEquals(embedder.embed("pears")[0], model.embed(new Document("pears")));
            assertArrayEquals(embedder.embed(texts), model.embed(texts).toArray());
            var shorter = new EmbeddingRequest(
                    texts, EmbeddingOptions.builder().dimensions(128).build());
            assertThrows(IllegalArgumentException.class, () -> model.call(shorter));
        }
    }
}
