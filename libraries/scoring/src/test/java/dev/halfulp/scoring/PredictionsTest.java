package dev.halfulp.scoring;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.halfulp.DType;
import dev.halfulp.Device;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PredictionsTest {
    private static final double[] WEIGHTS = {1, 0, 0, 1, -1, -1};

    @Test
    void valuesComeInBulkRowAfterRow() {
        try (Device device = Device.open("cpu");
                LinearModel model =
                        LinearModel.create(device, DType.F32, WEIGHTS, new double[] {0, 0, 1}, Link.SOFTMAX)) {
            Predictions predictions = model.predict(new float[] {1, 2, -3, -4});
            assertArrayEquals(new double[] {1, 2, -2, -3, -4, 8}, predictions.margins());
            assertArrayEquals(new int[] {1, 2}, predictions.labels());
            assertArrayEquals(
                    IntStream.range(0, 6)
                            .mapToDouble(k -> predictions.probability(k / 3, k % 3))
                            .toArray(),
                    predictions.probabilities());
            assertEquals(0, model.predict(new float[0]).probabilities().length);
        }
    }

    @Test
    void anExpressionThatThereIsNoRoomToStoreIsStillScored() {
        double[] weights = new double[200];
        Arrays.fill(weights, 1);
        try (Device device = Device.open("cpu", 1, 60_000);
                LinearModel model =
                        LinearModel.create(device, DType.F32, weights, new double[] {0, 1}, Link.IDENTITY)) {
            Predictions predictions = model.predict(
                    device.allocate(DType.F32, 10_000).asMatrix(100, 100).add(2), 100);
            assertEquals(201, predictions.margin(99, 1));
            assertThrows(IllegalStateException.class, predictions::probabilities);
        }
    }
}
