package dev.halfulp.internal.bench.machine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.conformance.SampleBoosters;
import dev.halfulp.internal.gpu.device.StagedQueue;
import dev.halfulp.onnx.Tensor;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TreeUploadsTest {
    private static final int ROWS = 200_003;
    private static final int FEATURES = 30;

    /** The host can then fill the other half of the pinned memory while the card walks. */
    @Test
    void eachWalkFollowsAnUploadThatFitsHalfOfThePinnedMemory() {
        var trees = new SampleBoosters(20, FEATURES, 0);
        for (byte[] file : List.of(trees.asOnnx(), trees.asLightGbm())) {
            ModelCounts.withModel(file, (card, model) -> {
                model.run(Map.of(model.inputs().getFirst().name(), Tensor.of(new float[FEATURES], 1, FEATURES)));
                card.launches.clear();
                long before = card.uploaded;
                model.run(Map.of(
                        model.inputs().getFirst().name(), Tensor.of(new float[ROWS * FEATURES], ROWS, FEATURES)));
                for (IdleCard.Launch launch : card.launches) {
                    if (launch.isOf("halfulp_walk")) {
                        long bytes = launch.uploaded() - before;
                        assertTrue(bytes > 0 && bytes <= StagedQueue.STAGING_BYTES / 2, bytes + " bytes");
                        before = launch.uploaded();
                    }
                }
                assertEquals(card.uploaded, before);
            });
        }
    }
}
