package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Indices;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Recording;
import dev.halfulp.simulator.SimulatedDriver;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Recorded launches, against the stand-in driver. None of this is a GPU run. */
class RecordingTest {
    private final SimulatedDriver driver = new SimulatedDriver();
    private final Backend backend = new CudaProvider(() -> driver).open(0, 1);
    private final Device card = Internals.device(backend);
    private final Buffer x = card.upload(new float[] {1, 2, 3, 4});

    @AfterEach
    void everythingIsGivenBack() {
        card.close();
        assertEquals(List.of(), driver.complaints());
        assertEquals(0, driver.resourcesHeld());
    }

    @Test
    void aReplayIsOneCallHoweverManyLaunches() {
        try (Recording recording = backend.record(() -> IntStream.range(0, 30).forEach(k -> x.assign(x.add(k))))) {
            assertEquals(0, driver.launches());
            int before = driver.calls();
            recording.replay();
            // The others push the context, wait, and pop it.
            assertEquals(4, driver.calls() - before);
            assertArrayEquals(new float[] {436, 437, 438, 439}, x.toFloatArray());
            x.copyFrom(new float[4]);
            recording.replay();
            assertArrayEquals(new float[] {435, 435, 435, 435}, x.toFloatArray());
        }
    }

    /** A scatter uploads its groups, and the temporary is cleared. The recording is left for the device to close. */
    @Test
    void temporariesAndUploadsOfTheWorkAreKept() {
        Indices indices = card.uploadIndices(new int[] {0, 0, 3, 0});
        Recording recording = backend.record(() -> {
            try (Buffer sums = card.allocate(DType.F32, 4)) {
                sums.scatterAdd(indices, x);
                x.assign(x.add(sums));
            }
            try (Buffer other = card.allocate(DType.F32, 4)) {
                x.assign(x.add(other).add(1));
            }
        });
        recording.replay();
        IntStream.range(0, 4).forEach(_ -> card.upload(new float[] {9, 9, 9, 9}));
        int before = driver.calls();
        recording.replay();
        assertEquals(3 + 4, driver.calls() - before, "two clears and two graphs");
        assertArrayEquals(new float[] {30, 4, 5, 13}, x.toFloatArray());
    }

    @Test
    void workThatWaitsForAResultIsRunInFull() {
        try (Recording recording = backend.record(() -> {
            x.assign(x.add(1));
            x.assign(x.add(x.sum()));
        })) {
            assertArrayEquals(new float[] {1, 2, 3, 4}, x.toFloatArray());
            recording.replay();
            recording.replay();
            assertArrayEquals(new float[] {91, 92, 93, 94}, x.toFloatArray());
        }
    }

    @Test
    void aRecordingThatIsClosedUnderItsReplayStillRuns() {
        Recording recording = backend.record(() -> x.assign(x.add(1)));
        Internals.engine(card).runBatch(() -> {
            recording.replay();
            recording.close();
            assertThrows(IllegalStateException.class, recording::replay);
        });
        assertArrayEquals(new float[] {2, 3, 4, 5}, x.toFloatArray());
    }
}
