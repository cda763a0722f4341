package dev.halfulp.scoring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceMemoryException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorIndexTest {
    private static final int DIMENSION = 64;
    private static final int BATCH = 10_000;

    @ParameterizedTest
    @ValueSource(floats = {Float.MIN_VALUE, 1e-40f, 1e-30f, 1, 1e38f, Float.MAX_VALUE})
    void aCosineDoesNotDependOnTheLengthOfEitherVector(float size) {
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, 2, DType.F32, Metric.COSINE)) {
            float[] rows = {3, 4, size, size};
            index.add(rows);
            assertEquals(size, rows[3]);
            Hits hits = index.search(rows, 2);
            for (int query = 0; query < 2; query++) {
                assertEquals(query, hits.id(query, 0));
                assertEquals(1, hits.score(query, 0), 1e-7);
                assertEquals(0.7 * Math.sqrt(2), hits.score(query, 1), 1e-7);
            }
        }
    }

    @Test
    void aModelNeedsAType() {
        try (Device device = Device.open("cpu")) {
            assertThrows(
                    NullPointerException.class,
                    () -> LinearModel.create(device, null, new double[1], new double[1], Link.IDENTITY));
        }
    }

    @Test
    void searchesLeaveNoNativeMemoryToTheCollector() {
        BufferPoolMXBean direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .findFirst()
                .orElseThrow();
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, DIMENSION, DType.F32, Metric.DOT)) {
            index.add(new float[DIMENSION]);
            long least = direct.getMemoryUsed();
            for (int search = 0; search < 2000; search++) {
                index.search(new float[8 * DIMENSION], 1);
                long used = direct.getMemoryUsed();
                least = Math.min(least, used);
                assertTrue(used - least <= 8 << 20, (used - least) + " bytes are left after search " + search);
            }
        }
    }

    /** Large enough in the end for searches to share scans. Each add has rows that outscore all before. */
    @Test
    void searchesFromManyThreadsSeeOnlyWholeAdds() {
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, DIMENSION, DType.F32, Metric.DOT);
                ExecutorService pool = Executors.newFixedThreadPool(8)) {
            var adding = new AtomicBoolean(true);
            List<CompletableFuture<Void>> searchers = IntStream.rangeClosed(1, 8)
                    .mapToObj(k -> CompletableFuture.runAsync(
                            () -> {
                                var query = new float[DIMENSION];
                                query[0] = k;
                                for (int after = 0; after < 5; after += adding.get() ? 0 : 1) {
                                    Hits hits = index.search(query, k);
                                    if (hits.count(0) > 0) {
                                        assertEquals(k, hits.count(0));
                                        assertEquals(BATCH - 1, hits.id(0, 0) % BATCH);
                                        assertEquals((float) (k * hits.id(0, k - 1)), hits.score(0, k - 1));
                                    }
                                }
                            },
                            pool))
                    .toList();
            try {
                for (int first = 0; first < 16 * BATCH; first += BATCH) {
                    var rows = new float[BATCH * DIMENSION];
                    for (int row = 0; row < BATCH; row++) {
                        rows[row * DIMENSION] = first + row;
                    }
                    assertEquals(first, index.add(rows));
                }
            } finally {
                adding.set(false);
            }
            searchers.forEach(CompletableFuture::join);
        }
    }

    @Test
    void anAddThatDoesNotFitAddsNothing() {
        try (Device device = Device.open("cpu", 1, 100_000);
                VectorIndex index = VectorIndex.create(device, DIMENSION, DType.F32, Metric.L2)) {
            index.add(new float[DIMENSION]);
            long before = device.bytesInUse();
            assertThrows(DeviceMemoryException.class, () -> index.add(new float[1000 * DIMENSION]));
            assertEquals(before, device.bytesInUse());
            assertEquals(1, index.search(new float[DIMENSION], 5).count(0));
            assertEquals(1, index.add(new float[DIMENSION]));
        }
    }
}
