package dev.halfulp.scoring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.halfulp.DType;
import dev.halfulp.Device;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HitsTest {
    private static Hits search(Metric metric, float[] rows, float[] queries) {
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, 2, DType.F32, metric)) {
            index.add(rows);
            return index.search(queries, 30);
        }
    }

    @ParameterizedTest
    @EnumSource(Scaling.class)
    void mergedHitsAreThoseOfOneIndex(Scaling scaling) {
        var random = new Random(1);
        float[] rows = Vectors.whole(random, 100, 2);
        float[] queries = Vectors.whole(random, 4, 2);
        Metric metric = scaling.metric();
        Hits head = search(metric, Arrays.copyOf(rows, 20), queries).scaled(scaling);
        Hits rest = search(metric, Arrays.copyOfRange(rows, 20, 200), queries).scaled(scaling);
        Hits none = search(metric, new float[0], queries).scaled(scaling);
        assertEquals(
                Vectors.list(search(metric, rows, queries).scaled(scaling)),
                Vectors.list(Hits.merge(List.of(rest, none, head, head), new long[] {10, 0, 0, 0}, 30)));
    }

    @Test
    void onlyHitsOfOneKindMerge() {
        Hits l2 = search(Metric.L2, new float[2], new float[2]);
        for (Hits other : List.of(
                search(Metric.DOT, new float[2], new float[2]),
                search(Metric.L2, new float[2], new float[4]),
                l2.scaled(Scaling.EUCLIDEAN))) {
            assertThrows(IllegalArgumentException.class, () -> Hits.merge(List.of(l2, other), new long[2], 1));
        }
        assertThrows(IllegalArgumentException.class, () -> Hits.merge(List.of(l2), new long[2], 1));
        assertThrows(IllegalArgumentException.class, () -> Hits.merge(List.of(), new long[0], 1));
        assertThrows(IllegalArgumentException.class, () -> Hits.merge(List.of(l2), new long[1], 0));
    }
}
