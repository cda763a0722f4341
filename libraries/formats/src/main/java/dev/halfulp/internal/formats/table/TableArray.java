package dev.halfulp.internal.formats.table;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.onnx.table.ColumnNames;
import java.util.List;
import java.util.Optional;

/** Text or Parquet as an array: a table, or a vector if it has one row or one column. */
public final class TableArray implements ArrayFile {
    private final RowFile rows;
    private final boolean chosen;

    public TableArray(RowFile rows, ReadOptions options) {
        this.rows = rows;
        chosen = !options.columns().isEmpty();
        if (!chosen) {
            rows.requireClearWidth();
        }
        rows.choose(options.columns(), Optional.empty());
    }

    @Override
    public Optional<DType> naturalType() {
        return rows.naturalType();
    }

    @Override
    public List<String> columnNames() {
        return rows.columnNames();
    }

    @Override
    public void alignWith(List<String> names) {
        if (names.size() != columnNames().size()) {
            return;
        } else if (ColumnNames.findAll(names, columnNames()).isPresent()) {
            rows.chooseByName(names);
        } else if (!chosen) {
            rows.requireSameOrder(names, "rename the columns, or pass --columns to pair them by position");
        }
    }

    @Override
    public NdArray read(DType dtype) {
        NdArray table = rows.read(Integer.MAX_VALUE, dtype).values();
        return table.shape().contains(1L) ? new NdArray(List.of(table.length()), dtype, table.data()) : table;
    }
}
