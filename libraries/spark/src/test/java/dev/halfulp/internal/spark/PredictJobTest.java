package dev.halfulp.internal.spark;

import static dev.halfulp.internal.spark.LocalSpark.column;
import static dev.halfulp.internal.spark.LocalSpark.session;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PredictJobTest {
    @TempDir
    Path folder;

    private String model;
    private String data;
    private String output;
    private StringWriter errors;

    @BeforeEach
    void writeModel() throws IOException {
        model = SmallModels.identity(folder, DataType.F32, -1, 2);
        data = folder.resolve("data").toString();
        output = folder.resolve("output").toString();
    }

    private int run(String... options) {
        errors = new StringWriter();
        return PredictJob.run(
                new PrintWriter(errors),
                Stream.concat(Stream.of("--model", model, "--data", data, "-o", output), Stream.of(options))
                        .toArray(String[]::new));
    }

    private void assertWrites(List<String> columns, List<Float> values, String... options) {
        assertEquals(0, run(options), errors.toString());
        Dataset<Row> written = session().read().parquet(output);
        assertEquals(columns, List.of(written.columns()));
        assertEquals(List.of(values), column(written.collectAsList(), columns.getLast()));
    }

    private void assertRefused(String message, String... options) {
        assertEquals(2, run(options), errors.toString());
        assertTrue(errors.toString().contains(message), errors.toString());
    }

    @Test
    void aMatrixTakesAllColumnsOfTheFilesButTheIds() {
        session()
                .sql("select 1 x, 'a' `the.id`, 2 y, 2026 year, 7 __index_level_0__")
                .write()
                .partitionBy("year")
                .parquet(data);
        assertWrites(List.of("the.id", "node0"), List.of(1f, 2f), "--id-column", "the.id");
    }

    @Test
    void anArrayOfTheInputsNameIsTakenAloneAndAllColumnsAreKept() {
        session().sql("select 'a' note, array(3, 4) x").write().parquet(data);
        assertWrites(List.of("note", "x", "node0"), List.of(3f, 4f));
        assertRefused("already exists");
        assertEquals(1, session().read().parquet(output).count());
    }

    @Test
    void columnsAreChosenAndAnIdMayBeOneOfThem() {
        session().sql("select 1 a, 2 b, 3 c").write().parquet(data);
        assertWrites(
                List.of("A", "y"), List.of(3f, 1f), "--columns", "c,a", "--id-column", "A", "--output-columns", "y");
    }

    @Test
    void badInputIsReported() throws IOException {
        assertRefused("Path does not exist");
        session().sql("select array(1, 2, 3) x, 'a' note").write().parquet(data);
        assertRefused("--batch-size cannot be negative", "--batch-size", "-1");
        assertRefused("no single column is named 'z'", "--columns", "z");
        assertRefused("the column 'note' is string", "--columns", "note,note");
        assertRefused("no single column is named 'z'", "--id-column", "z");
        assertRefused("halfulp: the columns 'x' hold 3 values");
        Files.writeString(Files.createDirectory(Path.of(data, "metadata")).resolve("v1.metadata.json"), "{}");
        assertRefused("is an Iceberg table");
        Files.createDirectory(Path.of(data, ".hoodie"));
        assertRefused("is a Hudi table");
        Files.createDirectory(Path.of(data, "_delta_log"));
        assertRefused("is a Delta table");
    }

    @Test
    void theIndexOfADataFrameIsNoFeature() {
        data = Needs.sharedData("faults/pandas-index/query.parquet").toString();
        assertWrites(List.of("x", "y", "customer", "node0"), List.of(8f, 9.5f));
    }
}
