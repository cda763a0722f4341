package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PredictTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"0, 1", "6, -1", "1, 2", "4, 1", "11, 1"})
    void agreesWithLiblinear(String solver, String bias) throws IOException {
        Needs.tools(Tool.LIBLINEAR_TRAIN, Tool.LIBLINEAR_PREDICT);
        boolean logistic = solver.matches("[06]");
        for (String name : List.of("liblinear/heart_scale", "liblinear-java/iris.scale")) {
            String data = Needs.sharedData("libsvm/" + name).toString();
            String model = folder.resolve("model").toString();
            List<String> theirs;
            try (var workspace = new Workspace()) {
                workspace.run(Tool.LIBLINEAR_TRAIN, "-q", "-s", solver, "-B", bias, data, model);
                workspace.run(Tool.LIBLINEAR_PREDICT, "-b", logistic ? "1" : "0", data, model, "out");
                theirs = workspace.read("out").lines().toList();
            }
            for (String transform : List.of("x", "x*1")) {
                List<String> ours = Cli.output(
                                "predict",
                                "--model",
                                model,
                                "--data",
                                data,
                                "--transform",
                                transform,
                                logistic ? "--probabilities" : "--device=cpu")
                        .lines()
                        .toList();
                assertEquals(
                        logistic ? theirs.getFirst().replace("labels", "label").replace(" ", ",p_") : "label",
                        ours.getFirst());
                assertArrayEquals(
                        numbers(theirs.subList(logistic ? 1 : 0, theirs.size())),
                        numbers(ours.subList(1, ours.size())),
                        1e-5);
            }
        }
    }

    private static double[] numbers(List<String> lines) {
        return lines.stream()
                .flatMap(line -> Stream.of(line.split("[ ,]")))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    private String[] predict(String rows, String more) throws IOException {
        NdArray weights = NdArray.allocate(List.of(2L), DType.F32);
        weights.set(0, 1);
        weights.set(1, -2);
        WholeFile.write(folder.resolve("w.npy"), new ArrayWriter(weights, false)::writeNpy);
        Files.writeString(folder.resolve("mean.txt"), "1\n2\n");
        String data =
                Files.writeString(folder.resolve("rows.csv"), "id,a,b\n" + rows).toString();
        return Stream.concat(
                        Stream.of("predict", "--model", folder + "/w.npy", "--data", data, "--id-column", "0"),
                        Stream.of(more.split(" ")).map(word -> word.replace("FOLDER", folder.toString())))
                .toArray(String[]::new);
    }

    @Test
    void weightsWithATransform() throws IOException {
        assertEquals(
                "id,label,p_0,p_1,score\n007,0,0.5,0.5,0.0\nb,1,0.11920292,0.8807971,2.0\n",
                Cli.output(
                        predict(
                                "007,1,3\nb,3,2\n",
                                "--link logistic --bias 1 --probabilities --scores --transform (x-mean)/sd mean=FOLDER/mean.txt sd=2")));
        assertEquals("id,label\nb,-1.0\n", Cli.output(predict("b,3,2\n", "--bias 0")));
    }

    @Test
    void aNaNNeverBecomesALabel() throws IOException {
        Cli.assertRefused(
                2, "rows.csv, line 2: its margin is NaN", predict("a,-5,1\n", "--link logistic --transform log1p(x)"));
        Cli.assertRefused(2, "no reduction but along axis 1", predict("a,1,1\n", "--transform x-mean(x)"));
        Cli.assertRefused(2, "needs a logistic or softmax model", predict("a,1,1\n", "--probabilities"));
    }
}
