package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OnnxPredictTest {
    private static final String PARQUET = "src/test/resources/parquet/";
    private static final String RIPENESS = Needs.repository() + "/examples/ripeness.onnx";

    @TempDir
    Path folder;

    /** A slash ends a line. */
    private String table(String lines) throws IOException {
        return Files.writeString(folder.resolve("rows.csv"), lines.replace('/', '\n') + "\n")
                .toString();
    }

    private String model(DataType result, Function<ModelWriter, String> graph) throws IOException {
        var writer = new ModelWriter();
        writer.output(graph.apply(writer), result);
        return Files.write(folder.resolve("model"), writer.toBytes()).toString();
    }

    /** Gives its first column, and ten times its second. */
    private String regressor(String input, long rows) throws IOException {
        return model(
                DataType.F32,
                graph -> graph.node(
                        "MatMul", graph.input(input, DataType.F32, rows, 2), graph.weights(new float[] {1, 10}, 2, 1)));
    }

    private String identity(DataType type, long... shape) throws IOException {
        return model(type, graph -> graph.node("Identity", graph.input("X", type, shape)));
    }

    private static String[] command(String model, String data, String... more) {
        var words = new ArrayList<>(List.of("predict", "--model", model, "--data", data));
        words.addAll(List.of(more));
        return words.toArray(String[]::new);
    }

    private static String predict(String model, String data, String... more) {
        return Cli.output(command(model, data, more)).replace('\n', '/');
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            gb_wine, wine.parquet
            impute_lr_cancernan, cancernan.csv
            lgb_cancernan, cancernan.parquet
            lgb_wine, wine.parquet
            lr_cancer, cancer.parquet
            mlp_cancer, cancer.parquet
            mlp_diabetes, diabetes.parquet
            onehot_lr_wine, wine-mixed.csv
            pca_lr_digits, digits.parquet
            rf_cancer, cancer.parquet
            xgb_cancernan, cancernan.csv
            xgb_diabetes, diabetes.parquet
            """)
    void agreesWithTheLibraryThatTrainedIt(String name, String data) {
        Path models = Needs.sharedData("models");
        boolean regressor = name.endsWith("diabetes");
        List<String> expected = Cli.output("eval", "x", "x=" + models.resolve(name + ".expected.npy"))
                .lines()
                .toList();
        List<String> lines = Cli.output(command(
                        models.resolve(name + ".onnx").toString(),
                        models.resolve("inputs").resolve(data).toString(),
                        "--id-column=0",
                        regressor ? "--raw-ids" : "--probabilities"))
                .lines()
                .toList();
        assertEquals(expected.size() + 1, lines.size());
        List<String> header = List.of(lines.getFirst().split(","));
        for (int row = 0; row < expected.size(); row++) {
            String[] wanted = expected.get(row).split(",", -1);
            String[] cells = lines.get(row + 1).split(",", -1);
            assertEquals(wanted.length + (regressor ? 1 : 2), cells.length);
            for (int k = 0; k < wanted.length; k++) {
                double value = Double.parseDouble(wanted[k]);
                int column = cells.length - wanted.length + k;
                assertEquals(value, Double.parseDouble(cells[column]), 2e-5 * Math.max(1, Math.abs(value)));
                if (!regressor && value > 0.501) {
                    assertEquals(header.get(column), "p_" + cells[1]);
                }
            }
        }
    }

    @Test
    void oneMatrixTakesTheColumnsInOrder() throws IOException {
        String model = regressor("X", -1);
        assertEquals("label/21.0/NaN/1.0/", predict(model, table("y,x/1,2/3,/True,False")));
        assertEquals("label/12.0/", predict(model, table("y,x/1,2"), "--columns=x,y"));
        assertEquals("label/21.0/44.0/", predict(model, PARQUET + "parts"));
        assertEquals("id,label/p,0.0/q,43.0/r,11.0/", predict(model, PARQUET + "vectors.parquet", "--id-column=sku"));
        Cli.assertRefused(
                2,
                "its rows have 3 values ('id', 'a', 'b'), and the model takes 2",
                command(model, table("id,a,b/1,2,3")));
        Cli.assertRefused(2, "line 2: column 1 is empty", command(model, table("a,b/1,/2,3"), "--missing=error"));
        Cli.assertRefused(2, "are for linear models", command(model, table("1.5,2"), "--transform=x*2"));
    }

    @Test
    void aListColumnIsFoundByName() throws IOException {
        assertEquals("label/0.0/43.0/11.0/", predict(regressor("v", -1), PARQUET + "vectors.parquet"));
    }

    @Test
    void namedInputsTakeColumnsByName() throws IOException {
        String model = model(
                DataType.F32,
                graph -> graph.node(
                        "Sub", graph.input("net__kg_", DataType.F32, -1, 1), graph.input("b", DataType.F32, -1, 1)));
        String data = table("B,note,net (kg)/1,x,5");
        assertEquals("label/4.0/", predict(model, data));
        assertEquals("label/4.0/", predict(model, data, "--columns=0,2"));
        Cli.assertRefused(
                2, "no single column is named 'net__kg_'; the table has 'b', 'c'", command(model, table("b,c/1,5")));
        assertEquals("label/4.0/", predict(model, table("b,c/1,5"), "--columns=c,b"));
        assertEquals("label/4.5/", predict(model, table("5.5,1")));
    }

    @Test
    void stringsAndIntegersKeepEveryCharacter() throws IOException {
        assertEquals("label/007/'=1+1/", predict(identity(DataType.STRING, -1), table("X,n/007,1/=1+1,2")));
        assertEquals("label/red/blue/", predict(identity(DataType.STRING, -1), table("X/red/blue")));
        String model = identity(DataType.INT64, -1, 1);
        assertEquals("label/9007199254740993/3/", predict(model, table("X/9007199254740993/3.0")));
        Cli.assertRefused(
                2, "line 3: the input 'X' takes int64 values, and '2.5' is not one", command(model, table("X/1/2.5")));
        Cli.assertRefused(2, "none may be missing", command(model, table("X,y/1,2/,3")));
    }

    @Test
    void aRowKeepsItsPlaceAcrossChunks() throws IOException {
        String data = table(
                "a,b/" + IntStream.range(0, 10_001).mapToObj(k -> k + ",1").collect(Collectors.joining("/")));
        String expected = IntStream.range(0, 10_001)
                .mapToObj(k -> (k + 10) + ".0/")
                .collect(Collectors.joining("", "label/", ""));
        for (long batch : new long[] {-1, 1, 64}) {
            assertEquals(expected, predict(regressor("X", batch), data));
        }
    }

    @Test
    void aNetworkWithoutLabelsHasNumberedClasses() throws IOException {
        String data = table("a,b/0.25,0.75/1.0,0");
        assertEquals("label_0,label_1/0.25,0.75/1.0,0.0/", predict(identity(DataType.F32, -1, -1), data));
        assertEquals(
                "label,p_0,p_1/1,0.25,0.75/0,1.0,0.0/",
                predict(identity(DataType.F32, -1, 2), data, "--probabilities"));
        assertEquals(
                "label,p_0,p_1/0,0.75,0.25/1,0.0,1.0/",
                predict(identity(DataType.F32, -1, 1), data, "--probabilities", "--columns=a"));
        String logits = identity(DataType.F32, -1, 2);
        assertEquals("label,score_0,score_1/1,-2.0,3.0/", predict(logits, table("a,b/-2,3"), "--scores"));
        Cli.assertRefused(
                2,
                "line 2: the model gives -2.0, which is no probability",
                command(logits, table("a,b/-2,3"), "--probabilities"));
    }

    @Test
    void aRowWithNaNScoresHasNoLabel() throws IOException {
        Subprocess result = Cli.run(command(identity(DataType.F32, -1, 2), table("a,b/1,2/3,/,4"), "--scores"));
        assertEquals("label,score_0,score_1\n1,1.0,2.0\n,3.0,NaN\n,NaN,4.0\n", result.out());
        assertTrue(
                result.err().contains("line 3: the model gives NaN, so the row has no label, nor have 1 more"),
                result.err());
    }

    @Test
    void aRowThatTheModelRefusesIsNamed() throws IOException {
        String good = "pear,9.9,5.6/";
        Cli.assertRefused(
                2,
                "rows.csv, line 9: 'kiwi' is not one of the model's categories",
                command(RIPENESS, table("fruit,sugar,firmness/" + good.repeat(7) + "kiwi,1,2/" + good + "fig,1,2")));
    }

    @Test
    void aModelThatMixesRowsIsGivenEachAlone() throws IOException {
        String model = model(
                DataType.F32,
                graph -> graph.node("ReduceSum", Map.of("keepdims", 0), graph.input("X", DataType.F32, -1, 2)));
        assertEquals("label/3.0/7.0/", predict(model, table("a,b/1,2/3,4")));
    }

    @Test
    void aFileOfNoRowsGivesTheHeader() throws IOException {
        assertEquals(
                "label,p_0,p_1/",
                predict(identity(DataType.F32, -1, 2), PARQUET + "parts/part.11.parquet", "--probabilities"));
    }

    @Test
    void everyOutputFormatHoldsTheSameNumbers() throws IOException {
        String data = Needs.repository() + "/examples/harvest.csv";
        String csv = folder.resolve("out.csv").toString();
        String parquet = folder.resolve("out.parquet").toString();
        for (String file : List.of(csv, parquet)) {
            predict(RIPENESS, data, "--id-column=id", "--probabilities", "-o", file);
        }
        assertEquals(
                Cli.output("eval", "x", "x=" + csv, "--columns=2-3"),
                Cli.output("eval", "x", "x=" + parquet, "--columns=p_green,p_ripe"));
        String text = identity(DataType.STRING, -1, 2);
        assertEquals(predict(text, csv, "--columns=id,label"), predict(text, parquet, "--columns=id,label"));
    }

    @Test
    void anotherKindOfModelIsNamed() throws IOException {
        String data = table("1.5,2");
        Cli.assertRefused(
                2,
                "a Python pickle; convert",
                command(
                        Files.write(folder.resolve("m.pkl"), new byte[] {-128, 4})
                                .toString(),
                        data));
        Cli.assertRefused(
                2,
                "m.onnx: this is not an ONNX model",
                command(Files.writeString(folder.resolve("m.onnx"), "hello").toString(), data));
    }

    @Test
    void aCellIsTheCategoryThatItMeans() throws IOException {
        String model = model(
                DataType.INT64,
                graph -> graph.node(
                        "ai.onnx.ml.LabelEncoder",
                        Map.of(
                                "keys_strings",
                                new String[] {" a", "a", "True", "None", "nan"},
                                "values_int64s",
                                new long[] {0, 1, 2, 3, 4}),
                        graph.input("s", DataType.STRING, -1, 1)));
        assertEquals("label/0/1/1/2/3/4/4/-1/", predict(model, table("n,s/1, a/2,a/3,a  /4,TRUE/5,None/6,/7,NA/8,b")));
        Cli.assertRefused(
                2,
                "the column 'int8' is integer, but the input 's'",
                command(model, PARQUET + "types.parquet", "--columns=int8"));
    }

    @Test
    void aChosenColumnNeverGoesPastTheInputOfItsName() throws IOException {
        String model = model(
                DataType.F32,
                graph -> graph.node(
                        "Sub", graph.input("a", DataType.F32, -1, 1), graph.input("b", DataType.F32, -1, 1)));
        Cli.assertRefused(
                2,
                "the column 'b' would not go to the input of its name",
                command(model, table("b,c/1,5"), "--columns=b,c"));
    }

    @Test
    void oneOfSeveralResultsMustBeNamed() throws IOException {
        String model = model(DataType.F32, graph -> {
            String x = graph.input("X", DataType.F32, -1, 1);
            graph.output(graph.node("Identity", x), DataType.F32);
            graph.output(graph.node("Neg", x), DataType.F32);
            return graph.node("Add", x, x);
        });
        String data = table("a/1.5");
        Cli.assertRefused(2, "outputs 'node1', 'node2'; --output NAME", command(model, data));
        Cli.assertRefused(2, "not 'node9'", command(model, data, "--output=node9"));
        Path file = folder.resolve("out.csv");
        predict(model, data, "--output=node2", "--output=" + file);
        assertEquals("label\n3.0\n", Files.readString(file));
    }

    @Test
    void aFaultOfTheModelIsNotBlamedOnARow() throws IOException {
        String model = model(
                DataType.F32,
                graph ->
                        graph.node("MatMul", graph.input("X", DataType.F32, -1, 2), graph.weights(new float[3], 3, 1)));
        Cli.assertRefused(2, model + ": ", command(model, table("a,b/1,2")));
    }

    @Test
    void anEmptyIdIsNotANull() throws IOException {
        String out = folder.resolve("out.parquet").toString();
        Path rows = Files.writeString(folder.resolve("rows.jsonl"), "{\"k\":\"\",\"X\":1}\n{\"k\":null,\"X\":2}\n");
        predict(identity(DataType.F32, -1, 1), rows.toString(), "--id-column=k", "-o", out);
        try (Input input = Input.open(out)) {
            RowFile file = DataFiles.rows(input, ReadOptions.detect(_ -> {}));
            file.choose(List.of(), Optional.of("id"));
            assertEquals(Arrays.asList("", null), file.read(9, DType.F32).ids());
        }
    }
}
