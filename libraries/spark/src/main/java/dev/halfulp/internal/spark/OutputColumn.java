package dev.halfulp.internal.spark;

import dev.halfulp.internal.onnx.table.RowShape;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;

/** One of a model's outputs, and the column that it becomes. */
record OutputColumn(RowShape output, String column) implements Serializable {
    OutputColumn {
        output.requireRows();
    }

    StructField field() {
        DataType element = switch (output.type()) {
            case F16, F32 -> DataTypes.FloatType;
            case F64 -> DataTypes.DoubleType;
            case INT8, UINT8, INT4, UINT4, INT16, UINT16, INT32 -> DataTypes.IntegerType;
            case UINT32, INT64, UINT64 -> DataTypes.LongType;
            case BOOL -> DataTypes.BooleanType;
            case STRING -> DataTypes.StringType;
        };
        return DataTypes.createStructField(
                column, output.isSingle() ? element : DataTypes.createArrayType(element, false), true);
    }

    /** Gives the value of each row of a batch, in Spark's internal form. */
    IntFunction<Object> split(Tensor tensor, int rows) {
        long[] shape = tensor.shape();
        boolean single = output.isSingle();
        if (shape.length == 0 || shape[0] != rows || (single && tensor.length() != rows)) {
            throw new IllegalArgumentException("the output " + output + " is " + tensor + " for a batch of " + rows
                    + " rows, so it is no column; an empty name in outputCols drops it");
        }
        int width = tensor.length() / rows;
        return switch (output.type()) {
            case F16, F32 -> {
                float[] all = tensor.toFloatArray();
                yield row -> single
                        ? all[row]
                        : UnsafeArrayData.fromPrimitiveArray(Arrays.copyOfRange(all, row * width, (row + 1) * width));
            }
            case F64 -> {
                double[] all = tensor.toDoubleArray();
                yield row -> single
                        ? all[row]
                        : UnsafeArrayData.fromPrimitiveArray(Arrays.copyOfRange(all, row * width, (row + 1) * width));
            }
            case INT8, UINT8, INT4, UINT4, INT16, UINT16, INT32 -> {
                long[] all = tensor.toLongArray();
                yield boxed(single, width, k -> (int) all[k]);
            }
            case UINT32, INT64, UINT64 -> {
                long[] all = tensor.toLongArray();
                if (output.type() == ElementType.UINT64 && Arrays.stream(all).anyMatch(bits -> bits < 0)) {
                    throw new IllegalArgumentException(
                            "the output " + output + " has a value of 2^63 or more, which a long column cannot hold");
                }
                yield boxed(single, width, k -> all[k]);
            }
            case BOOL -> {
                boolean[] all = tensor.toBooleanArray();
                yield boxed(single, width, k -> all[k]);
            }
            case STRING -> {
                String[] all = tensor.toStringArray();
                yield boxed(single, width, k -> UTF8String.fromString(all[k]));
            }
        };
    }

    private static IntFunction<Object> boxed(boolean single, int width, IntFunction<Object> element) {
        if (single) {
            return element;
        }
        return row -> {
            var values = new Object[width];
            Arrays.setAll(values, k -> element.apply(row * width + k));
            return new GenericArrayData(values);
        };
    }
}
