package dev.halfulp.internal.cli;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.scoring.Hits;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Files that are read a chunk at a time, and results that are written a slab at a time. */
class LargeFilesTest {
    @TempDir
    Path folder;

    private final SplittableRandom random = new SplittableRandom(1);

    private NdArray random(Long... shape) {
        NdArray array = NdArray.allocate(List.of(shape), DType.F32);
        for (long i = 0; i < array.length(); i++) {
            array.data().setAtIndex(JAVA_FLOAT, i, random.nextFloat(-1, 1));
        }
        return array;
    }

    private String file(String name, NdArray array) {
        WholeFile.write(folder.resolve(name), new ArrayWriter(array, false)::writeNpy);
        return folder.resolve(name).toString();
    }

    @Test
    void slabsBroadcastAsTheWholeDoesAndMayReplaceTheirInput() {
        // The last slab has one row.
        NdArray x = random(2049L, 1024L);
        NdArray row = random(1024L);
        NdArray column = random(2049L, 1L);
        NdArray flat = random(1L, 1024L);
        String file = file("x.npy", x);
        Cli.output(
                "eval",
                "(x*row+column)*x-flat*max(row)",
                "x=" + file,
                "row=" + file("row.npy", row),
                "column=" + file("column.npy", column),
                "flat=" + file("flat.npy", flat),
                "--device=cpu",
                "-o",
                file);
        float most = -1;
        for (int i = 0; i < 1024; i++) {
            most = Math.max(most, (float) row.get(i));
        }
        try (Input input = Input.open(file)) {
            NdArray result = DataFiles.array(input, ReadOptions.detect(_ -> {})).read(DType.F32);
            assertEquals(x.shape(), result.shape());
            for (long i = 0; i < x.length(); i++) {
                float value = (float) x.get(i);
                float sum = value * (float) row.get(i % 1024) + (float) column.get(i / 1024);
                assertEquals(sum * value - (float) flat.get(i % 1024) * most, (float) result.get(i));
            }
        }
    }

    /** The second chunk has a row of extreme length, which a search by cosine cannot take as it lies. */
    @ParameterizedTest
    @EnumSource
    void aSearchOfALargeFileHasTheBitsOfAnIndex(Metric metric) {
        NdArray base = random(70_000L, 64L);
        NdArray queries = random(3L, 64L);
        for (int i = 0; i < 64; i++) {
            base.set(69_000 * 64L + i, queries.get(i) * 0x1p-140);
        }
        var expected = new StringBuilder("query,rank,id,score\n");
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, 64, DType.F32, metric)) {
            index.add(base.data().toArray(JAVA_FLOAT));
            Hits hits = index.search(queries.data().toArray(JAVA_FLOAT), 50);
            for (int hit = 0; hit < 150; hit++) {
                int query = hit / 50;
                int rank = hit % 50;
                expected.append(query + "," + rank + "," + hits.id(query, rank) + "," + hits.score(query, rank) + "\n");
            }
        }
        String[] command = {
            "knn",
            "--base",
            file("base.npy", base),
            "--queries",
            file("q.npy", queries),
            "-k",
            "50",
            "--metric=" + metric,
            "--device=cpu"
        };
        assertEquals(expected.toString(), Cli.output(command));

        base.set(66_000 * 64L + 5, Double.NEGATIVE_INFINITY);
        file("base.npy", base);
        Cli.assertRefused(2, "base.npy, row 66000: it holds -Infinity", command);
    }

    @Test
    void theRehearsalForTheStartUpCacheSucceeds() {
        assertEquals(ExitStatus.DONE, Rehearsal.run());
    }
}
