package dev.halfulp.internal.spark;

import java.io.Serializable;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.MapPartitions;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;

/**
 * Spark's {@code mapPartitions} on rows in its internal form. The public method converts each value to a Java object and
 * back, which takes longer than a small model does. Going through an RDD would run the table's shuffles at once, and would
 * not work for a stream. So this plans the same operator, with a struct of all columns in the place of the object.
 */
final class Partitions {
    /** A row that it is given is overwritten by the next one. */
    interface Mapper extends Serializable {
        Iterator<InternalRow> apply(Iterator<UnsafeRow> partition);
    }

    private Partitions() {}

    static Dataset<Row> map(Dataset<?> table, StructType schema, Mapper mapper) {
        // Columns go by position in between, since their names may be repeated or hold any character.
        String[] positions = IntStream.range(0, table.schema().size())
                .mapToObj(Partitions::position)
                .toArray(String[]::new);
        Dataset<Row> packed = table.toDF(positions).select(functions.struct(functions.col("*")));
        StructField[] fields = schema.fields();
        var inner = new StructType(IntStream.range(0, fields.length)
                .mapToObj(k -> DataTypes.createStructField(position(k), fields[k].dataType(), fields[k].nullable()))
                .toArray(StructField[]::new));
        var plan = new MapPartitions(
                new ScalaMapper(mapper),
                DataTypeUtils.toAttribute(DataTypes.createStructField("row", inner, false)),
                packed.queryExecution().analyzed());
        return org.apache.spark.sql.classic.Dataset.ofRows((SparkSession) table.sparkSession(), plan)
                .select(IntStream.range(0, fields.length)
                        .mapToObj(k ->
                                functions.col("row").getField(position(k)).as(fields[k].name(), fields[k].metadata()))
                        .toArray(Column[]::new));
    }

    private static String position(int index) {
        return "c" + index;
    }

    private static final class ScalaMapper
            extends AbstractFunction1<scala.collection.Iterator<Object>, scala.collection.Iterator<Object>>
            implements Serializable {
        private static final long serialVersionUID = 1;

        private final Mapper mapper;

        ScalaMapper(Mapper mapper) {
            this.mapper = mapper;
        }

        @Override
        public scala.collection.Iterator<Object> apply(scala.collection.Iterator<Object> structs) {
            Iterator<InternalRow> mapped =
                    mapper.apply(CollectionConverters.asJava(structs.map(UnsafeRow.class::cast)));
            return CollectionConverters.asScala(mapped).map(Object.class::cast);
        }
    }
}
