package dev.halfulp.internal.cli;

import static dev.halfulp.testing.SmallBoosters.LIGHTGBM;
import static dev.halfulp.testing.SmallBoosters.OLD_XGBOOST;
import static dev.halfulp.testing.SmallBoosters.XGBOOST;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import dev.hardwood.InputFile;
import dev.hardwood.reader.ParquetFileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code predict} with the boosters' own files, and the ways to prove its scores. */
class BoosterPredictTest {
    @TempDir
    Path folder;

    /** Takes the contents of both files. A slash ends a line of the data. */
    private String[] command(String model, String data, String... more) throws IOException {
        var words = new ArrayList<>(List.of("predict", "--device=cpu"));
        words.add("--model=" + Files.writeString(folder.resolve("model"), model));
        words.add("--data=" + Files.writeString(folder.resolve("rows"), data.replace('/', '\n') + "\n"));
        words.addAll(List.of(more));
        return words.toArray(String[]::new);
    }

    private String predict(String model, String data, String... more) throws IOException {
        return Cli.output(command(model, data, more)).replace('\n', '/');
    }

    @Test
    void theSharedModelsAgreeWithTheirLibraries() throws IOException {
        List<Path> models;
        try (Stream<Path> files = Files.walk(Needs.sharedData("boosters"))) {
            models = files.filter(file -> file.getFileName().toString().startsWith("model."))
                    .toList();
        }
        assertTrue(models.size() >= 18, models::toString);
        for (Path model : models) {
            boolean classifies = Files.exists(model.resolveSibling("labels.npy"));
            var words = new ArrayList<>(List.of("predict", "--model=" + model, "--id-column=id", "--scores"));
            words.add("--data=" + model.resolveSibling("data.parquet"));
            words.addAll(classifies ? List.of("--probabilities") : List.of());
            words.addAll(model.getParent().endsWith("xgb_sentinel") ? List.of("--missing", "-999") : List.of());
            List<List<String>> table = Cli.output(words.toArray(String[]::new))
                    .lines()
                    .map(line -> List.of(line.split(",")))
                    .toList();
            assertAgree(model.resolveSibling("expected.npy"), table, classifies ? "p_" : "label");
            assertAgree(model.resolveSibling("margin.npy"), table, "score");
            if (classifies) {
                // The file ends with a character of UTF-32 for each row.
                String labels =
                        new String(Files.readAllBytes(model.resolveSibling("labels.npy")), StandardCharsets.UTF_32LE);
                assertEquals(
                        labels.substring(labels.length() - (table.size() - 1)),
                        table.stream().skip(1).map(row -> row.get(1)).collect(Collectors.joining()),
                        model::toString);
            }
        }
    }

    /** The columns whose names start in some way. */
    private static void assertAgree(Path file, List<List<String>> table, String start) {
        double[] ours = table.stream()
                .skip(1)
                .flatMapToDouble(row -> IntStream.range(0, row.size())
                        .filter(k -> table.getFirst().get(k).startsWith(start))
                        .mapToDouble(k -> Double.parseDouble(row.get(k))))
                .toArray();
        try (Input input = Input.open(file.toString())) {
            NdArray theirs = DataFiles.array(input, ReadOptions.detect(_ -> {})).read(DType.F64);
            assertEquals(theirs.length(), ours.length, file::toString);
            for (int k = 0; k < ours.length; k++) {
                assertEquals(theirs.get(k), ours[k], 2e-5 * Math.max(Math.abs(theirs.get(k)), 1), file + " at " + k);
            }
        }
    }

    @Test
    void columnsAreFoundByNameAmongOthers() throws IOException {
        for (String model : List.of(LIGHTGBM, XGBOOST)) {
            assertEquals(
                    "id,label,score/a,1.0,1.0/b,2.0,2.0/c,4.0,4.0/d,2.0,2.0/",
                    predict(
                            model,
                            "fruit,note,sugar,id/pear,x,1,a/fig,y,0,b/fig,z,,c/NA,w,0,d",
                            "--id-column=id",
                            "--scores"));
            Cli.assertRefused(2, "'sugar'", command(model, "fruit,salt/pear,1"));
        }
        Cli.assertRefused(2, "line 3: 'quince'", command(XGBOOST, "fruit,sugar/pear,1/quince,1"));
        String single = OLD_XGBOOST.replace("\"attributes\"", "\"feature_names\": [\"sugar\"], \"attributes\"");
        Cli.assertRefused(2, "'sugar'", command(single, "salt/1.5"));
    }

    @Test
    void aCategoryNamedNoneIsNotAMissingValue() throws IOException {
        assertEquals("label/1.0/2.0/", predict(LIGHTGBM.replace("pear", "None"), "fruit,sugar/None,0/,0"));
    }

    @Test
    void aSentinelIsAMissingValue() throws IOException {
        String data = "fruit,sugar/fig,-999/fig,/fig,-998";
        assertEquals("label/2.0/4.0/2.0/", predict(XGBOOST, data));
        assertEquals("label/4.0/4.0/2.0/", predict(XGBOOST, data, "--missing", "-999"));
        Cli.assertRefused(2, "--missing takes", command(XGBOOST, data, "--missing=other"));
        Cli.assertRefused(2, "--missing takes", "eval", "x", "x=" + folder.resolve("rows"), "--missing=-999");
    }

