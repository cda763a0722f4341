package dev.halfulp.internal.cli;

import dev.halfulp.internal.formats.table.Field;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/**
 * What a model has made of some rows.
 *
 * @param ids those of each row in turn, or none
 * @param place the file, and the line or row there, of each row
 * @param undefined whether a row's scores are NaN
 */
record Scored(int rows, List<String> ids, IntFunction<String> place, IntPredicate undefined, List<Column> columns) {
    /** A column of the table that {@code predict} prints. */
    sealed interface Column {
        Field field();
    }

    /** Classes, as text or as an integer's digits. */
    record Labels(Field field, IntFunction<String> label) implements Column {}

    record Values(Field field, IntToDoubleFunction value) implements Column {}

    static List<Field> fieldsOf(List<Column> columns) {
        return columns.stream().map(Column::field).toList();
    }
}
