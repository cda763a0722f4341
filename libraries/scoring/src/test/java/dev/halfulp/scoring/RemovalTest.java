package dev.halfulp.scoring;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemovalTest {
    @TempDir
    Path folder;

    /** The oracle never removes, and is searched with a filter. Small whole numbers make many ties. */
    @ParameterizedTest
    @CsvSource({"F32,DOT,3", "F16,L2,64", "F32,COSINE,70", "F16,COSINE,5"})
    void anIndexAfterAnyChangesSearchesAsOneFilteredToItsRows(DType storage, Metric metric, int dimension) {
        var random = new Random(dimension);
        var present = new BitSet();
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, dimension, storage, metric);
                VectorIndex all = VectorIndex.create(device, dimension, storage, metric)) {
            for (int round = 0; round < 60; round++) {
                float[] rows = Vectors.whole(random, random.nextInt(round % 7 == 0 ? 1500 : 100), dimension);
                assertEquals(all.add(rows), index.add(rows));
                int issued = (int) all.size();
                present.set(issued - rows.length / dimension, issued);

                int from = random.nextInt(issued);
                double share = Math.min(1, 1.3 * random.nextDouble());
                long[] ids = LongStream.range(from, Math.min(issued, from + random.nextInt(900)))
                        .filter(_ -> random.nextDouble() < share)
                        .toArray();
                int before = present.cardinality();
                LongStream.of(ids).forEach(id -> present.clear((int) id));
                assertEquals(before - present.cardinality(), index.remove(ids));
                assertEquals(present.cardinality(), index.size());

                float[] queries = Vectors.whole(random, 3, dimension);
                int k = round % 10 == 0 ? issued : 20;
                assertEquals(Vectors.list(all.search(queries, k, present)), Vectors.list(index.search(queries, k)));

                var allowed = new BitSet();
                random.ints(200, 0, issued).forEach(allowed::set);
                long[] listed = allowed.stream().asLongStream().toArray();
                Hits filtered = index.search(queries, k, allowed);
                allowed.and(present);
                List<String> expected = Vectors.list(all.search(queries, k, allowed));
                assertEquals(expected, Vectors.list(filtered));
                assertEquals(expected, Vectors.list(index.rescore(queries, new long[][] {listed, listed, listed}, k)));
                for (long id : listed) {
                    assertArrayEquals(
                            present.get((int) id) ? all.row(id).orElseThrow() : null,
                            index.row(id).orElse(null));
                }
            }
        }
    }

    @Test
    void aRowComesBackAsItIsStored() {
        try (Device device = Device.open("cpu");
                VectorIndex floats = VectorIndex.create(device, 2, DType.F32, Metric.COSINE);
                VectorIndex halves = VectorIndex.create(device, 2, DType.F16, Metric.DOT)) {
            assertTrue(floats.row(0).isEmpty());
            floats.add(new float[] {0.1f, -0f, 0x1p-100f, 0});
            halves.add(new float[] {0.1f, -0f});
            assertArrayEquals(new float[] {0.1f, -0f}, floats.row(0).orElseThrow());
            assertArrayEquals(new float[] {0x1p-4f, 0}, floats.row(1).orElseThrow());
            assertArrayEquals(new float[] {0x1.998p-4f, -0f}, halves.row(0).orElseThrow());
            assertTrue(halves.row(-1).isEmpty() && halves.row(1).isEmpty());
        }
    }

    @Test
    void anUnknownIdRemovesNothingAndNoIdReturns() {
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, 1, DType.F32, Metric.DOT)) {
            index.add(new float[] {1, 2, 3});
            assertThrows(IndexOutOfBoundsException.class, () -> index.remove(0, 3));
            assertThrows(IndexOutOfBoundsException.class, () -> index.remove(-1));
            assertEquals(3, index.remove(2, 0, 1, 1));
            assertEquals(0, index.remove(1));
            assertEquals(0, device.bytesInUse());
            assertEquals(0, index.search(new float[] {1}, 1).count(0));
            assertEquals(3, index.add(new float[] {4}));
        }
    }

    /** One row in a hundred stays for good, and so pins every segment that is not copied. */
    @Test
    void memoryFollowsTheRowsThatRemain() {
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, 64, DType.F32, Metric.DOT)) {
            for (int round = 0; round < 200; round++) {
                long first = index.add(new float[64 * 500]);
                index.remove(LongStream.range(first, first + 500)
                        .filter(id -> id % 100 > 0)
                        .toArray());
                assertTrue(device.bytesInUse() <= 2 * 256 * index.size() + (1 << 16), "round " + round);
            }
            assertEquals(1000, index.size());
        }
    }

    @Test
    void aFullDeviceStillRemovesAndGivesMemoryBackLater() {
        try (Device device = Device.open("cpu", 1, 300_000);
                VectorIndex index = VectorIndex.create(device, 64, DType.F32, Metric.DOT)) {
            index.add(new float[64 * 1000]);
            assertEquals(500, index.remove(LongStream.range(0, 500).toArray()));
            assertEquals(256 * 1000, device.bytesInUse());
            assertEquals(500, index.search(new float[64], 1).id(0, 0));
            index.remove(LongStream.range(500, 900).toArray());
            assertEquals(256 * 100, device.bytesInUse());
        }
    }

    /** A window of rows moves on, each with its id as its first element. The larger index shares its scans. */
    @ParameterizedTest
    @ValueSource(ints = {64, 4096})
    void searchesAndSavesSeeOnlyWholeRemovals(int dimension) {
        int step = 300;
        var changing = new AtomicBoolean(true);
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, dimension, DType.F32, Metric.DOT);
                ExecutorService pool = Executors.newFixedThreadPool(3)) {
            List<CompletableFuture<Void>> readers = IntStream.range(0, 3)
                    .mapToObj(reader -> CompletableFuture.runAsync(
                            () -> {
                                do {
                                    if (reader > 0) {
                                        checkWindow(index, step);
                                    } else {
                                        checkSaved(device, index, step);
                                    }
                                } while (changing.get());
                            },
                            pool))
                    .toList();
            try {
                for (int first = 0; first < 30 * step; first += step) {
                    var rows = new float[step * dimension];
                    for (int row = 0; row < step; row++) {
                        rows[row * dimension] = first + row;
                    }
                    index.add(rows);
                    index.remove(LongStream.range(first - 8L * step, first - 7L * step)
                            .filter(id -> id >= 0)
                            .toArray());
                }
            } finally {
                changing.set(false);
            }
            readers.forEach(CompletableFuture::join);
            index.remove(LongStream.range(0, 30L * step).toArray());
            assertEquals(0, device.bytesInUse());
        }
    }

    private void checkSaved(Device device, VectorIndex index, int step) {
        try {
            index.save(folder.resolve("window"));
            try (VectorIndex loaded = VectorIndex.load(device, folder.resolve("window"))) {
                checkWindow(loaded, step);
            }
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static void checkWindow(VectorIndex index, int step) {
        Hits hits = index.search(Arrays.copyOf(new float[] {-1}, index.dimension()), 10 * step);
        assertEquals(0, hits.count(0) % step);
        for (int rank = 0; rank < hits.count(0); rank++) {
            assertEquals(hits.id(0, 0) / step * step + rank, hits.id(0, rank));
            assertEquals((float) -hits.id(0, rank), hits.score(0, rank));
        }
    }
}
