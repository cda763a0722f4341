package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexTest {
    @TempDir
    Path folder;

    /** A tilde stands for the folder. */
    private String[] words(String line) {
        return Stream.of(line.strip().split(" +"))
                .map(word -> word.replace("~", folder + "/"))
                .toArray(String[]::new);
    }

    private String run(String line) {
        return Cli.output(words(line));
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    private List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "vectors/siftsmall/siftsmall_query.fvecs,--metric l2,''",
        "vectors/siftsmall/siftsmall_query.fvecs,--metric cosine --storage f16,--scaling cosine",
        "vectors/glove/glove.6B.100d_100.txt,--metric cosine,''",
        "vectors/ngt-sift5k/sift-query-3.tsv,--metric dot --columns 0-99,--columns 0-99",
        "libsvm/liblinear/heart_scale,--metric dot --storage f16,''"
    })
    void anIndexGivesWhatItsBaseDoes(String name, String saving, String searching) {
        Path file = Needs.sharedData(name);
        run("index --base " + file + " -o ~i --device cpu " + saving);
        String search = "knn -k 3 --queries " + file + " ";
        assertEquals(
                run(search + "--base " + file + " " + saving + (saving.endsWith(searching) ? "" : " " + searching)),
                run(search + "--index ~i " + searching));
    }

    @Test
    void idsAndColumnNamesAreKeptThroughJava() throws IOException {
        write("base.csv", "id,a,b\n007,1,0\n\"x,\ny\",0,2\n=1+1,1,1\ngone,9,9\n");
        write("q.csv", "B,note,A\n2,hello,1\n");
        run("index --base ~base.csv --id-column id --metric dot -o ~i");
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.load(device, folder.resolve("i"))) {
            assertEquals(Optional.of("=1+1"), index.name(2));
            index.remove(3);
            index.add(new float[] {0, 1});
            index.save(folder.resolve("i"));
        }
        assertEquals(
                "query,rank,id,score\n0,0,\"x,\ny\",4.0\n0,1,'=1+1,3.0\n0,2,4,2.0\n0,3,007,1.0\n",
                run("knn --index ~i --queries ~q.csv -k 9"));
    }

    /** Only the later blocks have gaps in their ids. */
    @Test
    void anIndexOfManyBlocksKeepsItsIdsAndTies() throws IOException {
        var rows = new float[100_000];
        rows[3] = rows[40_000] = rows[40_001] = rows[99_999] = 1;
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, 1, DType.F32, Metric.DOT)) {
            index.add(rows);
            index.remove(40_000);
            index.save(folder.resolve("i"));
        }
        write("q.txt", "1");
        assertEquals(
                "query,rank,id,score\n0,0,3,1.0\n0,1,40001,1.0\n0,2,99999,1.0\n0,3,0,0.0\n",
                run("knn --index ~i --queries ~q.txt -k 4"));
    }

    @Test
    void sparseQueriesMayBeWiderThanASparseBase() throws IOException {
        write("base.svm", "1 1:1\n".repeat(99) + "0 2:3\n");
        write("q.svm", "1 2:3 100000:4\n");
        run("index --base ~base.svm --metric l2 -o ~i");
        assertEquals("query,rank,id,score\n0,0,99,16.0\n0,1,0,26.0\n", run("knn --index ~i --queries ~q.svm -k 2"));
        write("q.txt", "1");
        Cli.assertRefused(2, "dimensions differ", words("knn --index ~i --queries ~q.txt -k 2"));
    }

    @Test
    void faultsAreNamedAndLoseNothing() throws IOException {
        write("base", "1 2\n3 4\n");
        write("nan", "1 2\n3 nan\n");
        run("index --base ~base --metric l2 -o ~i");
        byte[] saved = Files.readAllBytes(folder.resolve("i"));
        Files.write(folder.resolve("cut"), Arrays.copyOf(saved, saved.length - 1));
        Map.of(
                        "index --base ~nan --metric l2 -o ~i", "nan, line 2: it holds NaN",
                        "index --base ~base --metric l2 -o ~base", "it is the base",
                        "index --base ~base --metric l2 -o ~no/i", "its folder does not exist",
                        "knn --queries ~base -k 1 --index ~cut", "cut: it is truncated",
                        "knn --queries ~base -k 1 --index ~base", "base: it is not a halfulp index",
                        "knn --queries ~base -k 1 --index ~i --metric dot", "saved with --metric l2, not dot",
                        "knn --queries ~base -k 1 --index ~i --scaling cosine", "needs --metric",
                        "knn --queries ~base -k 1 --index ~i --base ~base", "either --base or --index",
                        "knn --queries ~base -k 1 --base ~base", "--base needs --metric",
                        "knn --queries ~base -k 1 --base ~i --metric l2", "knn --index")
                .forEach((line, cause) -> Cli.assertRefused(2, cause, words(line)));
        assertEquals(List.of("base", "cut", "i", "nan"), files());
        assertEquals("query,rank,id,score\n0,0,0,0.0\n1,0,1,0.0\n", run("knn --queries ~base -k 1 --index ~i"));
    }

    /** A limit on the size of files fails a write as a full disk does. */
    @Test
    void aWriteThatFailsKeepsTheOldFile() throws IOException {
        write("base", "1 2\n".repeat(50_000));
        write("i", "old");
        Subprocess result = Subprocess.run(
                Map.of(),
                Stream.concat(
                                Stream.of(
                                        "sh",
                                        "-c",
                                        "ulimit -f 200; exec \"$@\"",
                                        "sh",
                                        Subprocess.JAVA,
                                        "-cp",
                                        System.getProperty("java.class.path"),
                                        Main.class.getName()),
                                Stream.of(words("index --base ~base --metric l2 -o ~i")))
                        .toList());
        assertEquals(2, result.status(), result.err());
        assertTrue(result.err().contains(folder + "/i: "), result.err());
        assertEquals("old", Files.readString(folder.resolve("i")));
        assertEquals(List.of("base", "i"), files());
    }
}
