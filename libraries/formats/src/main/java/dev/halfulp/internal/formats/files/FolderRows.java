package dev.halfulp.internal.formats.files;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NoRowsException;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.PartFiles.Part;
import dev.halfulp.internal.formats.table.Choice;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.onnx.table.ColumnNames;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows of the parts in a folder. The first part that has rows gives the columns, and the others have them by name. The columns in
 * the names of folders come last.
 */
final class FolderRows extends RowFile {
    private final BiFunction<Input, ReadOptions, RowFile> reader;
    private final List<Part> parts;
    private final OpenPart first;

    /** The number of columns that the files hold. */
    private final int stored;

    private final List<String> partitionNames;
    private final List<String> header;
    private final Map<Integer, Integer> widths = new HashMap<>();
    private final Set<Integer> notLongs = new HashSet<>();
    private boolean readsAll;
    private OptionalLong rowCount = OptionalLong.empty();
    private Optional<DType> naturalType;
    private FolderCursor cursor;

    FolderRows(Input folder, ReadOptions options, BiFunction<Input, ReadOptions, RowFile> reader) {
        super(folder.name(), options);
        this.reader = reader;
        parts = PartFiles.of(Path.of(name), options);
        first = openFirst();
        folder.alsoClose(first.input());
        stored = first.rows().columnCount();
        List<String> own = first.rows().header();
        partitionNames = parts.getFirst().partition().keySet().stream()
                .filter(key -> !own.contains(key))
                .toList();
        Stream<String> storedNames =
                own.isEmpty() ? IntStream.range(0, stored).mapToObj(Integer::toString) : own.stream();
        header = own.isEmpty() && partitionNames.isEmpty()
                ? own
                : Stream.concat(storedNames, partitionNames.stream()).toList();
        for (Part part : parts) {
            if (!part.partition().keySet().equals(parts.getFirst().partition().keySet())) {
                throw new FormatException(
                        part.file().toString(),
                        "the names of its folders have other columns than those of "
                                + parts.getFirst().file());
            }
        }
    }

    private OpenPart openFirst() {
        for (Part part : parts) {
            Optional<OpenPart> opened = open(part, options);
            if (opened.isPresent() && (opened.get().rows().rowCount().orElse(1) > 0 || part.equals(parts.getLast()))) {
                return opened.get();
            }
            opened.ifPresent(OpenPart::close);
        }
        throw new FormatException(name, "its files hold no rows");
    }

