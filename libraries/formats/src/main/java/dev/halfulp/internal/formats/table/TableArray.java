package dev.halfulp.internal.formats.table;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import java.util.List;
import java.util.Optional;

/** Text or Parquet as an array: a table, or a vector if it has one row or one column. */
public final class TableArray implements ArrayFile {
    private final RowFile rows;

    public TableArray(RowFile rows, ReadOptions options) {
        this.rows = rows;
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
        if (names.size() == columnNames().size()
                && Columns.named(names, columnNames()).isPresent()) {
            rows.chooseByName(names);
        }
    }

    @Override
    public NdArray read(DType dtype) {
        NdArray table = rows.read(Integer.MAX_VALUE, dtype).values();
        return table.shape().contains(1L) ? new NdArray(List.of(table.length()), dtype, table.data()) : table;
    }
}
