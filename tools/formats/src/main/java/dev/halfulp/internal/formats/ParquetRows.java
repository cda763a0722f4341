package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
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
final class ParquetRows implements RowFile, Cursor {
    /** About the values that the library decodes at once, over all columns. */
    private static final int BATCH_VALUES = 1 << 18;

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

    private int nextPart;
    private ParquetPart part;
    private long rowsOfPart;
    private long row;
    private long rowsRead;

    /** By position in the header; null for those that are not read. */
    private ParquetColumn[] columns;

    private int[] readPositions;
    private int[] readWidths;

    ParquetRows(Input input, ReadOptions options) {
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
                    column.next();
                    if (column.length() >= 0) {
                        return column.length();
                    }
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
        readWidths = IntStream.of(readPositions).map(this::widthOf).toArray();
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
        Rows.requireRoom(file, count, positions.length, dtype);
        NdArray values = NdArray.allocate(List.of((long) count, (long) positions.length), dtype);
        MemorySegment data = values.data();
        Type type = Internals.type(dtype);
        var ids = new ArrayList<String>();
        var places = new ArrayList<Supplier<String>>(count);
        for (long offset = 0; places.size() < count && next(); places.add(place())) {
            for (int column = 0; column < positions.length; column++, offset += type.bytes()) {
                type.write(data, offset, type.encode(number(column, dtype)));
            }
            if (idPosition >= 0) {
                ids.add(cell(idPosition, 0));
            }
        }
        if (rowsRead >= rowCount) {
            closePart();
        }
        return new Rows(values, ids, at -> places.get(at).get());
    }

    @Override
    public Cursor cursor(DType dtype) {
        return this;
    }

    @Override
    public boolean next() {
        for (row++; row >= rowsOfPart; row = 0) {
            closePart();
            if (nextPart == parts.size()) {
                return false;
            }
            openPart(parts.get(nextPart++).get());
        }
        rowsRead++;
        for (int k = 0; k < readPositions.length; k++) {
            ParquetColumn column = columns[readPositions[k]];
            column.next();
            if (column.length() != readWidths[k] && column.length() >= 0) {
                throw new FormatException(
                        place().get(),
                        "column " + FormatException.quote(column.name()) + " has " + column.length()
                                + " values, where the first row has " + readWidths[k]);
            }
        }
        return true;
    }

    private void openPart(ParquetPart opened) {
        part = opened;
        rowsOfPart = part.rows();
        columns = new ParquetColumn[header.size()];
        int[] places = placesIn(part, readPositions);
        for (int k = 0; k < places.length && rowsOfPart > 0; k++) {
            columns[readPositions[k]] =
                    part.open(places[k], Math.clamp(BATCH_VALUES / positions.length, 1, 1 << 14), range);
        }
    }

    private void closePart() {
        if (part != null) {
            part.close();
            part = null;
        }
    }

    @Override
    public double number(int column, DType dtype) {
        ParquetColumn values = columns[positions[column]];
        if (!values.isNull(elements[column])) {
            return values.number(elements[column], dtype);
        } else if (options.missingIsNaN()) {
            return Double.NaN;
        }
        throw new FormatException(
                place().get(),
                "column " + FormatException.quote(values.name()) + " is null; --missing nan reads that as NaN");
    }

    @Override
    public String text(int column) {
        return Text.requireLegible(cell(positions[column], elements[column]), place());
    }

    @Override
    public String id() {
        return idPosition < 0 ? null : Text.requireLegible(cell(idPosition, 0), place());
    }

    private String cell(int position, int element) {
        return columns[position].isNull(element) ? "" : columns[position].text(element);
    }

    @Override
    public Supplier<String> place() {
        String name = part.name();
        long at = row;
        return () -> name + ", row " + at;
    }
}
