package dev.halfulp.internal.onnx.table;

import dev.halfulp.onnx.ElementType;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The columns of a table, as far as they are known before its rows are read. */
public interface Table {
    /** The width of a list that only the rows can tell. */
    int UNKNOWN = -1;

    /** What a column's cells are. */
    enum Kind {
        NUMBER,
        BOOLEAN,
        TEXT,

        /** They have no type of their own, as in CSV, or are all null. */
        ANY,
        OTHER;

        /** Whether an input can take such cells. Whether a number is whole and in range shows only in the rows. */
        public boolean fits(ElementType input) {
            return switch (this) {
                case NUMBER -> input != ElementType.STRING;
                case TEXT -> input == ElementType.STRING;
                case BOOLEAN, ANY -> true;
                case OTHER -> false;
            };
        }
    }

    /** Why a table has a column. */
    enum Role {
        DATA,

        /** It names the rows, as the index of a data frame does, and is read only if it is asked for. */
        LABEL,

        /** Its values are in the names of folders, such as {@code year=2026}. */
        PARTITION
    }

    int columnCount();

    /** A name for each column, or none. */
    List<String> header();

    default boolean isList(int column) {
        return false;
    }

    /** The number of values that each row has in a column, or {@link #UNKNOWN}. */
    default int widthOf(int column) {
        return 1;
    }

    default Kind kindOf(int column) {
        return Kind.ANY;
    }

    /** A column's type, in the words of its source. */
    default String typeOf(int column) {
        return kindOf(column).name().toLowerCase(Locale.ROOT);
    }

    default Role roleOf(int column) {
        return Role.DATA;
    }

    /** The columns that are read if none is chosen: all but the ids and the labels of the rows. */
    default int[] features(int[] ids) {
        return IntStream.range(0, columnCount())
                .filter(column ->
                        roleOf(column) != Role.LABEL && IntStream.of(ids).noneMatch(id -> id == column))
                .toArray();
    }
}
