package dev.halfulp.internal.formats.parquet;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.Rows;
import dev.hardwood.schema.ColumnSchema;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The rows of a Parquet file, or of a folder of them. The first file gives the columns, and the others have them by name.
 * A column of lists stands for as many columns as its first list is long.
 */
public final class ParquetRows implements RowFile {
    private static final int PROBE_ROWS = 16;

    private final String file;
    private final ReadOptions options;
    private final RangeWatch range;
    private final List<Supplier<ParquetPart>> parts = new ArrayList<>();
    private final List<String> header;
    private final List<Boolean> lists;
    private final Map<Integer, Integer> widths = new HashMap<>();
    private final Set<ColumnSchema> schemas = new HashSet<>();
    private long rowCount;
    private boolean idsAreLongs;

    /** For each chosen number, its column's position in the header and its own in that column's list. */
    private int[] positions;

    private int[] elements;
    private int idPosition = -1;

    /** Those of the header's columns that are decoded, each once. */
    private int[] readPositions;

    private ParquetCursor cursor;
    private long rowsRead;

    public ParquetRows(Input input, ReadOptions options) {
        this.file = input.name();
        this.options = options;
        range = new RangeWatch(file, options.notes());
        if (input.isFolder()) {
            PartFiles.of(Path.of(file), options.notes()).forEach(path -> parts.add(() -> open(path)));
        } else {
            MemorySegment contents = input.contents();
            parts.add(() -> new ParquetPart(file, contents));
        }
        try (ParquetPart first = parts.getFirst().get()) {
            header = first.header();
            lists = IntStream.range(0, header.size()).mapToObj(first::isList).toList();
        }
    }

    private static ParquetPart open(Path path) {
        try (Input input = Input.open(path.toString())) {
            return new ParquetPart(input.name(), input.contents());
        }
    }

    @Override
    public List<String> header() {
        return header;
    }

    @Override
    public int fileWidth() {
        return IntStream.range(0, header.size()).map(this::widthOf).sum();
    }

    @Override
    public int widthOf(int position) {
        return lists.get(position) ? widths.computeIfAbsent(position, this::firstLength) : 1;
    }

    private int firstLength(int position) {
        for (Supplier<ParquetPart> each : parts) {
            try (ParquetPart probed = each.get()) {
                ParquetColumn column = probed.open(placesIn(probed, position)[0], PROBE_ROWS, range);
                for (long done = 0; done < probed.rows(); done++) {
                    column.rowsAhead();
                    if (column.length(0) >= 0) {
                        return column.length(0);
                    }
                    column.pass(1);
                }
            }
        }
        return 0;
    }

    /** Where some of the header's columns are in a part. */
    private int[] placesIn(ParquetPart other, int... wanted) {
        List<String> theirs = other.header();
        if (theirs.equals(header)) {
            return wanted;
        }
        return IntStream.of(wanted)
                .map(position -> Columns.named(List.of(header.get(position)), theirs)
                        .orElseThrow(() -> new FormatException(
                                other.name(),
                                "it has no column " + FormatException.quote(header.get(position))
                                        + ", which the folder's first file has; --columns picks columns"))[0])
                .toArray();
    }

    @Override
    public int choose(List<String> choices, Optional<String> idColumn) {
        var chosen = new Columns(choices, idColumn, header, 0, header.size(), file);
        idPosition = chosen.id;
        if (idPosition >= 0 && lists.get(idPosition)) {
            throw new FormatException(file, "the ids must be one column, not lists");
        }
        int[] kept = IntStream.of(chosen.positions)
                .filter(position -> !choices.isEmpty() || !header.get(position).matches("__index_level_\\d+__"))
                .toArray();
        if (kept.length < chosen.positions.length) {
            options.notes().accept(file + ": left out the row labels that pandas saved; --columns can pick them");
        }
        expand(kept);
        if (positions.length == 0) {
            throw new FormatException(file, "it holds no numbers");
        }
        checkParts(choices.isEmpty());
        return positions.length;
    }

    private void expand(int[] chosen) {
        if (IntStream.of(chosen).mapToLong(this::widthOf).sum() > Columns.MAX_WIDTH) {
            throw new FormatException(file, "its rows have more than 2^24 numbers");
        }
        positions = IntStream.of(chosen)
                .flatMap(position -> IntStream.generate(() -> position).limit(widthOf(position)))
                .toArray();
        elements = IntStream.of(chosen)
                .flatMap(position -> IntStream.range(0, widthOf(position)))
                .toArray();
    }

