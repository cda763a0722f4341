package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/** Text as an array: a table, or a vector if it has one row or one column. */
record TextArray(Input input, ReadOptions options) implements ArrayFile {
    @Override
    public DType naturalType() {
        return DType.F32;
    }

    @Override
    public NdArray read(DType dtype) {
        var table = new TextTable(input, options);
        var values = new GrowingSegment();
        Type type = Type.of(dtype);
        long rows = 0;
        long columns = table.columns();
        for (; table.next(); rows++) {
            long offset = values.extend(columns * type.bytes());
            for (int column = 0; column < columns; column++, offset += type.bytes()) {
                type.write(values.room(), offset, type.encode(table.number(column, dtype)));
            }
        }
        List<Long> shape = rows == 1 || columns == 1 ? List.of(rows * columns) : List.of(rows, columns);
        return new NdArray(shape, dtype, values.contents());
    }
}
