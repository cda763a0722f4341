package dev.halfulp.internal.spark;

import dev.halfulp.Device;
import dev.halfulp.scoring.Metric;
import dev.halfulp.spark.OnnxTransformer;
import dev.halfulp.spark.TopKJoin;
import java.io.File;
import java.io.IOException;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A user's program, which {@link BundleIT} submits to a cluster. It takes a model, a table and a folder for its results. */
public final class ClusterJob {
    /** The rows that a task has passed on when its executor dies. */
    private static final int ROWS_BEFORE_DEATH = 25;

    private ClusterJob() {}

    public static void main(String[] arguments) throws IOException {
        String results = arguments[2];
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            Dataset<Row> rows = spark.read().parquet(arguments[1]);
            Dataset<Row> scored = new OnnxTransformer()
                    .setModelPath(arguments[0])
                    .setBatchSize(10)
                    .transform(rows.repartition(8, rows.col("id")));
            scored.map(new Death(results + "/died"), Encoders.row(scored.schema()))
                    .write()
                    .parquet(results + "/scores");
            for (String task : scored.map((MapFunction<Row, String>) _ -> describeTask(), Encoders.STRING())
                    .distinct()
                    .collectAsList()) {
                System.out.println(task);
            }
            search(rows).write().parquet(results + "/hits");
        }
    }

    static Dataset<Row> search(Dataset<Row> rows) {
        Dataset<Row> vectors = rows.selectExpr("id", "array(round(sugar), nvl(round(firmness), 0))");
        return TopKJoin.join(vectors.where("id like '%77'"), vectors, 5, Metric.COSINE);
    }

    /** The executor, the address that Spark assigned to the task, and how many devices of that name the executor has open. */
    public static String describeTask() {
        String address = TaskContext.get().resourcesJMap().get("gpu").addresses()[0];
        long devices = TaskResources.POOL.open().stream()
                .filter(resource ->
                        resource instanceof Device device && device.name().equals(address))
                .count();
        return "task " + SparkEnv.get().executorId() + " " + address + " " + devices;
    }

    /** Halts the first executor that gets far enough into the fifth partition, with some of its rows already written. */
    private static final class Death implements MapFunction<Row, Row> {
        private static final long serialVersionUID = 1;

        private final String mark;
        private int rows;

        Death(String mark) {
            this.mark = mark;
        }

        @Override
        public Row call(Row row) throws IOException {
            if (TaskContext.getPartitionId() == 4 && ++rows == ROWS_BEFORE_DEATH && new File(mark).createNewFile()) {
                Runtime.getRuntime().halt(1);
            }
            return row;
        }
    }
}
