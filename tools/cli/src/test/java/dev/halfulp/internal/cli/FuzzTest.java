package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.testing.Mutations;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged input to every parser, in a JVM with little memory. Each run ends soon, with a result or with one line. */
class FuzzTest {
    private static final int SECONDS_A_RUN = 60;

    /** A valid input, and the command that takes it: {@code TEXT} is the input itself, and {@code FILE} a file of it. */
    private record Target(String fileName, String valid, String command) {}

    private static final String NPY =
            "\223NUMPY\1\0\076\0{'descr': '<i2', 'fortran_order': True, 'shape': (3, 2), }   \n\1\0\2\0\3\0\4\0\5\0\6\0";
    private static final String KNN = "knn --base FILE --queries HERE/query.csv -k 2 --metric cosine";
    private static final List<Target> TARGETS = List.of(
            new Target(
                    "unused",
                    "sum(where(x>=1.5e0,log(x)**2,-x)@x)/max(abs(x),axis=0,keepdims=True)+0x1p-3",
                    "eval TEXT x=HERE/query.csv"),
            new Target("unused", "b,0-1", "eval x x=HERE/query.csv --columns TEXT"),
            new Target("unused", "-12.5e-1", "eval x --dtype f16 x=TEXT"),
            new Target("array.npy", NPY, "eval sum(x,axis=0) x=FILE"),
            new Target("rows.npy", NPY, KNN),
            new Target(
                    "table.csv", "Title\r\na;b\r\n1,5;\"2\"\r\n\r\n# note\r\n-3e2;4\r\n", "eval x --dtype f16 x=FILE"),
            new Target("rows.csv", "id,a,b\nx,1.5,2\ny,3,4\n", KNN + " --id-column id"),
            new Target("rows.fvecs", "\2\0\0\0\0\0\200?\0\0\0@".repeat(3), KNN),
            new Target("rows.vec", "2 2\nthe 0.5 1\nof -1 2e0\n", KNN),
            new Target("rows.libsvm", "+1 1:0.5 2:1\n-1 qid:3 2:-1 # note\n", KNN),
            new Target("data.libsvm", "+1 1:0.5 2:1\n-1 2:-1\n", "predict --model HERE/valid.model --data FILE"),
            new Target(
                    "valid.model",
                    "solver_type L2R_LR\nnr_class 2\nlabel 1 -1\nnr_feature 2\nbias 1\nw\n0.5\n-1\n2\n",
                    "predict --model FILE --data HERE/query.csv --probabilities"));

    @TempDir
    Path folder;

    @Test
    void briefly() {
        fuzz(250);
    }

    @Tag("full")
    @Test
    void atLength() {
        fuzz(20_000);
    }

    private void fuzz(int seeds) {
        List<String> flags = List.of("-Xmx128m", "-XX:MaxDirectMemorySize=128m");
        Subprocess result = Subprocess.java(Map.of(), flags, Runs.class, folder.toString(), Integer.toString(seeds));
        assertEquals(0, result.status(), result.err());
        assertEquals("", result.out() + result.err());
    }

    static final class Runs {
        private Runs() {}

        /** Prints each run that went wrong. Seed 0 is the valid input, which must succeed. */
        static void main(String[] arguments) throws IOException {
            Path here = Path.of(arguments[0]);
            Files.writeString(here.resolve("query.csv"), "a,b\n1.0,2\n");
            Files.writeString(here.resolve("valid.model"), TARGETS.getLast().valid());
            for (Target target : TARGETS) {
                for (int seed = 0; seed <= Integer.parseInt(arguments[1]); seed++) {
                    Subprocess result =
                            run(target, seed == 0 ? target.valid() : Mutations.of(target.valid(), seed), here);
                    if (result.status() != 0
                            && (seed == 0
                                    || result.status() != 2
                                    || result.err().lines().count() != 1)) {
                        System.out.println(
                                target.command() + " on " + target.fileName() + ", seed " + seed + ": " + result.err());
                    }
                }
            }
        }

        private static Subprocess run(Target target, String input, Path here) throws IOException {
            Path file = here.resolve(target.fileName());
            // An earlier run may still have the old one mapped.
            Files.deleteIfExists(file);
            Files.write(file, Mutations.bytes(input));
            String[] words = Stream.of((target.command() + " --device reference").split(" "))
                    .map(word -> word.replace("HERE", here.toString())
                            .replace("FILE", file.toString())
                            .replace("TEXT", input))
                    .toArray(String[]::new);
            return CompletableFuture.supplyAsync(() -> Cli.run(words))
                    .orTimeout(SECONDS_A_RUN, TimeUnit.SECONDS)
                    .join();
        }
    }
}
