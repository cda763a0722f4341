package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import java.util.List;
import java.util.Optional;

/** Text as an array: a table, or a vector if it has one row or one column. */
record TextArray(Input input, ReadOptions options) implements ArrayFile {
    @Override
    public DType naturalType() {
        return DType.F32;
    }

    @Override
    public NdArray read(DType dtype) {
        var rows = new TextRows(new TextTable(input, options));
        rows.choose(options.columns(), Optional.empty());
        NdArray table = rows.read(Integer.MAX_VALUE, dtype).values();
        return table.shape().contains(1L) ? new NdArray(List.of(table.length()), dtype, table.data()) : table;
    }
}
