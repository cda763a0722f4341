package dev.halfulp.internal.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** A model matched to the columns of a table. Making one checks all that the schema can show. */
public final class Scoring {
    private final DriverModel model;
    private final StructType table;
    private final List<Feed> feeds = new ArrayList<>();
    private final List<Result> results = new ArrayList<>();
    private StructType schema;

    /** Either list of columns may be null, for the model's own names. */
    public Scoring(DriverModel model, StructType table, List<String> inputColumns, List<String> outputColumns) {
        this.model = model;
        this.table = table;
        this.schema = table;
        List<String> inputs = names(model.inputs());
        Optional<List<String>> named = inputColumns == null
                ? ColumnNames.pair(List.of(table.fieldNames()), inputs).or(() -> Optional.of(inputs))
                : ColumnNames.pair(inputColumns, inputs).filter(found -> found.size() == inputColumns.size());
        if (named.isPresent()) {
            feedByName(named.get());
        } else {
            feedInTurn(inputColumns);
        }
        addResults(outputColumns == null ? names(model.outputs()) : outputColumns);
    }

    static List<String> names(List<RowShape> ports) {
        return ports.stream().map(RowShape::name).toList();
    }

    private void feedByName(List<String> columns) {
        for (RowShape input : model.inputs()) {
            feeds.add(new Feed(input, List.of(source(columns.get(feeds.size()), input))));
        }
    }

    /** The last input takes all the columns that are left. */
    private void feedInTurn(List<String> columns) {
        int next = 0;
        for (RowShape input : model.inputs()) {
            if (next == columns.size()) {
                throw new IllegalArgumentException(
                        "of the columns " + columns + ", none is left for the input " + input);
            }
            int count = columns.size() - next;
            if (feeds.size() < model.inputs().size() - 1) {
                count = Math.min(count, source(columns.get(next), input).isPlain() ? input.width() : 1);
            }
            feeds.add(new Feed(
                    input,
                    columns.subList(next, next + count).stream()
                            .map(name -> source(name, input))
                            .toList()));
            next += count;
        }
    }

    private Source source(String column, RowShape input) {
        int[] found = ColumnNames.find(List.of(table.fieldNames()), column);
        if (found.length != 1) {
            throw new IllegalArgumentException(
                    "the table has " + (found.length == 0 ? "no column" : "several columns") + " named '" + column
                            + "' for the input " + input + "; its columns are " + List.of(table.fieldNames()));
        }
        return new Source(table, found[0], input.type(), "the input " + input);
    }

    private void addResults(List<String> columns) {
        List<String> outputs = names(model.outputs());
        if (columns.size() != outputs.size()) {
            throw new IllegalArgumentException(
                    "the model has the outputs " + outputs + ", but the output columns are " + columns);
        }
        for (int k = 0; k < columns.size(); k++) {
            if (columns.get(k).isEmpty()) {
                continue;
            } else if (ColumnNames.contains(List.of(schema.fieldNames()), columns.get(k))) {
                throw new IllegalArgumentException("there is already a column named '" + columns.get(k)
                        + "'; choose other output columns for the model's outputs " + outputs);
            }
            results.add(new Result(model.outputs().get(k), columns.get(k)));
            schema = schema.add(results.getLast().field());
        }
    }

    /** The table's columns, and then the new ones. */
    public StructType schema() {
        return schema;
    }

    /** Scores a table of the schema that was matched. */
    public Dataset<Row> apply(Dataset<?> rows, int batchSize) {
        DriverModel.Handle handle = model.broadcast(rows.sparkSession().sparkContext());
        // Copies, so that the function does not take this object to the executors.
        List<Feed> inputs = List.copyOf(feeds);
        List<Result> outputs = List.copyOf(results);
        return Partitions.map(rows, schema, partition -> new ScoredRows(partition, inputs, outputs, batchSize, handle));
    }
}
