package dev.halfulp.internal.spark.bench;

import dev.halfulp.internal.spark.LocalSpark;
import dev.halfulp.spark.OnnxTransformer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Times {@link OnnxTransformer} beside ONNX Runtime in {@code mapPartitions}. Both read the same cached table, give an id
 * and all of the model's outputs to Spark's sink that discards rows, and have one thread for each task.
 */
final class SparkBenchmark {
    private static final int WARM_UPS = 2;
    private static final int ROUNDS = 5;
    private static final int TOKENS = 64;

    private SparkBenchmark() {}

    /** Takes the word {@code encoder}, or the file of a model with one input of floats and the number of its features. */
    public static void main(String[] arguments) throws IOException {
        int cores = Runtime.getRuntime().availableProcessors();
        try (SparkSession spark = SparkSession.builder()
                .master("local[" + cores + "]")
                .config(LocalSpark.SETTINGS)
                .getOrCreate()) {
            if (arguments[0].equals("encoder")) {
                race(encoder().toString(), sentences(spark, 256L * cores, 2 * cores), 16);
            } else {
                race(arguments[0], gaussians(spark, 250_000L * cores, Integer.parseInt(arguments[1]), 2 * cores), 4096);
            }
        }
    }

    /** A temporary copy of all-MiniLM-L6-v2, which the profile {@code full} puts on the class path. */
    static Path encoder() throws IOException {
        Path file = Files.createTempFile("all-minilm-l6-v2", ".onnx");
        file.toFile().deleteOnExit();
        try (InputStream model = SparkBenchmark.class.getResourceAsStream("/all-minilm-l6-v2.onnx")) {
            Files.copy(model, file, StandardCopyOption.REPLACE_EXISTING);
        }
        return file;
    }

    static Dataset<Row> sentences(SparkSession spark, long rows, int partitions) {
        return spark.range(0, rows, 1, partitions)
                .selectExpr(
                        "id",
                        "transform(sequence(1, " + TOKENS + "), k -> 1000L + pmod(hash(id, k), 29000)) input_ids",
                        "array_repeat(1L, " + TOKENS + ") attention_mask",
                        "array_repeat(0L, " + TOKENS + ") token_type_ids");
    }

    static Dataset<Row> gaussians(SparkSession spark, long rows, int features, int partitions) {
        return spark.range(0, rows, 1, partitions)
                .selectExpr(IntStream.rangeClosed(0, features)
                        .mapToObj(k -> k == 0 ? "id" : "float(randn(" + 1000 * k + ")) f" + (k - 1))
                        .toArray(String[]::new));
    }

    /** The two ways to score a table whose first column is its id. */
    static List<Dataset<Row>> contenders(String model, Dataset<Row> table, int peerBatch) {
        String[] features = table.drop("id").columns();
        Dataset<Row> ours = new OnnxTransformer()
                .setModelPath(model)
                .setInputCols(features)
                .transform(table)
                .drop(features);
        return List.of(ours, OnnxRuntimePartitions.score(table, model, ours.schema(), peerBatch));
    }

    private static void race(String model, Dataset<Row> table, int peerBatch) {
        long rows = table.cache().count();
        List<Dataset<Row>> contenders = contenders(model, table, peerBatch);
        var seconds = new double[2][ROUNDS];
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
            for (int k = 0; k < 2; k++) {
                long start = System.nanoTime();
                contenders.get(k).write().format("noop").mode("overwrite").save();
                seconds[k][Math.max(round, 0)] = (System.nanoTime() - start) * 1e-9;
            }
        }
        System.out.printf(
                "%,d rows on %s, median (least to most) of %d jobs%n",
                rows, table.sparkSession().sparkContext().master(), ROUNDS);
        System.out.printf("ratio         %.2f%n", report("halfulp", seconds[0]) / report("ONNX Runtime", seconds[1]));
    }

    private static double report(String name, double[] seconds) {
        Arrays.sort(seconds);
        System.out.printf("%-13s %.2f s (%.2f to %.2f)%n", name, seconds[ROUNDS / 2], seconds[0], seconds[ROUNDS - 1]);
        return seconds[ROUNDS / 2];
    }
}
