package dev.halfulp.internal.formats.table;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Text;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.UnaryOperator;

/** The ids of some rows, those of each row in turn. A null stands for a null. Those of a column of integers become text only if they are asked for as such. */
public final class Ids extends AbstractList<String> implements RandomAccess {
    public static final Ids NONE = new Ids(List.of());

    private final boolean[] integral;
    private final BitSet nulls = new BitSet();
    private String[] texts = {};
    private long[] integers = {};
    private int size;

    public Ids(List<Field> fields) {
        integral = new boolean[fields.size()];
        for (int k = 0; k < integral.length; k++) {
            integral[k] = fields.get(k).kind() == Field.Kind.INTEGER;
        }
    }

    /** Adds those of some rows that a cursor has at hand, and leaves it at the last of them. */
    public void addRows(Cursor row, int count) {
        addRow(row);
        for (int k = 1; k < count; k++) {
            row.next();
            addRow(row);
        }
    }

    private void addRow(Cursor row) {
        for (int k = 0; k < integral.length; k++) {
            if (!integral[k]) {
                add(row.id(k));
                continue;
            }
            if (size >= integers.length) {
                integers = Arrays.copyOf(integers, 2 * size + 1);
            }
            if (row.hasId(k)) {
                integers[size] = row.integerId(k);
            } else {
                nulls.set(size);
            }
            size++;
        }
    }

    /** Adds an id of a column of text. */
    @Override
    public boolean add(String id) {
        if (size >= texts.length) {
            texts = Arrays.copyOf(texts, 2 * size + 1);
        }
        texts[size++] = id;
        return true;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String get(int index) {
        Objects.checkIndex(index, size);
        return !integral[index % integral.length]
                ? texts[index]
                : nulls.get(index) ? null : Long.toString(integers[index]);
    }

    /** One of the columns, with a change made to each text that is not null. */
    public TableWriter.Column column(int column, UnaryOperator<String> change) {
        int width = integral.length;
        if (integral[column]) {
            return new TableWriter.Integers(
                    row -> integers[row * width + column], row -> nulls.get(row * width + column));
        }
        return new TableWriter.Texts(
                row -> texts[row * width + column] == null ? null : change.apply(texts[row * width + column]));
    }

    /** These ids, if all are valid text. */
    public Ids legible(Places places) {
        for (int k = 0; k < texts.length; k++) {
            if (texts[k] != null && Text.isGarbled(texts[k])) {
                throw new FormatException(
                        places.apply(k / integral.length),
                        "the id " + FormatException.quote(texts[k]) + " has bytes that cannot be decoded; "
                                + Text.ADVICE);
            }
        }
        return this;
    }
}
