package dev.halfulp.internal.spark;

import static dev.halfulp.internal.spark.PredictCommand.lines;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.spark.OnnxTransformer;
import dev.halfulp.testing.Letters;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Submits the packaged bundle to Spark, and holds what it writes to what the command {@code predict} prints. */
class BundleIT {
    private static final Path MODEL = Needs.repository().resolve("examples/ripeness.onnx");
    private static final int ROWS = 600;

    @TempDir
    static Path folder;

    private static SparkHome spark;
    private static Path table;
    private static List<String> expected;

    @BeforeAll
    static void installSparkAndRunTheCommand() throws IOException {
        spark = SparkHome.create(folder.resolve("spark"));
        table = folder.resolve("harvest");
        LocalSpark.session()
                .range(0, ROWS, 1, 5)
                .selectExpr(
                        "'crate-' || id id",
                        "array('apple', 'mango', 'pear')[int(id % 3)] fruit",
                        "round(13 + 3 * randn(1), 1) sugar",
                        "if(id % 5 = 0, null, float(6 + 2 * randn(100))) firmness")
                .write()
                .parquet(table.toString());
        expected = PredictCommand.scores(MODEL, table, true);
        assertEquals(ROWS, expected.size());
    }

    private static Dataset<Row> read(Path files) {
        return LocalSpark.session().read().parquet(files.toString());
    }

    private static void assertScoresOfTheCommand(Dataset<Row> scored) {
        assertEquals(expected, lines(scored.select("id", "output_label", "output_probability")));
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 1", "7, 0", "31, 8"})
    void partitionsAndBatchesChangeNoBit(int partitions, int batch) {
        assertScoresOfTheCommand(new OnnxTransformer()
                .setModelPath(MODEL.toString())
                .setBatchSize(batch)
                .transform(read(table).repartition(partitions)));
    }

    @ParameterizedTest
    @Tag("full")
    @ValueSource(
            strings = {
                "gb_wine",
                "impute_lr_cancernan",
                "lgb_cancernan",
                "lgb_wine",
                "lr_cancer",
                "mlp_cancer",
                "mlp_diabetes",
                "pca_lr_digits",
                "rf_cancer",
                "xgb_cancernan",
                "xgb_diabetes"
            })
    void modelsOfOtherExportersScoreAsInTheCommand(String name) {
        Path model = Needs.sharedData("models/" + name + ".onnx");
        Path file = Needs.sharedData("models/inputs/" + name.substring(name.lastIndexOf('_') + 1) + ".parquet");
        String[] features = read(file).drop("id").columns();
        Dataset<Row> scored = new OnnxTransformer()
                .setModelPath(model.toString())
                .setInputCols(features)
                .transform(read(file).repartition(7));
        assertEquals(PredictCommand.scores(model, file, !name.endsWith("diabetes")), lines(scored.drop(features)));
    }

    /** JOCL's native code knows its classes by name, so they cannot be renamed. Spark has none of them. */
    @Test
    void theBundleHasAllBackEndsAndNoClassThatCanClashWithSparks() throws IOException {
        try (var bundle = new JarFile(SparkHome.BUNDLE.toFile())) {
            assertEquals(
                    List.of(),
                    bundle.stream()
                            .map(JarEntry::getName)
                            .filter(name -> name.endsWith(".class") && !name.matches("(dev/halfulp|org/jocl)/.*"))
                            .toList());
            String providers = new String(
                    bundle.getInputStream(bundle.getEntry("META-INF/services/dev.halfulp.internal.spi.Provider"))
                            .readAllBytes(),
                    StandardCharsets.UTF_8);
            assertTrue(providers.contains(".ptx.") && providers.contains(".opencl."), providers);
        }
    }

    @Test
    void sparkSubmitScoresAFolder() {

        Path scores = folder.resolve("the scores");

        Subprocess job = spark.submit(
                "local[2]", SparkHome.BUNDLE, "--model", MODEL, "--data", table, "--id-column", "id", "-o", scores);
        assertEquals(0, job.status(), job.err());
        assertEquals(
                List.of("id", "output_label", "output_probability"),
                List.of(read(scores).columns()));
        assertScoresOfTheCommand(read(scores));
    }

    /** Each of the two executors has two "GPUs", for which the devices cpu and reference stand in. */
    @Test
    void aClusterUsesItsAssignedDevicesAndSurvivesTheDeathOfAnExecutor() throws IOException {
        Path results = Files.createDirectory(folder.resolve("results"));
        Path program = folder.resolve("program.jar");
        Path classes = SparkHome.BUNDLE.resolveSibling("test-classes");
        assertEquals(
                0,
                ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "cf", program.toString(), "-C", classes.toString(), "dev"));
        Path discovery = Files.writeString(folder.resolve("discover"), """
                #!/bin/sh
                echo '{"name": "gpu", "addresses": ["cpu", "reference"]}'
                """);
        Files.setPosixFilePermissions(discovery, PosixFilePermissions.fromString("rwx------"));

        Subprocess job = spark.submit(
                "local-cluster[2,2,1024]",
                "--conf",
                "spark.worker.resource.gpu.amount=2",
                "--conf",
                "spark.worker.resource.gpu.discoveryScript=" + discovery,
                "--conf",
                "spark.executor.resource.gpu.amount=2",
                "--conf",
                "spark.task.resource.gpu.amount=1",
                "--conf",
                "spark.scheduler.minRegisteredResourcesRatio=1",
                "--conf",
                "spark.cores.max=4",
                "--conf",
                "spark.locality.wait=0",
                "--jars",
                SparkHome.BUNDLE,
                "--class",
                ClusterJob.class.getName(),
                program,
                MODEL,
                table,
                results);

        assertEquals(0, job.status(), job.err());
        assertTrue(Files.exists(results.resolve("died")) && job.err().contains("Lost executor"), job.err());
        assertScoresOfTheCommand(read(results.resolve("scores")));
        assertEquals(
                Set.of("cpu 1", "reference 1"),
                job.out()
                        .lines()
                        .filter(line -> line.startsWith("task "))
                        .map(line -> line.split(" ", 3)[2])
                        .collect(Collectors.toSet()));
        List<String> hits = lines(ClusterJob.search(read(table)));
        assertEquals(30, hits.size());
        assertEquals(hits, lines(read(results.resolve("hits"))));
    }

    @Test
    @Tag("full")
    void pySparkScoresWithASavedPipelineAndJoins() throws IOException {
        Needs.tools(Tool.PYSPARK);
        Path results = folder.resolve("python");
        Subprocess job = spark.submitWithPySpark(
                Tool.PYSPARK.require(),
                "--jars",
                SparkHome.BUNDLE,
                "--py-files",
                SparkHome.BUNDLE,
                Needs.repository().resolve("libraries/spark/src/test/python/job.py"),
                Files.copy(MODEL, folder.resolve("copy.onnx")),
                table,
                results,
                Letters.embedder(folder.resolve("letters")));
        assertEquals(0, job.status(), job.out() + job.err());
        assertEquals(expected, lines(read(results.resolve("scores"))));
        assertTrue(job.out().contains("no single column is named 'sugar'"), job.out());
        assertEquals(lines(ClusterJob.search(read(table))), lines(read(results.resolve("hits"))));
    }
}
