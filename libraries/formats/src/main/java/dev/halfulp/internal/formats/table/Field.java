package dev.halfulp.internal.formats.table;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Numbers;
import java.util.List;

/** A column of a table of results. */
public record Field(String name, Kind kind) {
    /** The type of its cells. */
    public enum Kind {
        TEXT,
        INTEGER,
        F16,
        F32,
        F64;

        public static Kind of(DType dtype) {
            return valueOf(dtype.name());
        }

        /** Classes are integers if all are spelled as such. */
        public static Kind ofLabels(List<String> classes) {
            return classes.stream().allMatch(name -> name.matches("0|-?[1-9]\\d{0,17}")) ? INTEGER : TEXT;
        }

        public String print(double value) {
            return switch (this) {
                case TEXT, INTEGER -> Long.toString((long) value);
                case F16 -> Numbers.print(value, DType.F16);
                case F32 -> Numbers.print(value, DType.F32);
                case F64 -> Numbers.print(value, DType.F64);
            };
        }
    }
}
