package dev.halfulp.spark;

import static dev.halfulp.internal.spark.LocalSpark.column;
import static dev.halfulp.internal.spark.LocalSpark.row;
import static dev.halfulp.internal.spark.LocalSpark.session;
import static dev.halfulp.internal.spark.LocalSpark.table;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.spark.SmallModels;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.testing.SmallBoosters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkException;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnnxTransformerTest {
    private static final float NAN = Float.NaN;
    private static final AtomicLong ROWS_READ = new AtomicLong();

    @TempDir
    Path folder;

    private OnnxTransformer identity(DataType type, long... shape) throws IOException {
        return new OnnxTransformer()
                .setModelPath(SmallModels.identity(folder, type, shape))
                .setOutputCols("y");
    }

    private static List<Object> outputs(OnnxTransformer transformer, Dataset<Row> rows) {
        return column(transformer.transform(rows).collectAsList(), "y");
    }

    private static void assertRefused(String message, OnnxTransformer transformer, String schema) {
        Dataset<Row> rows = table(schema);
        String said = assertThrows(IllegalArgumentException.class, () -> transformer.transform(rows))
                .getMessage();
        assertTrue(said.contains(message), said);
        assertThrows(IllegalArgumentException.class, () -> transformer.transformSchema(rows.schema()));
    }

    @Test
    void aPrecisionGivesTheBitsOfTheModelInIt() throws IOException {
        String path = SmallModels.network(folder, 2);
        Dataset<Row> rows = table("a float, b float", row(0.3f, -1.7f));
        var transformer =
                new OnnxTransformer().setModelPath(path).setInputCols("a", "b").setOutputCols("y");
        var results = new ArrayList<List<Object>>();
        for (Precision precision : Precision.values()) {
            try (Device device = Device.open("cpu");
                    Model model = Model.load(device, Path.of(path), precision)) {
                float[] y = model.run(Map.of("x", Tensor.of(new float[] {0.3f, -1.7f}, 1, 2)))
                        .get("node3")
                        .toFloatArray();
                results.add(outputs(transformer.setPrecision(precision), rows));
                assertEquals(List.of(List.of(y[0], y[1], y[2])), results.getLast());
            }
        }
        assertNotEquals(results.getFirst(), results.getLast());
        assertThrows(IllegalArgumentException.class, () -> transformer.setPrecision("half"));
    }

    private static void assertJobFails(String message, OnnxTransformer transformer, Dataset<Row> rows) {
        String said = assertThrows(SparkException.class, transformer.transform(rows)::collectAsList)
                .getMessage();
        assertTrue(said.contains(message), said);
    }

    @Test
    void numbersOfEveryTypeAreRoundedOnceAndNullsAreNaN() throws IOException {
        long justAboveATie = (1L << 60) + (1L << 36) + 1;
        Dataset<Row> rows = table(
                "a byte, b short, c int, d long, e float, f double, g decimal(30, 25), h boolean, i array<int>",
                row(
                        (byte) -1,
                        (short) 2,
                        3,
                        justAboveATie,
                        -0f,
                        0.1,
                        new BigDecimal("1.0000000596046447753906251"),
                        true,
                        new Integer[] {4, null}),
                row(null, null, null, null, null, null, null, null, null));
        assertEquals(
                List.of(
                        List.of(-1f, 2f, 3f, 0x1.000002p60f, -0f, 0.1f, 0x1.000002p0f, 1f, 4f, NAN),
                        List.of(NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN)),
                outputs(identity(DataType.F32, -1, 10).setInputCols(rows.columns()), rows));
    }

    @Test
    void everyElementTypeGoesInAndComesOut() throws IOException {
        var writer = new ModelWriter();
        List<DataType> types =
                List.of(DataType.F16, DataType.F64, DataType.INT32, DataType.INT64, DataType.BOOL, DataType.STRING);
        for (DataType type : types) {
            writer.output(writer.node("Identity", writer.input("one" + type, type, -1)), type);
            writer.output(writer.node("Identity", writer.input("two" + type, type, -1, 2)), type);
        }
        Dataset<Row> rows = session()
                .sql(
                        "select 0.1d oneF16, 0.1d oneF64, 7L oneINT32, 9007199254740993 oneINT64, true oneBOOL, 'größe' oneSTRING");
        for (DataType type : types) {
            rows = rows.withColumn("two" + type, functions.array("one" + type, "one" + type));
        }
        List<Row> scored = new OnnxTransformer()
                .setModelPath(SmallModels.save(folder, writer))
                .transform(rows)
                .collectAsList();
        List<Object> expected = List.of(0x1.998p-4f, 0.1, 7, 9007199254740993L, true, "größe");
        for (int k = 0; k < types.size(); k++) {
            assertEquals(List.of(expected.get(k)), column(scored, "node" + 2 * k));
            assertEquals(List.of(List.of(expected.get(k), expected.get(k))), column(scored, "node" + (2 * k + 1)));
        }
    }

    @Test
    void vectorsMayBeDenseSparseOrNull() throws IOException {
        Dataset<Row> rows = session()
                .createDataFrame(
                        List.of(
                                row(Vectors.dense(1, 2, 3)),
                                row(Vectors.sparse(3, new int[] {1}, new double[] {5})),
                                row((Object) null)),
                        new StructType().add("x", SQLDataTypes.VectorType()));
        assertEquals(
                List.of(List.of(1f, 2f, 3f), List.of(0f, 5f, 0f), List.of(NAN, NAN, NAN)),
                outputs(identity(DataType.F32, -1, 3), rows));
    }

    @Test
    void aNullStringIsEmptyAndANullIntegerGivesNullOutputs() throws IOException {
        assertEquals(
                List.of("a", ""),
                outputs(identity(DataType.STRING, -1, 1), table("x string", row("a"), row((Object) null))));
        assertEquals(
                asList(1L, null, 3L),
                outputs(identity(DataType.INT64, -1), table("x int", row(1), row((Object) null), row(3))));
    }

    @Test
    void rowsOfDifferentLengthsKeepTheirOrder() throws IOException {
        Dataset<Row> rows =
                session().range(0, 300, 1, 2).selectExpr("if(id % 50 = 9, null, sequence(id, id + id % 4)) x");
        List<Row> scored =
                identity(DataType.INT64, -1, -1).setBatchSize(4).transform(rows).collectAsList();
        assertEquals(column(rows.collectAsList(), "x"), column(scored, "y"));
    }

    @Test
    void aModelWithAFixedNumberOfRowsGetsThatMany() throws IOException {
        Dataset<Row> rows = session().range(0, 7, 1, 1).toDF("x");
        assertEquals(List.of(0L, 1L, 2L, 3L, 4L, 5L, 6L), outputs(identity(DataType.INT64, 3, 1), rows));
    }

    @Test
    void severalInputsTakeColumnsByNameOrInTurn() throws IOException {
        var writer = new ModelWriter();
        String difference =
                writer.node("Sub", writer.input("a", DataType.F32, -1, 2), writer.input("b", DataType.F32, -1, 1));
        writer.output(difference, DataType.F32);
        var transformer = new OnnxTransformer()
                .setModelPath(SmallModels.save(folder, writer))
                .setOutputCols("y");
        Dataset<Row> rows = session().sql("select 1 b, array(10, 20) a, 100 c");
        assertEquals(List.of(List.of(9f, 19f)), outputs(transformer.setInputCols("b", "a"), rows));
        assertEquals(List.of(List.of(-90f, -80f)), outputs(transformer.setInputCols("A", "c"), rows));
        assertEquals(List.of(List.of(99f, 0f)), outputs(transformer.setInputCols("c", "b", "b"), rows));
        assertRefused(
                "its rows have 2 values ('c', 'c'), and the model takes 3",
                transformer.setInputCols("c", "c"),
                "c int");
    }

    @Test
    void inputsFindTheColumnsThatAnExporterNamedThemAfter() throws IOException {
        var writer = new ModelWriter();
        writer.output(
                writer.node(
                        "Sub", writer.input("width__cm_", DataType.F32, -1), writer.input("_2nd", DataType.F32, -1)),
                DataType.F32);
        var transformer = new OnnxTransformer()
                .setModelPath(SmallModels.save(folder, writer))
                .setOutputCols("y");
        Dataset<Row> rows = session().sql("select 1 `2ND`, 5 `width (cm)`");
        assertEquals(List.of(4f), outputs(transformer, rows));
        assertEquals(List.of(4f), outputs(transformer.setInputCols(rows.columns()), rows));
    }

    @Test
    void theTablesColumnsStayAsTheyAre() throws IOException {
        Dataset<Row> rows = session()
                .sql(
                        "select 1.5f `a.b`, map('k', struct(1, 'v')) row, date'1500-03-01' twice, x'00ff' twice, cast(x'ff' as string) `c 0`")
                .withMetadata(
                        "row", new MetadataBuilder().putString("unit", "metres").build());
        OnnxTransformer transformer = identity(DataType.F32, -1).setInputCols("a.b");
        Dataset<Row> scored = transformer.transform(rows);
        assertEquals(rows.schema().add("y", DataTypes.FloatType), scored.schema());
        assertEquals(scored.schema(), transformer.transformSchema(rows.schema()));
        assertEquals(rows.first(), scored.drop("y").first());
        assertEquals("FF", scored.selectExpr("hex(`c 0`)").first().getString(0));
    }

    @Test
    void theResultIsATableLikeAnyOther() throws IOException {
        Dataset<Row> scored = identity(DataType.INT64, -1)
                .transform(session().range(0, 20, 1, 3).toDF("x"));
        assertEquals(20, scored.repartition(2).count());
        assertEquals(
                19,
                scored.as("l")
                        .join(scored.as("r"), functions.expr("l.y = r.y + 1"))
                        .count());
        assertEquals(
                List.of(19L, 19L, 18L),
                column(
                        scored.union(scored)
                                .orderBy(functions.desc("y"))
                                .limit(3)
                                .collectAsList(),
                        "y"));
        assertEquals(List.of(), outputs(identity(DataType.INT64, -1), table("x long")));
    }

    @Test
    void aStreamIsScored() throws Exception {
        String files = folder.resolve("stream").toString();
        session().range(0, 3, 1, 1).toDF("x").write().parquet(files);
        identity(DataType.F32, -1)
                .transform(session().readStream().schema("x long").parquet(files))
                .writeStream()
                .trigger(Trigger.AvailableNow())
                .format("memory")
                .queryName("streamed")
                .start()
                .awaitTermination();
        assertEquals(List.of(0f, 1f, 2f), column(session().table("streamed").collectAsList(), "y"));
    }

    @Test
    void nothingIsReadBeforeAnActionAndThenOnlyAWindow() throws IOException {
        var counted = functions.udf((Long id) -> id + 0 * ROWS_READ.incrementAndGet(), DataTypes.LongType);
        Dataset<Row> endless = session()
                .range(0, 1L << 40, 1, 1)
                .select(counted.apply(functions.col("id")).as("x"));
        ROWS_READ.set(0);
        identity(DataType.F32, -1).transform(endless.repartition(2));
        Dataset<Row> wide = identity(DataType.F32, -1).transform(endless.selectExpr("x", "repeat('.', 1000000) text"));
        assertEquals(0, ROWS_READ.get());
        assertEquals(0f, wide.first().<Float>getAs("y"));
        assertTrue(ROWS_READ.get() < 20, ROWS_READ + " rows of a megabyte");
        ROWS_READ.set(0);
        identity(DataType.INT64, -1)
                .transform(endless.selectExpr("if(x < 0, x, null) x"))
                .first();
        assertTrue(ROWS_READ.get() < 200_000, ROWS_READ + " narrow rows that fill no batch");
    }

    @Test
    void aWrongSchemaFailsOnTheDriver() throws IOException {
        OnnxTransformer floats = identity(DataType.F32, -1, 2);
        assertRefused("no single column is named 'x'; the table has 'a'", floats, "a int");
        assertRefused("no single column is named 'x'", floats, "x array<int>, x array<int>");
        assertRefused("the column 'x' is string, but the input 'x' F32[any, 2] takes numbers", floats, "x string");
        assertRefused("is array<array<float>>", floats, "x array<array<float>>");
        assertRefused("the columns 'x' hold 1 value, but the input 'x' F32[any, 2] takes 2", floats, "x float");
        assertRefused("already a column named 'y'", floats, "x array<float>, Y int");
        assertRefused("hold at least 3 values", floats.setInputCols("a", "a", "a", "b"), "a int, b array<int>");
        assertRefused("has the outputs [node0]", floats.setInputCols("a", "a").setOutputCols("y", "z"), "a int");

        assertRefused("takes strings", identity(DataType.STRING, -1), "x int");
        assertRefused("a flat row cannot fill", identity(DataType.F32, -1, -1, -1), "x array<float>");
        assertRefused("call setModelPath", new OnnxTransformer(), "x int");
        assertThrows(IllegalArgumentException.class, () -> floats.setBatchSize(-1));
    }

    @Test
    void aBadModelFailsOnTheDriver() throws IOException {
        var writer = new ModelWriter();
        writer.output(writer.node("DFT", writer.input("x", DataType.F32, -1, 1)), DataType.F32);
        assertRefused(
                "the operator DFT", new OnnxTransformer().setModelPath(SmallModels.save(folder, writer)), "x int");
        String text = Files.writeString(folder.resolve("text.onnx"), "words").toString();
        assertRefused("text.onnx: this is not an ONNX model", new OnnxTransformer().setModelPath(text), "x int");
        assertRefused("is not a file", new OnnxTransformer().setModelPath(folder.toString()), "x int");
        assertThrows(
                UncheckedIOException.class,
                () -> new OnnxTransformer().setModelPath(folder + "/absent").transform(table("x int")));
    }

    @Test
    void whatOnlyTheRowsShowFailsTheJob() throws IOException {
        assertJobFails(
                "the columns 'x' hold 3 values",
                identity(DataType.F32, -1, 2),
                session().sql("select array(1, 2, 3) x"));
        assertJobFails(
                "holds a number that is no int32 value",
                identity(DataType.INT32, -1),
                session().sql("select 4294967296 x"));
        assertJobFails("no int64 value", identity(DataType.INT64, -1), session().sql("select 2.5d x"));
        assertEquals(
                List.of(2L), outputs(identity(DataType.INT64, -1), session().sql("select 2d x")));
    }

    @Test
    void anOutputThatIsNoColumnCanBeDropped() throws IOException {
        var writer = new ModelWriter();
        String x = writer.input("x", DataType.F32, -1, 1);
        writer.output(writer.node("Neg", x), DataType.F32);
        writer.output(writer.node("ReduceSum", Map.of("keepdims", 0), x), DataType.F32);
        writer.output(writer.node("ReduceSum", x), DataType.F32);
        var transformer = new OnnxTransformer().setModelPath(SmallModels.save(folder, writer));
        Dataset<Row> rows = session().range(1, 3, 1, 1).toDF("x");
        assertRefused("'node1' is a single value", transformer, "x int");
        assertEquals(List.of(1f, 2f), outputs(transformer.setOutputCols("z", "", "y"), rows));
        assertEquals(List.of(-1f, -2f), outputs(transformer.setOutputCols("y", "", ""), rows));
    }

    @Test
    void aSavedPipelineHoldsItsModel() throws IOException {
        String file = SmallModels.network(folder, 2);
        var transformer = new OnnxTransformer()
                .setModelPath(file)
                .setInputCols("features")
                .setOutputCols("y")
                .setBatchSize(5);
        var assembler =
                new VectorAssembler().setInputCols(new String[] {"a", "b"}).setOutputCol("features");
        Dataset<Row> rows = session().range(9).selectExpr("id / 7 a", "1 - id b");
        PipelineModel fitted = new Pipeline()
                .setStages(new PipelineStage[] {assembler, transformer})
                .fit(rows);
        List<Row> before = fitted.transform(rows).collectAsList();
        String saved = folder.resolve("pipeline").toString();
        fitted.save(saved);
        Files.delete(Path.of(file));

        PipelineModel loaded = PipelineModel.load(saved).copy(ParamMap.empty());
        assertEquals(before, loaded.transform(rows).collectAsList());
        var stage = (OnnxTransformer) loaded.stages()[1];
        assertEquals(
                List.of(transformer.uid(), file, List.of("features"), List.of("y"), 5),
                List.of(
                        stage.uid(),
                        stage.getModelPath(),
                        List.of(stage.getInputCols()),
                        List.of(stage.getOutputCols()),
                        stage.getBatchSize()));

        Dataset<Row> tooWide =
                assembler.setInputCols(new String[] {"a", "b", "a"}).transform(rows);
        assertThrows(IllegalArgumentException.class, () -> stage.transform(tooWide));
    }

    @Test
    void aStageInTheFirstStoredFormLoads() throws IOException {
        Path saved = folder.resolve("stage");
        Files.writeString(Files.createDirectories(saved.resolve("metadata")).resolve("part-00000"), """
                {"class":"dev.halfulp.spark.OnnxTransformer","timestamp":0,"sparkVersion":"4.3.0","uid":"onnx_1",\
                "paramMap":{"modelPath":"gone.onnx","inputCols":["a"],"outputCols":["y"],"batchSize":3},\
                "defaultParamMap":{"batchSize":0}}
                """);
        Files.move(Path.of(SmallModels.identity(folder, DataType.F32, -1)), saved.resolve("model.onnx"));
        assertEquals(List.of(2f), outputs(OnnxTransformer.load(saved.toString()), table("a int", row(2))));
    }

    @Test
    void aSavedTransformerCanOverwriteTheFolderOfItsOwnModel() throws IOException {
        String saved = folder.resolve("stage").toString();
        identity(DataType.F32, -1).save(saved);
        new OnnxTransformer()
                .setModelPath(saved + "/model.onnx")
                .setOutputCols("y")
                .write()
                .overwrite()
                .save(saved);
        assertEquals(List.of(2f), outputs(OnnxTransformer.load(saved), table("x int", row(2))));
    }

    @Test
    void aSavedBoosterTakesColumnsAndCategoriesByNameAndKeepsItsSentinel() throws IOException {
        Path file = Files.writeString(folder.resolve("model.txt"), SmallBoosters.LIGHTGBM);
        String saved = folder.resolve("stage").toString();
        new OnnxTransformer()
                .setModelPath(file.toString())
                .setOutputCols("y", "")
                .setMissing(-999)
                .save(saved);
        Dataset<Row> rows = table(
                "fruit string, other int, sugar double", row("pear", 0, 1.0), row("fig", 0, 0.1), row(null, 0, -999.0));
        assertEquals(List.of(1.0, 2.0, 4.0), outputs(OnnxTransformer.load(saved), rows));
    }

    @Test
    void aFileThatIsReplacedIsLoadedAgain() throws IOException {
        OnnxTransformer transformer = identity(DataType.F32, -1);
        Dataset<Row> rows = table("x int", row(2));
        assertEquals(List.of(2f), outputs(transformer, rows));
        var writer = new ModelWriter();
        writer.output(writer.node("Neg", writer.input("x", DataType.F32, -1)), DataType.F32);
        Files.write(Path.of(transformer.getModelPath()), writer.toBytes());
        assertEquals(List.of(-2f), outputs(transformer.setModelPath(transformer.getModelPath()), rows));
    }

    @Test
    void nullsAndBooleansBecomeTheCategoriesThatWereTrainedOn() throws IOException {
        var writer = new ModelWriter();
        writer.output(
                writer.node(
                        "ai.onnx.ml.LabelEncoder",
                        Map.of("keys_strings", new String[] {"False", "True", "nan"}, "values_int64s", new long[] {
                            0, 1, 2
                        }),
                        writer.input("x", DataType.STRING, -1, 1)),
                DataType.INT64);
        var transformer = new OnnxTransformer()
                .setModelPath(SmallModels.save(folder, writer))
                .setOutputCols("y");
        assertEquals(
                List.of(1L, 2L, 0L),
                outputs(transformer, table("x boolean", row(true), row((Object) null), row(false))));
    }
}
