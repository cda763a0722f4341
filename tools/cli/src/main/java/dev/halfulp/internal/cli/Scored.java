package dev.halfulp.internal.cli;

import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.Ids;
import dev.halfulp.internal.formats.table.TableWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;

/**
 * What a model has made of some rows.
 *
 *
 * @param place the file, and the line or row there, of each row
 * @param undefined whether a row's scores are NaN
 */
record Scored(int rows, Ids ids, IntFunction<String> place, IntPredicate undefined, List<Column> columns) {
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

    /** Writes some of the ids, and then the columns. Each id and label that is text is escaped. */
    void write(TableWriter table, int shownIds, UnaryOperator<String> escape) {
        var cells = new ArrayList<TableWriter.Column>();
        for (int id = 0; id < shownIds; id++) {
            cells.add(ids.column(id, escape));
        }
        for (Column column : columns) {
            cells.add(
                    column instanceof Labels labels
                            ? new TableWriter.Texts(row -> undefined.test(row)
                                    ? null
                                    : escape.apply(labels.label().apply(row)))
                            : new TableWriter.Floats(((Values) column).value()));
        }
        table.write(cells, rows);
    }
}
