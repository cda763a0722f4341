package dev.halfulp.internal.spark;

import dev.halfulp.internal.onnx.table.ColumnNames;
import dev.halfulp.internal.onnx.table.Table;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** The columns of a Spark schema, for binding to a model. */
record SchemaTable(StructType schema, Function<String, Role> roles) implements Table {
    SchemaTable(StructType schema) {
        this(schema, _ -> Role.DATA);
    }

    /** Whether some columns have a name as the session sees it, which by default is without regard to case. */
    static boolean contains(List<String> columns, String name) {
        return columns.stream().anyMatch(SQLConf.get().caseSensitiveAnalysis() ? name::equals : name::equalsIgnoreCase);
    }

    int[] find(List<String> names) {
        int[] places = ColumnNames.find(names, header());
        for (int k = 0; k < places.length; k++) {
            if (places[k] == ColumnNames.ABSENT) {
                throw new IllegalArgumentException("no single column is named " + ColumnNames.quote(names.get(k))
                        + "; the table has " + ColumnNames.listed(header()));
            }
        }
        return places;
    }

    InputColumn source(int column) {
        return new InputColumn(schema, column);
    }

    @Override
    public int columnCount() {
        return schema.size();
    }

    @Override
    public List<String> header() {
        return List.of(schema.fieldNames());
    }

    @Override
    public boolean isList(int column) {
        return !source(column).isPlain();
    }

    @Override
    public int widthOf(int column) {
        return source(column).declaredLength().orElse(UNKNOWN);
    }

    @Override
    public Kind kindOf(int column) {
        return source(column).kind();
    }

    @Override
    public String typeOf(int column) {
        return schema.apply(column).dataType().simpleString();
    }

    @Override
    public Role roleOf(int column) {
        return roles.apply(schema.apply(column).name());
    }
}