    /** Counts the rows, and finds a part that lacks a column before any work is done. */
    private void checkParts(boolean allWanted) {
        readPositions = IntStream.concat(IntStream.of(positions), IntStream.of(idPosition))
                .filter(position -> position >= 0)
                .distinct()
                .toArray();
        rowCount = 0;
        schemas.clear();
        idsAreLongs = idPosition >= 0;
        for (Supplier<ParquetPart> each : parts) {
            try (ParquetPart checked = each.get()) {
                IntStream.of(placesIn(checked, readPositions))
                        .mapToObj(checked::schema)
                        .forEach(schemas::add);
                idsAreLongs = idsAreLongs && ParquetColumn.holdsLongs(checked.schema(placesIn(checked, idPosition)[0]));
                rowCount += checked.rows();
                if (allWanted && checked.header().size() > header.size()) {
                    options.notes().accept(checked.name() + ": left out the columns that the first file lacks");
                }
            }
        }
    }

    @Override
    public List<String> columnNames() {
        return IntStream.range(0, positions.length)
                .mapToObj(k -> header.get(positions[k]) + (lists.get(positions[k]) ? "[" + elements[k] + "]" : ""))
                .toList();
    }

    @Override
    public boolean chooseByName(List<String> names) {
        Optional<int[]> found = Columns.named(names, header)
                .or(() -> Columns.named(
                        names.stream()
                                .map(name -> name.replaceFirst("\\[\\d+]$", ""))
                                .distinct()
                                .toList(),
                        header))
                .filter(chosen -> IntStream.of(chosen).map(this::widthOf).sum() == names.size());
        found.ifPresent(chosen -> {
            expand(chosen);
            checkParts(false);
            Columns.noteReordering(chosen, file, options.notes());
        });
        return found.isPresent();
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(rowCount);
    }

    /** The widest type of the chosen columns in any part. */
    @Override
    public Optional<DType> naturalType() {
        return schemas.stream()
                .flatMap(schema -> ParquetColumn.naturalType(schema).stream())
                .max(Comparator.comparingInt(DType::bytes));
    }

    @Override
    public Field.Kind kindOfIds() {
        return idsAreLongs ? Field.Kind.INTEGER : Field.Kind.TEXT;
    }

    @Override
    public Rows read(int most, DType dtype) {
        int count = Math.clamp(rowCount - rowsRead, 0, most);
        int width = positions.length;
        Rows.requireRoom(file, count, width, dtype);
        NdArray values = NdArray.allocate(List.of((long) count, (long) width), dtype);
        Cursor rows = cursor(dtype);
        var floats = new float[dtype == DType.F32 ? width : 0];
        var ids = new ArrayList<String>();
        var places = new ArrayList<Supplier<String>>(count);
        for (long at = 0; places.size() < count && rows.next(); at += width) {
            if (dtype == DType.F32) {
                rows.floats(0, width, floats, 0);
                MemorySegment.copy(floats, 0, values.data(), JAVA_FLOAT_UNALIGNED, at * Float.BYTES, width);
            } else {
                for (int column = 0; column < width; column++) {
                    values.set(at + column, rows.number(column, dtype));
                }
            }
            if (idPosition >= 0) {
                ids.add(rows.id());
            }
            places.add(rows.place());
        }
        rowsRead += count;
        if (rowsRead == rowCount) {
            cursor.closePart();
        }
        return new Rows(values, ids, at -> places.get(at).get());
    }

    @Override
    public Cursor cursor(DType dtype) {
        if (cursor == null) {
            int[] slots = new int[header.size()];
            for (int slot = 0; slot < readPositions.length; slot++) {
                slots[readPositions[slot]] = slot;
            }
            cursor = new ParquetCursor(
                    parts.iterator(),
                    new ParquetCursor.Choice(
                            part -> placesIn(part, readPositions),
                            IntStream.of(readPositions).map(this::widthOf).toArray(),
                            IntStream.of(positions)
                                    .map(position -> slots[position])
                                    .toArray(),
                            elements,
                            idPosition < 0 ? -1 : slots[idPosition]),
                    options.missingIsNaN(),
                    range);
        }
        return cursor;
    }
}
