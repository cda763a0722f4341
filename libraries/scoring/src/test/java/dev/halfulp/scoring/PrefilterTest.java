package dev.halfulp.scoring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceMemoryException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The life of the int8 copy. The conformance suite holds its bound. */
class PrefilterTest {
    private static final int DIMENSION = 128;
    private static final int ROWS = 1 << 14;
    private static final long ROW_BYTES = (long) ROWS * DIMENSION * Float.BYTES;
    private static final long COPY_BYTES = (long) ROWS * (DIMENSION + 16);

    private final Random random = new Random(1);

    private static Device open(int threads, long limit) {
        Device device = Device.open("cpu", threads, limit);
        assumeTrue(device.description().contains("machine code"), "bytecode has no prefilter");
        return device;
    }

    private float[] rows(int count, float mean) {
        var values = new float[count * DIMENSION];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat(-1, 1) + mean * (i % 3);
        }
        return values;
    }

    @Test
    void theCopyTakesWhatTheManualSaysUnlessItIsOff(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("index");
        try (Device device = open(1, Long.MAX_VALUE)) {
            try (VectorIndex index = VectorIndex.create(device, DIMENSION, DType.F32, Metric.DOT)) {
                index.setPrefilter(false);
                index.add(rows(ROWS, 0));
                assertEquals(ROW_BYTES, device.bytesInUse());
                index.setPrefilter(true);
                assertEquals(ROW_BYTES + COPY_BYTES, device.bytesInUse());
                index.save(file);
            }
            for (boolean on : new boolean[] {true, false}) {
                try (VectorIndex _ = VectorIndex.load(device, file, on)) {
                    assertEquals(ROW_BYTES + (on ? COPY_BYTES : 0), device.bytesInUse());
                }
            }
            assertEquals(0, device.bytesInUse());
        }
    }

    @Test
    void theCopyNeverCostsAnotherBufferItsRoom() {
        try (Device device = open(2, ROW_BYTES + COPY_BYTES);
                VectorIndex index = VectorIndex.create(device, DIMENSION, DType.F32, Metric.L2)) {
            index.add(rows(ROWS, 0));
            float[] query = rows(1, 0);
            List<String> expected = Vectors.list(index.search(query, 5));
            assertThrows(DeviceMemoryException.class, () -> device.allocate(DType.F32, COPY_BYTES));
            assertEquals(ROW_BYTES + COPY_BYTES, device.bytesInUse());

            var searching = new AtomicBoolean(true);
            var searches = CompletableFuture.runAsync(
                    () -> {
                        do {
                            assertEquals(expected, Vectors.list(index.search(query, 5)));
                        } while (searching.get());
                    },
                    work -> Thread.ofPlatform().start(work));
            try {
                for (int round = 0; round < 10; round++) {
                    try (Buffer _ = device.allocate(DType.F32, COPY_BYTES / Float.BYTES)) {
                        index.setPrefilter(true);
                        assertEquals(expected, Vectors.list(index.search(query, 5)));
                    }
                    assertEquals(ROW_BYTES, device.bytesInUse());
                    index.setPrefilter(true);
                    assertEquals(ROW_BYTES + COPY_BYTES, device.bytesInUse());
                }
            } finally {
                searching.set(false);
            }
            searches.join();
        }
    }

    /** The mean drifts as rows are added, in adds that end within a panel. */
    @ParameterizedTest
    @CsvSource({"F32,DOT,1", "F16,COSINE,3", "F32,L2,3"})
    void aChangingIndexGivesTheHitsOfTheFullScan(DType storage, Metric metric, int threads) {
        try (Device device = open(threads, Long.MAX_VALUE);
                VectorIndex filtered = VectorIndex.create(device, DIMENSION, storage, metric);
                VectorIndex full = VectorIndex.create(device, DIMENSION, storage, metric)) {
            full.setPrefilter(false);
            var allowed = new BitSet();
            random.ints(60_000, 0, 50_000).forEach(allowed::set);
            for (int step = 0; step < 12; step++) {
                float[] rows = rows(4099, step * 0.2f);
                long first = filtered.add(rows);
                full.add(rows);
                long[] removed = LongStream.generate(() -> random.nextLong(first + 1))
                        .limit(step == 9 ? 20_000 : 50)
                        .toArray();
                assertEquals(full.remove(removed), filtered.remove(removed));
                float[] queries = rows(1 + step % 3 * 6, random.nextFloat(2));
                int k = step % 4 == 0 ? 300 : 4;
                assertEquals(Vectors.list(full.search(queries, k)), Vectors.list(filtered.search(queries, k)));
                assertEquals(
                        Vectors.list(full.search(queries, k, allowed)),
                        Vectors.list(filtered.search(queries, k, allowed)));
            }
        }
    }
}
