package dev.halfulp.internal.conformance;

import dev.halfulp.Device;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Far more random graphs than a slow device can be given. */
class RandomGraphsTest {
    @Test
    void everyWayOfRunningAGraphGivesItsElements() {
        check(0, 250);
    }

    @Test
    @Tag("full")
    void soDoManyMore() {
        check(250, 10_000);
    }

    private static void check(int firstSeed, int endSeed) {
        try (Device device = Device.open("cpu", 2, Long.MAX_VALUE)) {
            for (int seed = firstSeed; seed < endSeed; seed++) {
                GraphCases.random(device, seed, seed % 4 == 0 ? 8000 : 300);
            }
        }
    }
}
