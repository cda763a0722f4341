package dev.halfulp.internal.formats.table;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.io.GrowingSegment;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.onnx.table.ColumnNames;
import dev.halfulp.internal.onnx.table.Table;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * A file of rows that is read a chunk or a row at a time, so that it may be of any size. Its columns are picked first. A format
 * overrides {@link #read(int, DType, GrowingSegment)} or {@link #openCursor}, and gets the other.
 */
public abstract class RowFile implements Table {
    private static final int[] NONE = {};

    protected final String name;
    protected final ReadOptions options;
    private Choice choice;
    private int chosenWidth;
    private Cursor cursor;
    private long rowsRead;

    protected RowFile(String name, ReadOptions options) {
        this.name = name;
        this.options = options;
    }

    public final String name() {
        return name;
    }

    @Override
    public List<String> header() {
        return List.of();
    }

    /** The values in a row of the file, ids and labels included; for a sparse file, none. */
    public int fileWidth() {
        return IntStream.range(0, columnCount()).map(this::widthOf).sum();
    }

    /** The positions that some names, positions and ranges stand for. */
    public int[] find(List<String> choices) {
        return Columns.resolve(choices, header(), columnCount(), name);
    }

    /** The positions of the ids that the user has asked for: one choice, or several with commas between them. */
    public int[] findIds(Optional<String> choices) {
        return choices.map(text -> find(
                        ColumnNames.findAll(List.of(text), header()).isPresent()
                                ? List.of(text)
                                : List.of(text.split(",", -1))))
                .orElse(NONE);
    }

    /** Picks some columns, or with none all the features, and any ids. It gives how many values a row then has. */
    public int choose(List<String> columns, Optional<String> idColumns) {
        int[] ids = findIds(idColumns);
        return choose(columns.isEmpty() ? features(ids) : find(columns), ids);
    }

    @Override
    public int[] features(int[] ids) {
        if (IntStream.range(0, columnCount())
                .anyMatch(column ->
                        roleOf(column) == Role.LABEL && IntStream.of(ids).noneMatch(id -> id == column))) {
            options.notes()
                    .accept(name
                            + ": took the index of a data frame as row labels, and left it out; --columns can pick it");
        }
        return Table.super.features(ids);
    }

    /** Picks the columns at some positions, and gives how many values a row then has. */
    public final int choose(int[] positions, int[] ids) {
        int[] widths = IntStream.of(positions).map(this::widthOf).toArray();
        long width = IntStream.of(widths).asLongStream().sum();
        if (IntStream.of(ids).anyMatch(this::isList)) {
            throw new FormatException(name, "a column of ids cannot hold lists");
        } else if (width == 0) {
            throw new FormatException(name, "it holds no numbers" + (ids.length > 0 ? " beside its ids" : ""));
        } else if (width > Columns.MAX_WIDTH) {
            throw new FormatException(name, "its rows have more than 2^24 numbers");
        }
        select(new Choice(positions, widths, ids));
        return chosenWidth;
    }

    /** Takes a choice as it is. */
    public void select(Choice chosen) {
        choice = chosen;
        chosenWidth = chosen.width();
    }

    protected final Choice choice() {
        return choice;
    }

    /**
     * Picks the columns that have the {@link #columnNames} of another file, in any letter case.
     *
     * @return whether the header has every name, once; if not, nothing is picked
     */
    public final boolean chooseByName(List<String> names) {
        Optional<int[]> found = ColumnNames.findAll(names, header())
                .or(() -> ColumnNames.findAll(
                        names.stream()
                                .map(each -> each.replaceFirst("\\[\\d+]$", ""))
                                .distinct()
                                .toList(),
                        header()))
                .filter(positions -> IntStream.of(positions).map(this::widthOf).sum() == names.size());
        found.ifPresent(positions -> {
            choose(positions, NONE);
            if (IntStream.range(1, positions.length).anyMatch(k -> positions[k] < positions[k - 1])) {
                options.notes().accept(name + ": paired its columns with the other file's by name");
            }
        });
        return found.isPresent();
    }

    /** Refuses to pair the chosen columns with another file's by position, if a name that both have would get another partner. */
    public final void requireSameOrder(List<String> names, String advice) {
        ColumnNames.misplaced(names, columnNames()).ifPresent(moved -> {
            throw new FormatException(
                    name,
                    "it has the column " + ColumnNames.quote(moved)
                            + " at another position than the other file, and not all of " + ColumnNames.listed(names)
                            + " to pair by name; " + advice);
        });
    }

    /** A name for each chosen value, as in {@code v[3]} for one of a list; or none. */
    public final List<String> columnNames() {
        List<String> header = header();
        if (header.isEmpty()) {
            return List.of();
        }
        int[] columns = choice.columnOfEach();
        int[] elements = choice.elementOfEach();
        return IntStream.range(0, columns.length)
                .mapToObj(k -> header.get(columns[k]) + (isList(columns[k]) ? "[" + elements[k] + "]" : ""))
                .toList();
    }

    /** The name of each column at some positions, or with no header the position. */
    public final List<String> namesOf(int[] positions) {
        return IntStream.of(positions)
                .mapToObj(k -> header().isEmpty() ? Integer.toString(k) : header().get(k))
                .toList();
    }

    /** The {@link #namesOf} the chosen columns. A sparse file has none. */
    public final List<String> chosenNames() {
        return choice == null || fileWidth() == 0 ? List.of() : namesOf(choice.positions());
    }

    /** The chosen ids as columns of results. One is named {@code id}, and several keep their names. */
    public final List<Field> idFields() {
        return idFields(0);
    }

    /** The chosen ids as columns of results, but for some at their end. */
    public final List<Field> idFields(int leftOut) {
        int[] ids = choice == null ? NONE : Arrays.copyOf(choice.ids(), choice.ids().length - leftOut);
        return IntStream.of(ids)
                .mapToObj(id -> new Field(
                        ids.length == 1 ? "id" : header().isEmpty() ? "id_" + id : header().get(id),
                        holdsLongs(id) ? Field.Kind.INTEGER : Field.Kind.TEXT))
                .toList();
    }

    /** Whether the type of a column is one of integers that a long holds. */
    public boolean holdsLongs(int column) {
        return false;
    }

    /** As {@link ArrayFile#naturalType}, for the chosen columns. */
    public Optional<DType> naturalType() {
        return Optional.of(DType.F32);
    }

    /** Refuses a file whose number of columns is in doubt, for a reader that has no number to expect. */
    public void requireClearWidth() {}

    /** The number of rows, if the file says. */
    public OptionalLong rowCount() {
        return OptionalLong.empty();
    }

    /** The next rows, rounded once to a type. There are none only at the end. */
    public final Rows read(int most, DType dtype) {
        return read(most, dtype, new GrowingSegment());
    }

    /** Reads the next rows into some empty memory. */
    public Rows read(int most, DType dtype, GrowingSegment memory) {
        if (rowCount().isPresent()) {
            Rows.requireRoom(name, Math.min(most, rowCount().getAsLong() - rowsRead), chosenWidth, dtype);
        }
        Cursor row = cursor(dtype);
        Type type = Internals.type(dtype);
        var floats = new float[0];
        var ids = new Ids(idFields());
        var places = new Places();
        while (places.size() < most && row.next()) {
            int some = dtype == DType.F32 ? Math.min(row.rowsAtHand(), most - places.size()) : 1;
            int length = some * chosenWidth;
            long offset = memory.extend((long) length * type.bytes());
            if (dtype == DType.F32) {
                // Until the JIT's last tier has compiled it, each access to a segment costs more than reading a number.
                floats = floats.length < length ? new float[length] : floats;
                row.floatsOfRows(some, 0, chosenWidth, floats, 0);
                MemorySegment.copy(floats, 0, memory.room(), JAVA_FLOAT, offset, length);
            } else {
                for (int column = 0; column < chosenWidth; column++) {
                    type.write(
                            memory.room(),
                            offset + (long) column * type.bytes(),
                            type.encode(row.number(column, dtype)));
                }
            }
            places.add(row.source(), row.position(), some);
            ids.addRows(row, some);
        }
        rowsRead += places.size();
        return new Rows(
                new NdArray(List.of((long) places.size(), (long) chosenWidth), dtype, memory.contents()), ids, places);
    }

    /** Takes the place of reading chunks. A file that holds only numbers rounds them to the given type first. */
    public final Cursor cursor(DType dtype) {
        if (cursor == null) {
            cursor = openCursor(dtype);
        }
        return cursor;
    }

    protected Cursor openCursor(DType dtype) {
        return new ChunkCursor(this, dtype);
    }

    /** Frees what a reader holds that has not reached the end. The input stays open. */
    public void release() {}
}