    @Test
    void whatASparseFileLeavesOutIsMissingToXgboost() throws IOException {
        String model = OLD_XGBOOST.replace("[false,", "[true,");
        String format = "--format=libsvm";
        assertEquals("label/yes/no/", predict(model, "1 0:0/1", format, "--zero-based"));
        assertEquals("label/yes/no/", predict(model, "# Column indices are one-based/1 1:0/1", format));
        Cli.assertRefused(2, "first feature or its second", command(model, "1 1:0", format));
    }

    @Test
    void otherFilesAreRefusedByName() throws IOException {
        Cli.assertRefused(2, "CatBoost", command("CBM1", "a/1"));
        Cli.assertRefused(2, "cut short", command(LIGHTGBM.substring(0, 200), "a/1"));
    }

    @Test
    void expectedScoresThatAgreePass() throws IOException {
        Subprocess result = Cli.run(
                command(LIGHTGBM, "id;old;fruit;sugar/a;1,00001;pear;0,5/b;2;fig;0", "--id-column=id", "--expect=old"));
        assertEquals(0, result.status(), result.err());
        assertEquals("id,label\na,1.0\nb,2.0\n", result.out());
        assertTrue(result.err().contains("0 of 2 rows differ by more than 2.0E-5"), result.err());
    }

    @Test
    void theWorstRowsAreReportedAndTheResultsStillWritten() throws IOException {
        String data = "old,fruit,sugar/1.5,pear,0/2,fig,0/,fig,0/1.1,pear,0";
        Path written = folder.resolve("out.csv");
        Subprocess result = Cli.run(command(LIGHTGBM, data, "--expect=old", "-o", written.toString()));
        assertEquals(1, result.status(), result.err());
        assertEquals(
                List.of(
                        "halfulp: 3 of 4 rows differ by more than 2.0E-5; the largest difference is Infinity",
                        "halfulp: rows, line 4: label is '2.0', and old is ''",
                        "halfulp: rows, line 2: label is '1.0', and old is '1.5'",
                        "halfulp: rows, line 5: label is '1.0', and old is '1.1'"),
                result.err().replace(folder + "/", "").lines().limit(4).toList());
        assertEquals("label\n1.0\n2.0\n2.0\n1.0\n", Files.readString(written));
        assertEquals(
                0,
                Cli.run(command(LIGHTGBM, "old,fruit,sugar/1.1,pear,0", "--expect=old", "--tolerance=0.1"))
                        .status());
    }

    @Test
    void aColumnIsComparedWithWhatWasAskedFor() throws IOException {
        assertEquals(
                0,
                Cli.run(command(OLD_XGBOOST, "x,old/1,yes/-1,no", "--expect=old"))
                        .status());
        assertEquals(
                1, Cli.run(command(OLD_XGBOOST, "x,old/1,no", "--expect=old")).status());
        assertEquals(
                0,
                Cli.run(command(OLD_XGBOOST, "x,old/1,0.952574", "--expect=old", "--probabilities"))
                        .status());
        assertEquals(
                0,
                Cli.run(command(OLD_XGBOOST, "x,a,b/1,0.047426,0.952574", "--expect=a,b", "--probabilities"))
                        .status());
        assertEquals(
                0,
                Cli.run(command(OLD_XGBOOST, "x,p_no/1,0.047426", "--expect=p_no", "--probabilities", "--scores"))
                        .status());
        assertEquals(
                0,
                Cli.run(command(OLD_XGBOOST, "x,old/1,3", "--expect=old", "--scores"))
                        .status());
        Cli.assertRefused(
                2, "give only one", command(OLD_XGBOOST, "x,old/1,3", "--expect=old", "--scores", "--probabilities"));
        Cli.assertRefused(2, "'other'", command(OLD_XGBOOST, "x,old/1,3", "--expect=other"));
        Cli.assertRefused(2, "goes with --expect", command(OLD_XGBOOST, "x/1", "--tolerance=1"));
        Path written = folder.resolve("out.csv");
        String numbered = OLD_XGBOOST.replace("classes_", "other");
        Cli.assertRefused(
                2, "add --probabilities", command(numbered, "x,old/1,0.95", "--expect=old", "-o", written.toString()));
        assertFalse(Files.exists(written));
    }

    @Test
    void parquetRecordsTheJobAndNotTheDevice() throws IOException, NoSuchAlgorithmException {
        String data = "fruit,id,sugar" + "/pear,a,1/fig,b,-9".repeat(3000);
        Path first = folder.resolve("first.parquet");
        Path second = folder.resolve("second.parquet");
        Cli.output(command(XGBOOST, data, "--id-column=id", "--missing=-9", "-o", first.toString()));
        String[] other = command(XGBOOST, data, "--id-column=id", "--missing=-9", "-o", second.toString());
        other[1] = "--device=reference";
        Cli.output(other);
        assertEquals(-1, Files.mismatch(first, second));
        try (var reader = ParquetFileReader.open(InputFile.of(first))) {
            Map<String, String> metadata = reader.getFileMetaData().keyValueMetadata();
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(XGBOOST.getBytes(StandardCharsets.UTF_8));
            assertEquals(HexFormat.of().formatHex(hash), metadata.get("halfulp.model.sha256"));
            assertEquals("[\"sugar\",\"fruit\"]", metadata.get("halfulp.columns"));
            assertEquals("{\"--missing\":\"-9\"}", metadata.get("halfulp.options"));
            assertEquals("full", metadata.get("halfulp.precision"));
            assertEquals(Cli.output("--version").strip(), "halfulp " + metadata.get("halfulp.version"));
            assertTrue(metadata.get("halfulp.commit").matches("\\p{XDigit}{40}(-dirty)?|unknown"), metadata::toString);
        }
    }
}
