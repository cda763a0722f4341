package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What scikit-learn and CatBoost export agrees with the library that trained it. */
class ExportedPipelinesTest {
    private static final double TOLERANCE = 1e-4;

    @TestFactory
    Stream<DynamicTest> eachAgreesWithItsLibrary() throws IOException {
        List<Path> folders;
        try (Stream<Path> all = Files.list(Needs.sharedData("tabular"))) {
            folders = all.filter(Files::isDirectory).sorted().toList();
        }
        return folders.stream()
                .map(folder -> DynamicTest.dynamicTest(folder.getFileName().toString(), () -> check(folder)));
    }

    private static void check(Path folder) throws IOException {
        String kind = Files.readString(folder.resolve("meta.json"));
        String option =
                kind.contains("\"value\"") ? "--raw-ids" : kind.contains("\"proba\"") ? "--probabilities" : "--scores";
        String[] command = {
            "predict",
            "--model",
            folder.resolve("model.onnx").toString(),
            "--data",
            folder.resolve("data.parquet").toString(),
            "--id-column=id",
            option
        };
        if (folder.endsWith("sk_forest_nan")) {
            Cli.assertRefused(2, "a missing value reaches a forest", command);
            return;
        }
        List<String> lines = Cli.output(command).lines().skip(1).toList();
        List<String> expected = Cli.output("eval", "x", "x=" + folder.resolve("expected.npy"))
                .lines()
                .toList();
        assertEquals(expected.size(), lines.size());
        for (int row = 0; row < lines.size(); row++) {
            String[] wanted = expected.get(row).split(",", -1);
            String[] cells = lines.get(row).split(",", -1);
            for (int k = 0; k < wanted.length; k++) {
                double value = Double.parseDouble(wanted[k]);
                assertEquals(
                        value,
                        Double.parseDouble(cells[cells.length - wanted.length + k]),
                        TOLERANCE * Math.max(1, Math.abs(value)),
                        folder.getFileName() + ", row " + row);
            }
        }
    }
}
