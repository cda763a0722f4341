package dev.halfulp.internal.spark;

import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.table.Binding;
import dev.halfulp.internal.onnx.table.RowShape;
import dev.halfulp.internal.onnx.table.Sentinel;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** A model matched to the columns of a table. Making one checks all that the schema can show. */
public final class TableScorer {
    private final DriverModel model;

    private final List<ModelInput> feeds;
    private final List<OutputColumn> results = new ArrayList<>();
    private StructType schema;

    /** Either list of columns may be null, for the model's own names. */
    public TableScorer(DriverModel model, StructType schema, List<String> inputColumns, List<String> outputColumns) {
        this.model = model;
        this.schema = schema;
        var table = new SchemaTable(schema);
        feeds = bind(model.inputs(), table, inputColumns).stream()
                .map(binding -> new ModelInput(binding, table))
                .toList();
        addResults(outputColumns == null ? RowShape.names(model.outputs()) : outputColumns);
    }

    private static List<Binding> bind(List<RowShape> inputs, SchemaTable table, List<String> columns) {
        return columns == null ? Binding.byName(inputs, table) : Binding.ofChosen(inputs, table, table.find(columns));
    }

    private void addResults(List<String> columns) {
        List<String> outputs = RowShape.names(model.outputs());
        if (columns.size() != outputs.size()) {
            throw new IllegalArgumentException(
                    "the model has the outputs " + outputs + ", but the output columns are " + columns);
        }
        for (int k = 0; k < columns.size(); k++) {
            if (columns.get(k).isEmpty()) {
                continue;
            } else if (SchemaTable.contains(List.of(schema.fieldNames()), columns.get(k))) {
                throw new IllegalArgumentException("there is already a column named '" + columns.get(k)
                        + "'; choose other output columns for the model's outputs " + outputs);
            }
            results.add(new OutputColumn(model.outputs().get(k), columns.get(k)));
            schema = schema.add(results.getLast().field());
        }
    }

    /** The table's columns, and then the new ones. */
    public StructType schema() {
        return schema;
    }

    /** Scores a table of the schema that was matched. */
    public Dataset<Row> apply(Dataset<?> rows, int batchSize, Sentinel sentinel, Precision precision) {
        DriverModel.Handle handle = model.broadcast(rows.sparkSession().sparkContext(), precision);
        // Copies, so that the function does not take this object to the executors.
        List<ModelInput> inputs = List.copyOf(feeds);
        List<OutputColumn> outputs = List.copyOf(results);
        return Partitions.map(
                rows, schema, partition -> new ScoredRows(partition, inputs, outputs, batchSize, sentinel, handle));
    }
}
