package dev.halfulp.internal.spark;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.onnx.table.Elements;
import dev.halfulp.onnx.ElementType;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * One side of a top-k join: a column of ids and one of vectors.
 *
 * @param role what an error calls one of its rows
 */
record VectorTable(String role, DataType idType, InputColumn vectors, DType storage) implements Serializable {
    static VectorTable of(Dataset<?> table, String role, DType storage) {
        StructType schema = table.schema();
        if (table.isStreaming()) {
            throw new IllegalArgumentException(
                    "a top-k join cannot take a stream; join each of its batches in foreachBatch");
        } else if (schema.size() == 2) {
            var vectors = new InputColumn(schema, 1);
            if (!vectors.isPlain() && vectors.kind().fits(ElementType.F32)) {
                return new VectorTable(role, schema.apply(0).dataType(), vectors, storage);
            }
        }
        throw new IllegalArgumentException("a " + role
                + " must have two columns, an id and then a vector of numbers, not " + schema.simpleString());
    }

    Object id(InternalRow row) {
        return row.isNullAt(0) ? null : row.get(0, idType);
    }

    /** The vectors of some rows, one after the other. Each must have the dimension, and be finite in the storage type. */
    float[] pack(List<? extends InternalRow> rows, int dimension) {
        var values = new float[rows.size() * dimension];
        Elements elements = Elements.of(values);
        int at = 0;
        for (InternalRow row : rows) {
            if (vectors.length(row) != dimension) {
                throw fault(row, "has " + vectors.length(row) + " values, but the first query has " + dimension);
            }
            at = vectors.copy(row, elements, at);
        }
        int bad = Internals.type(storage).firstNotFinite(values);
        if (bad >= 0) {
            throw fault(
                    rows.get(bad / dimension),
                    "holds " + (Float.isNaN(values[bad]) ? "null or NaN" : values[bad]) + " at position "
                            + bad % dimension + ", which is not a finite " + storage);
        }
        return values;
    }

    IllegalArgumentException fault(InternalRow row, String what) {
        return new IllegalArgumentException("the " + role + " with the id " + id(row) + " " + what);
    }
}
