package dev.halfulp.internal.bench.machine;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** Counts of what an encoder asks of a card. None of this is a GPU run. */
class ModelCountsTest {
    private final byte[] encoder = ModelCounts.encoder(2);

    @Test
    void aWarmRunOfOneSentenceTakesFewCallsAndFillsACard() {
        ModelCounts.withModel(encoder, (card, model) -> {
            ModelCounts.Warm warm = ModelCounts.warm(card, model, ModelCounts.tokens(1, 128));
            assertTrue(warm.launches() > 10 && warm.calls() <= 10 && warm.fewestBlocks() >= 96, warm::toString);
        });
    }

    @Test
    void aLargeBatchTakesLittleMemory() {
        ModelCounts.withModel(encoder, (card, model) -> {
            long weights = card.bytesHeld;
            model.run(ModelCounts.tokens(64, 512));
            long bytes = card.mostBytesHeld - weights;
            assertTrue(bytes > 50e6 && bytes <= 600e6, bytes + " bytes");
        });
    }
}
