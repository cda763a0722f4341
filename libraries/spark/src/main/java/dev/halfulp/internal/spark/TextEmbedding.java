package dev.halfulp.internal.spark;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.text.Embedder;
import dev.halfulp.text.Embedding;
import dev.halfulp.text.Role;
import dev.halfulp.text.TextOptions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The embedding of one column of a table.
 *
 * @param truncatedColumn empty for none
 */
public record TextEmbedding(
        String inputColumn, String outputColumn, String truncatedColumn, Role role, Settings settings)
        implements Serializable {
    /** Texts are sorted by length within a window of rows. */
    private static final int WINDOW_ROWS = 1 << 10;

    /**
     * The options that override the folder's settings.
     *
     * @param prompt null for the folder's
     * @param maxTokens 0 for the folder's
     */
    public record Settings(String prompt, int maxTokens, Precision precision) implements Serializable {
        TextOptions options() {
            TextOptions base = TextOptions.DEFAULT.withPrecision(precision);
            TextOptions options = maxTokens == 0 ? base : base.withMaxTokens(maxTokens);
            return prompt == null ? options : options.withQueryPrompt(prompt).withDocumentPrompt(prompt);
        }
    }

    private record EmbedderKey(Device device, String application, long broadcast, Settings settings) {}

    /** A table's schema with the new columns, if it has the column of texts. */
    public StructType schema(StructType table) {
        position(table);
        StructType schema = table;
        for (String name : truncatedColumn.isEmpty() ? List.of(outputColumn) : List.of(outputColumn, truncatedColumn)) {
            if (SchemaTable.contains(List.of(schema.fieldNames()), name)) {
                throw new IllegalArgumentException("there is already a column named '" + name + "'");
            }
            boolean isVector = schema.size() == table.size();
            schema = schema.add(
                    name, isVector ? DataTypes.createArrayType(DataTypes.FloatType, false) : DataTypes.BooleanType);
        }
        return schema;
    }

    private int position(StructType table) {
        int[] found = IntStream.range(0, table.size())
                .filter(k -> SchemaTable.contains(List.of(table.apply(k).name()), inputColumn))
                .toArray();
        if (found.length != 1 || !(table.fields()[found[0]].dataType() instanceof StringType)) {
            throw new IllegalArgumentException(
                    "the table must have one column of strings named '" + inputColumn + "'; it has " + table.toDDL());
        }
        return found[0];
    }

    /** Loads the model on the driver, so that a faulty one starts no job, and then broadcasts it. */
    public Broadcast<TextModelFiles> publish(TextModelFiles files, Dataset<?> rows) {
        try (Device device = Device.open("cpu", 1, Long.MAX_VALUE)) {
            files.load(device, settings.options()).close();
        }
        return JavaSparkContext.fromSparkContext(rows.sparkSession().sparkContext())
                .broadcast(files);
    }

    public Dataset<Row> apply(Dataset<?> rows, Broadcast<TextModelFiles> files) {
        int position = position(rows.schema());
        String application = rows.sparkSession().sparkContext().applicationId();
        return Partitions.map(
                rows, schema(rows.schema()), partition -> new EmbeddedRows(partition, position, application, files));
    }

    /** The rows of a partition with their vectors added, in their order. */
    private final class EmbeddedRows extends WindowedRows {
        private final int position;
        private final String application;
        private final Broadcast<TextModelFiles> files;
        private Embedder embedder;

        EmbeddedRows(Iterator<UnsafeRow> source, int position, String application, Broadcast<TextModelFiles> files) {
            super(source);
            this.position = position;
            this.application = application;
            this.files = files;
        }

        @Override
        void fillWindow() {
            var texts = new ArrayList<String>();
            var cells = new ArrayList<Object[]>();
            while (windowSize() < WINDOW_ROWS && canRead()) {
                var added = new Object[truncatedColumn.isEmpty() ? 1 : 2];
                UnsafeRow row = read(added);
                if (!row.isNullAt(position)) {
                    texts.add(valid(row.getUTF8String(position)));
                    cells.add(added);
                }
            }
            TaskContext.get().killTaskIfInterrupted();
            List<Embedding> embeddings = embedder().embed(texts, role);
            for (int k = 0; k < cells.size(); k++) {
                cells.get(k)[0] =
                        UnsafeArrayData.fromPrimitiveArray(embeddings.get(k).vector());
                if (!truncatedColumn.isEmpty()) {
                    cells.get(k)[1] = embeddings.get(k).truncated();
                }
            }
        }

        private String valid(UTF8String text) {
            if (!text.isValid()) {
                throw new IllegalArgumentException("column '" + inputColumn + "' has a text that is not valid UTF-8: '"
                        + text.makeValid().substring(0, 40) + "'");
            }
            return text.toString();
        }

        private Embedder embedder() {
            if (embedder == null) {
                Device device = TaskResources.device();
                embedder = TaskResources.lease(
                        new EmbedderKey(device, application, files.id(), settings),
                        Embedder.class,
                        () -> files.value().load(device, settings.options()));
            }
            return embedder;
        }
    }
}
