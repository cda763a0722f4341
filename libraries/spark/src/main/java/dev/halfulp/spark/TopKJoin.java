package dev.halfulp.spark;

import dev.halfulp.DType;
import dev.halfulp.internal.spark.PartitionSearch;
import dev.halfulp.scoring.Metric;
import java.util.Objects;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;

/**
 * The exact search of a partitioned base. Scores have the bits that a {@link dev.halfulp.scoring.VectorIndex} gives, and
 * ties go to the lowest id, so the result does not depend on the partitions.
 *
 * {@snippet :
 * Dataset<Row> hits = TopKJoin.join(questions.select("id", "embedding"), pages.select("url", "embedding"), 10, Metric.COSINE);
 * }
 */
public final class TopKJoin {
    private TopKJoin() {}

    /** {@return the best k rows of the base for each query} The base is compared as f32. */
    public static Dataset<Row> join(Dataset<?> queries, Dataset<?> base, int k, Metric metric) {
        return join(queries, base, k, metric, DType.F32);
    }

    /**
     * {@return the best k rows of the base for each query} The columns are {@code query} and {@code id}, which hold the two
     * tables' ids, {@code rank}, which counts from 0, and {@code score}, in the order query, rank, id, score.
     *
     * <p>Each table has two columns: an id, and an array of numbers or an ML vector. A row whose vector is null matches
     * nothing. This call collects the queries and broadcasts them, so they must fit in memory. The base may have any size,
     * and is read once by each action on the result.
     *
     * @param storage what the base is rounded to: f32 or f16
     * @throws IllegalArgumentException if a schema is wrong, or the queries are not finite or not of one length
     */
    public static Dataset<Row> join(Dataset<?> queries, Dataset<?> base, int k, Metric metric, DType storage) {
        Objects.requireNonNull(metric, "metric");
        if (k < 1) {
            throw new IllegalArgumentException("k must be at least 1, not " + k);
        } else if (Objects.requireNonNull(storage, "storage") == DType.F64) {
            throw new IllegalArgumentException("the storage must be F16 or F32, not F64");
        }
        Column score = functions.col("score");
        Column place = functions
                .row_number()
                .over(Window.partitionBy("position")
                        .orderBy(score.isNaN(), metric == Metric.L2 ? score.asc() : score.desc(), functions.col("id")));
        return PartitionSearch.candidates(queries, base, k, metric, storage)
                .withColumn("place", place)
                .where(functions.col("place").leq(k))
                .select(functions.col("query"), functions.col("place").minus(1).as("rank"), functions.col("id"), score);
    }
}
