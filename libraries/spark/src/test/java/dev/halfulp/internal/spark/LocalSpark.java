package dev.halfulp.internal.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The one Spark that the tests of a JVM share. */
public final class LocalSpark {
    /** With these and {@code SPARK_LOCAL_IP}, Spark listens only on the loopback address. */
    public static final Map<String, Object> SETTINGS = Map.of(
            "spark.ui.enabled", "false",
            "spark.driver.host", "127.0.0.1",
            "spark.driver.bindAddress", "127.0.0.1",
            "spark.sql.shuffle.partitions", "3");

    private LocalSpark() {}

    public static SparkSession session() {
        return SparkSession.builder()
                .master("local[2]")
                .config(SETTINGS)
                .config(TaskResources.KEEP_ALIVE, "1s")
                .getOrCreate();
    }

    public static Dataset<Row> table(String schema, Row... rows) {
        return session().createDataFrame(Arrays.asList(rows), StructType.fromDDL(schema));
    }

    public static Row row(Object... values) {
        return RowFactory.create(values);
    }

    /** A column's values, with arrays as lists. Boxed floats are equal only if their bits are. */
    public static List<Object> column(List<Row> rows, String name) {
        return rows.stream()
                .map(row -> row.getAs(name) instanceof scala.collection.Seq<?>
                        ? row.getList(row.fieldIndex(name))
                        : row.<Object>getAs(name))
                .toList();
    }
}
