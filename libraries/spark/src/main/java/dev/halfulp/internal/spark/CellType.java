package dev.halfulp.internal.spark;

import dev.halfulp.internal.onnx.table.Table;
import java.io.Serializable;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;

/** The Spark type of one value. Only a decimal has a precision and a scale. */
record CellType(Kind kind, int precision, int scale) implements Serializable {
    enum Kind {
        FLOAT,
        DOUBLE,
        DECIMAL,
        BOOLEAN,
        BYTE,
        SHORT,
        INT,
        LONG,
        STRING,
        NULL,
        OTHER
    }

    static CellType of(DataType type) {
        if (type instanceof DecimalType decimal) {
            return new CellType(Kind.DECIMAL, decimal.precision(), decimal.scale());
        }
        Kind kind = switch (type) {
            case FloatType _ -> Kind.FLOAT;
            case DoubleType _ -> Kind.DOUBLE;
            case BooleanType _ -> Kind.BOOLEAN;
            case ByteType _ -> Kind.BYTE;
            case ShortType _ -> Kind.SHORT;
            case IntegerType _ -> Kind.INT;
            case LongType _ -> Kind.LONG;
            case StringType _ -> Kind.STRING;
            case NullType _ -> Kind.NULL;
            default -> Kind.OTHER;
        };
        return new CellType(kind, 0, 0);
    }

    Table.Kind kindOfCells() {
        return switch (kind) {
            case FLOAT, DOUBLE, DECIMAL, BYTE, SHORT, INT, LONG -> Table.Kind.NUMBER;
            case BOOLEAN -> Table.Kind.BOOLEAN;
            case STRING -> Table.Kind.TEXT;
            case NULL -> Table.Kind.ANY;
            case OTHER -> Table.Kind.OTHER;
        };
    }
}
