package dev.halfulp.internal.spark.bench;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.internal.spark.LocalSpark;
import dev.halfulp.internal.spark.SmallModels;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two sides of the benchmark do the same work. */
class SparkBenchmarkTest {
    private static double[] numbers(Dataset<Row> table) {
        return table.collectAsList().stream()
                .flatMap(row -> IntStream.range(0, row.size())
                        .boxed()
                        .flatMap(k ->
                                row.get(k) instanceof Number one ? Stream.of(one) : row.<Number>getList(k).stream()))
                .mapToDouble(Number::doubleValue)
                .toArray();
    }

    private static void assertAgree(String model, Dataset<Row> table, int numbers) {
        List<Dataset<Row>> contenders = SparkBenchmark.contenders(model, table, 4);
        double[] ours = numbers(contenders.getFirst());
        assertEquals(numbers, ours.length);
        assertArrayEquals(numbers(contenders.getLast()), ours, 1e-4);
    }

    @Test
    void onFeatures(@TempDir Path folder) throws IOException {
        assertAgree(SmallModels.network(folder, 5), SparkBenchmark.gaussians(LocalSpark.session(), 11, 5, 2), 11 * 4);
    }

    @Test
    void onTheEncoder() throws IOException {
        assertAgree(
                SparkBenchmark.encoder().toString(),
                SparkBenchmark.sentences(LocalSpark.session(), 5, 2),
                5 * (1 + 65 * 384));
    }
}
