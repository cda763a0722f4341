package dev.halfulp.scoring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.halfulp.DType;
import dev.halfulp.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeysTest {
    @AutoClose
    final Device device = Device.open("cpu");

    @AutoClose
    final VectorIndex index = VectorIndex.create(device, 1, DType.F32, Metric.L2);

    @Test
    void keysFollowTheirRowsThroughGrowthCompactionAndAFile(@TempDir Path folder) throws IOException {
        index.add(new float[] {0});
        for (int id = 1; id < 20_001; id += 500) {
            var rows = new float[500];
            for (int k = 0; k < rows.length; k++) {
                rows[k] = id + k;
            }
            assertEquals(
                    id,
                    index.add(
                            LongStream.range(id, id + 500)
                                    .mapToObj(k -> "é" + k)
                                    .toList(),
                            rows));
        }
        index.add(new float[] {-5});
        index.remove(LongStream.range(1, 10_000).map(k -> 2 * k).toArray());
        index.save(folder.resolve("index"));
        try (VectorIndex loaded = VectorIndex.load(device, folder.resolve("index"))) {
            for (VectorIndex each : List.of(index, loaded)) {
                assertEquals(
                        Optional.of("é12345"),
                        each.name(each.search(new float[] {12345}, 1).id(0, 0)));
                assertEquals(OptionalLong.of(19_999), each.find("é19999"));
                assertEquals(OptionalLong.empty(), each.find("é2"));
                assertEquals(List.of(Optional.empty(), Optional.empty()), List.of(each.name(0), each.name(20_001)));
                assertEquals(20_002, each.add(List.of("é2"), new float[] {2}));
                each.remove(2);
                assertEquals(OptionalLong.of(20_002), each.find("é2"));
            }
        }
    }

    @Test
    void aRefusedAddLeavesNoRowAndNoKey() {
        index.add(List.of("a"), new float[] {1});
        for (List<String> keys : List.of(List.of("b", "a"), List.of("b", "b"), List.of("b"), List.of("b", "\ud800"))) {
            assertThrows(IllegalArgumentException.class, () -> index.add(keys, new float[2]));
        }
        assertThrows(IllegalArgumentException.class, () -> index.add(List.of("b"), new float[] {Float.NaN}));
        assertEquals(1, index.size());
        assertEquals(OptionalLong.empty(), index.find("b"));
        assertEquals(Optional.empty(), index.name(index.add(new float[1])));
    }
}
