package dev.halfulp.internal.spark;

import dev.halfulp.internal.onnx.table.Binding;
import dev.halfulp.internal.onnx.table.Elements;
import dev.halfulp.internal.onnx.table.RowModel;
import dev.halfulp.internal.onnx.table.RowShape;
import dev.halfulp.onnx.Tensor;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;

/** One of a model's inputs, and the columns whose values make its rows. */
final class ModelInput implements Serializable {
    private static final long serialVersionUID = 1;

    /** The width of a row that has a null which the model cannot be given. */
    static final int UNUSABLE = -1;

    private final RowShape input;
    private final InputColumn[] sources;
    private final InputColumn[] lists;
    private final boolean takesMissing;

    /** The values in a row, or 0 where the model leaves that open. */
    private final int fixedWidth;

    ModelInput(Binding binding, SchemaTable table) {
        input = binding.input();
        List<InputColumn> columns =
                IntStream.of(binding.columns()).mapToObj(table::source).toList();
        sources = columns.toArray(InputColumn[]::new);
        lists = columns.stream().filter(source -> !source.isPlain()).toArray(InputColumn[]::new);
        takesMissing = Elements.hasMissingValue(input.type());
        fixedWidth = input.isOpen() ? 0 : input.width();
    }

    RowShape input() {
        return input;
    }

    private void require(int values) {
        if (values != fixedWidth && !input.accepts(values)) {
            throw input.mismatch(Arrays.stream(sources).map(InputColumn::name).toList(), values + " values");
        }
    }

    /**
     * The number of values in a row, or {@link #UNUSABLE}. A single null array stands for as many values as the other
     * columns leave.
     */
    int width(InternalRow row) {
        for (int k = 0; !takesMissing && k < sources.length; k++) {
            if (sources[k].hasNull(row)) {
                return UNUSABLE;
            }
        }
        if (lists.length == 0) {
            return sources.length;
        }
        int values = present(row);
        int nulls = 0;
        for (InputColumn list : lists) {
            nulls += list.isNull(row) ? 1 : 0;
        }
        if (nulls == 0) {
            require(values);
            return values == 0 ? UNUSABLE : values;
        }
        return nulls == 1 && values < fixedWidth ? fixedWidth : UNUSABLE;
    }

    private int present(InternalRow row) {
        int values = sources.length - lists.length;
        for (InputColumn list : lists) {
            values += list.isNull(row) ? 0 : list.length(row);
        }
        return values;
    }

    /** Packs rows that all have a given width. */
    Tensor tensor(RowModel model, List<InternalRow> rows, int width) {
        Elements elements = model.elements(input, Math.multiplyExact(rows.size(), width));
        int at = 0;
        for (InternalRow row : rows) {
            at = copy(row, width, elements, at);
        }
        return elements.tensor(input.dimensions(rows.size(), width));
    }

    private int copy(InternalRow row, int width, Elements to, int start) {
        int at = start;
        for (InputColumn source : sources) {
            if (source.isPlain() || !source.isNull(row)) {
                at = source.copy(row, to, at);
            } else {
                for (int missing = width - present(row); missing > 0; missing--) {
                    to.putMissing(at++);
                }
            }
        }
        return at;
    }
}
