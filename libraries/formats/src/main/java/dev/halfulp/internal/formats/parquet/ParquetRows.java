package dev.halfulp.internal.formats.parquet;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Bytes;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.RowFile;
import dev.hardwood.jfr.FileOpenedEvent;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The rows of a Parquet file. A column of lists stands for as many columns as its lists are long. */
public final class ParquetRows extends RowFile {
    private static final int PROBE_ROWS = 16;

    private final Bytes contents;
    private final RangeWatch range;

    /** It holds no thread until the cursor opens its columns. */
    private final ParquetPart part;

    private final List<String> header;
    private final Map<Integer, Integer> widths = new HashMap<>();
    private Predicate<String> index;
    private ParquetCursor cursor;

    public ParquetRows(Input input, ReadOptions options) {
        super(input.name(), options);
        contents = input.contents();
        range = new RangeWatch(name, options.notes());
        part = new ParquetPart(name, contents);

        header = part.header();
    }

    /** Does the slow part of opening the first file ahead of time: the library's first event sets up the JDK's flight recorder. */
    public static void prepare() {
        new FileOpenedEvent().begin();
    }

    @Override
    public int columnCount() {
        return header.size();
    }

    @Override
    public List<String> header() {
        return header;
    }

    @Override
    public boolean isList(int column) {
        return part.isList(column);
    }

    @Override
    public int widthOf(int column) {
        return isList(column) ? widths.computeIfAbsent(column, this::firstLength) : 1;
    }

    /** That of the first list that is neither null nor empty. */
    private int firstLength(int position) {
        try (var probed = new ParquetPart(name, contents)) {
            ColumnValues column = probed.open(position, PROBE_ROWS, range);
            for (long left = probed.rows(); left > 0; left--) {
                column.rowsAhead();
                if (column.length(0) > 0) {
                    return column.length(0);
                }
                column.pass(1);
            }
            return 0;
        }
    }

    @Override
    public Kind kindOf(int column) {
        return ParquetColumn.kindOfCells(part.schema(column));
    }

    @Override
    public String typeOf(int column) {
        return ParquetColumn.typeOf(part.schema(column));
    }

    @Override
    public Role roleOf(int column) {
        index = index == null ? part.index() : index;
        return index.test(header.get(column)) ? Role.LABEL : Role.DATA;
    }

    @Override
    public boolean holdsLongs(int column) {
        return ParquetColumn.holdsLongs(part.schema(column));
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(part.rows());
    }

    /** The widest type of the chosen columns. */
    @Override
    public Optional<DType> naturalType() {
        return IntStream.of(choice().positions())
                .mapToObj(part::schema)
                .flatMap(schema -> ParquetColumn.naturalType(schema).stream())
                .max(Comparator.comparingInt(DType::bytes));
    }

    @Override
    protected Cursor openCursor(DType dtype) {
        cursor = new ParquetCursor(part, choice(), options.missingIsNaN(), range);
        return cursor;
    }

    @Override
    public void release() {
        if (cursor != null) {
            cursor.close();
        }
    }
}
