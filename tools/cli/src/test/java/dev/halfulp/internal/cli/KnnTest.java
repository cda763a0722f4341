package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KnnTest {
    @TempDir
    Path folder;

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static String[] knn(String base, String queries, String more) {
        return Stream.concat(Stream.of("knn", "--base", base, "--queries", queries), Stream.of(more.split(" ")))
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @ValueSource(strings = {"f32", "f16"})
    void reproducesThePublishedNeighbours(String storage) throws IOException {
        Path data = Needs.sharedData("vectors/ngt-sift5k");
        List<String> found = Cli.output(knn(
                        data + "/sift-dataset-5k.tsv",
                        data + "/sift-query-3.tsv",
                        "-k 20 --metric l2 --columns 0-127 --storage " + storage))
                .lines()
                .skip(1)
                .toList();
        List<String> published = Files.readAllLines(data.resolve("published-top20.tsv"));
        assertEquals(published.size(), found.size());
        for (int i = 0; i < found.size(); i++) {
            double[] ours = Stream.of(found.get(i).split(","))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            assertArrayEquals(
                    Stream.of(published.get(i).split("\t"))
                            .mapToDouble(Double::parseDouble)
                            .toArray(),
                    new double[] {ours[0] + 1, ours[1] + 1, ours[2] + 1, Math.sqrt(ours[3])},
                    1e-3);
        }
    }

    @Test
    void everyVectorOfOtherProgramsFilesIsNearestToItself() {
        for (String name : List.of(
                "vectors/siftsmall/siftsmall_query.fvecs",
                "vectors/siftsmall/siftsmall_groundtruth.ivecs",
                "vectors/glove/glove.6B.100d_100.txt",
                "libsvm/liblinear/heart_scale")) {
            String file = Needs.sharedData(name).toString();
            List<String> hits = Cli.output(knn(file, file, "-k 1 --metric l2"))
                    .lines()
                    .skip(1)
                    .toList();
            assertTrue(hits.size() >= 100 && hits.stream().allMatch(hit -> hit.endsWith(",0.0")), name);
            assertEquals(name.contains("glove") ? "1,0,\",\",0.0" : "1,0,1,0.0", hits.get(1));
        }
    }

    @Test
    void idsStayText() throws IOException {
        String base = file("base.csv", "id;a;b\n007;1,5;0\n911320502;0;2\n\"a,b\";1;1\n");
        assertEquals(
                "query,rank,id,score\n0,0,911320502,4.0\n0,1,\"a,b\",3.0\n0,2,007,1.5\n",
                Cli.output(knn(base, file("q.txt", "1.0 2"), "-k 5 --metric dot --id-column id")));
    }

    @Test
    void idsWithQuotesAndLineEndsStayOneCell() throws IOException {
        String base = file("base.csv", "id,a\n\"x\"\"y\",3\n\"two\nlines\",2\n=1+1,1\n");
        assertEquals(
                "query,rank,id,score\n0,0,\"x\"\"y\",3.0\n0,1,\"two\nlines\",2.0\n0,2,'=1+1,1.0\n",
                Cli.output(knn(base, file("q.txt", "1"), "-k 5 --metric dot --id-column id")));
    }

    @Test
    void aFileOfManyChunksKeepsTiesInOrder() throws IOException {
        NdArray rows = NdArray.allocate(List.of(200_000L, 1L), DType.F32);
        LongStream.of(3, 70_000, 199_999).forEach(row -> rows.set(row, row == 3 ? 1 : 2));
        WholeFile.write(folder.resolve("base.npy"), new ArrayWriter(rows, false)::writeNpy);
        assertEquals(
                "query,rank,id,score\n0,0,70000,2.0\n0,1,199999,2.0\n0,2,3,1.0\n0,3,0,0.0\n",
                Cli.output(knn(folder + "/base.npy", file("q.txt", "1"), "-k 4 --metric dot")));
    }

    @Test
    void faultsNameTheFileAndLine() throws IOException {
        String queries = file("q.txt", "1 2");
        String options = "-k 1 --metric dot --storage f16";
        Cli.assertRefused(2, "nan.txt, line 3: it holds NaN", knn(file("nan.txt", "1 2\n\n3 nan\n"), queries, options));
        Cli.assertRefused(
                2, "big.txt, line 2: it holds 70000", knn(file("big.txt", "1 2\n3 70000\n"), queries, options));
        Cli.assertRefused(2, "dimensions differ", knn(file("wide.txt", "1 2 3\n"), queries, options));
        Cli.assertRefused(
                2,
                "gives 999999999999 vectors, and 1 follow",
                knn(file("w.vec", "999999999999 2\nword 1 2\n"), queries, options));
        Cli.assertRefused(2, "truncated or damaged", knn(file("v.fvecs", "\2\0\0\0abcdefg"), queries, options));
    }

    @Test
    void hitsThatWouldFillTheHeapAreRefusedAtOnce() throws IOException {
        Subprocess result = Subprocess.java(
                Map.of(),
                List.of("-Xmx256m"),
                Main.class,
                knn(
                        file("base.txt", "1.5\n".repeat(20_000)),
                        file("q.txt", "2.5\n".repeat(1000)),
                        "-k 10000 --metric dot --device cpu"));
        assertEquals(2, result.status(), result.err());
        assertTrue(result.err().contains("10000 hits for each of 1000 queries would take 160 MB"), result.err());
    }

    @Test
    void theBaseAndTheQueriesHaveAFormatEach() throws IOException {
        String base = file("base", "1 1:1\n1 2:1\n");
        String nearest = "query,rank,id,score\n0,0,1,2.5\n";
        assertEquals(nearest, Cli.output(knn(base, file("q.csv", "0.5,2.5"), "-k 1 --metric dot --format libsvm")));
        assertEquals(nearest, Cli.output(knn(base, file("q", "[0.5, 2.5]"), "-k 1 --metric dot --query-format jsonl")));
    }
}