    /** Gives nothing for a text that has a header at most. */
    private Optional<OpenPart> open(Part part, ReadOptions how) {
        Input input = Input.open(part.file().toString());
        try {
            return Optional.of(new OpenPart(part.partition(), input, reader.apply(input, how)));
        } catch (RuntimeException e) {
            input.close();
            if (e instanceof NoRowsException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Optional<OpenPart> open(Part part) {
        return open(part, first.rows().header().isEmpty() ? options : options.withHeader());
    }

    @Override
    public int columnCount() {
        return stored + partitionNames.size();
    }

    @Override
    public List<String> header() {
        return header;
    }

    @Override
    public boolean isList(int column) {
        return column < stored && first.rows().isList(column);
    }

    @Override
    public int widthOf(int column) {
        return isList(column) ? widths.computeIfAbsent(column, this::firstLength) : 1;
    }

    private int firstLength(int column) {
        int length = first.rows().widthOf(column);
        for (Iterator<Part> rest = parts.iterator(); length == 0 && rest.hasNext(); ) {
            try (OpenPart part = open(rest.next()).orElse(null)) {
                length = part == null ? 0 : part.rows().widthOf(placesIn(part.rows(), column)[0]);
            }
        }
        return length;
    }

    @Override
    public Kind kindOf(int column) {
        return column < stored ? first.rows().kindOf(column) : Kind.ANY;
    }

    @Override
    public String typeOf(int column) {
        return column < stored ? first.rows().typeOf(column) : super.typeOf(column);
    }

    @Override
    public Role roleOf(int column) {
        return column < stored ? first.rows().roleOf(column) : Role.PARTITION;
    }

    @Override
    public int[] features(int[] ids) {
        readsAll = true;
        int[] own = first.rows()
                .features(IntStream.of(ids).filter(id -> id < stored).toArray());
        return IntStream.concat(
                        IntStream.of(own),
                        IntStream.range(stored, columnCount())
                                .filter(column -> IntStream.of(ids).noneMatch(id -> id == column)))
                .toArray();
    }

    @Override
    public void requireClearWidth() {
        first.rows().requireClearWidth();
    }

    /** Where those of some columns that the files hold are in a part. */
    private int[] placesIn(RowFile part, int... columns) {
        int[] wanted = IntStream.of(columns).filter(column -> column < stored).toArray();
        if (part.header().equals(first.rows().header()) && part.columnCount() == stored) {
            return wanted;
        } else if (first.rows().header().isEmpty()) {
            throw new FormatException(
                    part.name(), "its columns are not those of " + first.rows().name() + ", which has no header");
        }
        int[] places =
                ColumnNames.find(IntStream.of(wanted).mapToObj(header::get).toList(), part.header());
        for (int k = 0; k < places.length; k++) {
            if (places[k] == ColumnNames.ABSENT) {
                throw new FormatException(
                        part.name(),
                        "it has no column " + FormatException.quote(header.get(wanted[k]))
                                + ", which the folder's first file has; --columns picks columns");
            }
        }
        return places;
    }

    /** Picks the chosen columns in a part. */
    private void selectIn(RowFile part) {
        Choice all = choice();
        if (readsAll && part.columnCount() > stored && ownFeatures(part) > ownFeatures(first.rows())) {
            throw new FormatException(
                    part.name(), "it has columns that the folder's first file lacks; --columns picks columns");
        }
        part.select(new Choice(
                placesIn(part, all.positions()),
                IntStream.range(0, all.widths().length)
                        .filter(k -> all.positions()[k] < stored)
                        .map(k -> all.widths()[k])
                        .toArray(),
                placesIn(part, all.ids())));
    }

    private static long ownFeatures(RowFile part) {
        return IntStream.range(0, part.columnCount())
                .filter(column -> part.roleOf(column) == Role.DATA)
                .count();
    }

    /** Where the parts have footers, this counts the rows and finds one that lacks a column before any work is done. */
    @Override
    public void select(Choice chosen) {
        super.select(chosen);
        selectIn(first.rows());
        naturalType = first.rows().naturalType();
        if (first.rows().rowCount().isEmpty()) {
            return;
        }
        long rows = 0;
        for (Part each : parts) {
            try (OpenPart part = open(each).orElseThrow()) {
                selectIn(part.rows());
                rows += part.rows().rowCount().orElseThrow();
                naturalType = Stream.of(naturalType, part.rows().naturalType())
                        .flatMap(Optional::stream)
                        .max(Comparator.comparingInt(DType::bytes));
                IntStream.of(chosen.ids())
                        .filter(id -> id < stored && !part.rows().holdsLongs(placesIn(part.rows(), id)[0]))
                        .forEach(notLongs::add);
            }
        }
        rowCount = OptionalLong.of(rows);
    }

    @Override
    public boolean holdsLongs(int column) {
        return column < stored && first.rows().holdsLongs(column) && !notLongs.contains(column);
    }

    @Override
    public Optional<DType> naturalType() {
        return naturalType;
    }

    @Override
    public OptionalLong rowCount() {
        return rowCount;
    }

    @Override
    protected Cursor openCursor(DType dtype) {
        Iterator<OpenPart> opened = parts.stream()
                .map(this::open)
                .filter(Optional::isPresent)
                .map(Optional::get)
                .iterator();
        cursor = new FolderCursor(
                opened,
                part -> {
                    selectIn(part);
                    return part.cursor(dtype);
                },
                choice(),
                stored,
                partitionNames,
                options);
        return cursor;
    }

    @Override
    public void release() {
        if (cursor != null) {
            cursor.closePart();
        }
    }
}
