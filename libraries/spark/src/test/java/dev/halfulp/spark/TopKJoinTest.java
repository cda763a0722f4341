package dev.halfulp.spark;

import static dev.halfulp.internal.spark.LocalSpark.column;
import static dev.halfulp.internal.spark.LocalSpark.row;
import static dev.halfulp.internal.spark.LocalSpark.session;
import static dev.halfulp.internal.spark.LocalSpark.table;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.spark.SmallModels;
import dev.halfulp.scoring.Hits;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkException;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopKJoinTest {
    private static final int DIMENSION = 70;

    private static List<Row> hits(Dataset<Row> queries, Dataset<Row> base, int k, Metric metric, DType storage) {
        return TopKJoin.join(queries, base, k, metric, storage).collectAsList();
    }

    private static Dataset<Row> values(String rows) {
        return session().sql("values " + rows);
    }

    private static Dataset<Row> numbered(float[] vectors) {
        return table(
                "id long, v array<float>",
                IntStream.range(0, vectors.length / DIMENSION)
                        .mapToObj(k -> row((long) k, Arrays.copyOfRange(vectors, k * DIMENSION, (k + 1) * DIMENSION)))
                        .toList()
                        .reversed()
                        .toArray(Row[]::new));
    }

    /** Each vector is there ten times, so k cuts through a tie. */
    @ParameterizedTest
    @CsvSource({"DOT, F32, 1", "DOT, F32, 13", "COSINE, F16, 4", "L2, F32, 5"})
    void theResultIsThatOfOneIndex(Metric metric, DType storage, int partitions) {
        float[] distinct = SmallModels.gaussian(30 * DIMENSION);
        var base = new float[10 * distinct.length];
        for (int copy = 0; copy < 10; copy++) {
            System.arraycopy(distinct, 0, base, copy * distinct.length, distinct.length);
        }
        float[] queries = SmallModels.gaussian(6 * DIMENSION);
        var expected = new ArrayList<Row>();
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.create(device, DIMENSION, storage, metric)) {
            index.add(base);
            Hits hits = index.search(queries, 14);
            for (int k = 0; k < 6 * 14; k++) {
                expected.add(row((long) (k / 14), k % 14, hits.id(k / 14, k % 14), hits.score(k / 14, k % 14)));
            }
        }
        Dataset<Row> joined =
                TopKJoin.join(numbered(queries), numbered(base).repartition(partitions), 14, metric, storage);
        assertEquals(List.of("query", "rank", "id", "score"), List.of(joined.columns()));
        assertEquals(expected, joined.orderBy("query", "rank").collectAsList());
    }

    @Test
    void tiesGoToTheLowestIdAcrossTheBlocksOfAPartition() {
        Dataset<Row> base = session().range(0, 140_000, 1, 1).selectExpr("-id", "array(if(id % 69999 = 0, 2f, 1f))");
        assertEquals(
                List.of(-139_998L, -69_999L, 0L, -139_999L),
                column(hits(values("(0, array(1))"), base, 4, Metric.DOT, DType.F32), "id"));
    }

    @Test
    void queriesGoInPiecesWhenKIsLarge() {
        Dataset<Row> base = session().range(0, 30_000, 1, 1).selectExpr("id", "array(id)");
        Dataset<Row> joined =
                TopKJoin.join(session().range(4).selectExpr("id", "array(-id)"), base, Integer.MAX_VALUE, Metric.L2);
        assertEquals(
                120_000,
                joined.where("rank = id").select("query", "id").distinct().count());
    }

    /** Java's order of strings, by UTF-16, would put the emoji before the ligature. */
    @Test
    void textIdsTieInSparksOrder() {
        Dataset<Row> base =
                values("('😀', array(1)), ('ﬁ', array(1)), ('b', array(1))").coalesce(1);
        assertEquals(List.of("b", "ﬁ"), column(hits(values("('q', array(1))"), base, 2, Metric.DOT, DType.F32), "id"));
    }

    @Test
    void aScoreOfNaNRanksLast() {
        Dataset<Row> base = values("(0, array(3e38, -3e38)), (1, array(-3e38, 0)), (2, array(1, 0))")
                .repartition(3);
        List<Row> found = hits(values("(0, array(4, 4))"), base, 5, Metric.DOT, DType.F32);
        assertEquals(List.of(4f, Float.NEGATIVE_INFINITY, Float.NaN), column(found, "score"));
    }

    @Test
    void nullVectorsMatchNothingAndRepeatedQueryIdsStayApart() {
        Dataset<Row> base = session()
                .createDataFrame(
                        List.of(
                                row(1, Vectors.dense(1, 0)),
                                row(2, null),
                                row(3, Vectors.sparse(2, new int[] {1}, new double[] {2}))),
                        new StructType().add("id", "int").add("v", SQLDataTypes.VectorType()));
        Dataset<Row> queries = values("('q', array(1, 0)), ('none', null), ('q', array(0, 1))");
        assertEquals(
                List.of(row("q", 0, 1, 1f), row("q", 0, 3, 2f)),
                TopKJoin.join(queries, base, 1, Metric.DOT).orderBy("id").collectAsList());
        assertEquals(List.of(), hits(queries.limit(0), base, 1, Metric.DOT, DType.F32));
        assertEquals(List.of(), hits(queries, base.limit(0), 1, Metric.DOT, DType.F32));
    }

    private static void assertSays(Class<? extends Exception> type, String message, Executable action) {
        String said = assertThrows(type, action).getMessage();
        assertTrue(said.contains(message), said);
    }

    private static void assertRefused(String message, String queries, String base, int k) {
        assertSays(
                IllegalArgumentException.class,
                message,
                () -> TopKJoin.join(values(queries), values(base), k, Metric.DOT));
    }

    @Test
    void badSchemasAndQueriesFailOnTheDriver() {
        String good = "(0, array(1))";
        assertRefused("k must be at least 1", good, good, 0);
        assertRefused("a base row must have two columns", good, "(0, array(1), 2)", 1);
        assertRefused("a query must have two columns", "(0, 1)", good, 1);
        assertRefused("a vector of numbers", good, "(0, array('a'))", 1);
        assertRefused("have no order", good, "(map(1, 2), array(1))", 1);
        assertRefused(
                "the query with the id 1 has 2 values, but the first query has 1",
                good + ", (1, array(1, 2))",
                good,
                1);
        assertRefused("the query with the id 7 holds null or NaN at position 1", "(7, array(1, null))", good, 1);
        assertRefused("has no values", "(7, cast(array() as array<float>))", good, 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (5, array(1, 2)); the base row with the id 5 has 2 values
            (5, array(1e6)); the base row with the id 5 holds 1000000.0 at position 0, which is not a finite F16
            (null, array(1)); a base row has a null id
            """)
    void aBadBaseRowIsNamed(String base, String message) {
        assertSays(
                SparkException.class,
                message,
                () -> hits(values("(0, array(1))"), values(base), 1, Metric.DOT, DType.F16));
    }
}
