package dev.halfulp.internal.formats.json;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NoRowsException;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.json.JsonRecords.Cell;
import dev.halfulp.internal.formats.json.JsonRecords.Line;
import dev.halfulp.internal.formats.json.JsonRecords.Value;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.onnx.table.Categories;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** JSON Lines as a table. Its columns are the fields of the first lines, and a field that a line lacks is null. */
public final class JsonRows extends RowFile implements Cursor {
    private static final int SAMPLE_LINES = 1 << 10;
    private static final int SAMPLE_CELLS = 1 << 18;

    private final JsonRecords records;
    private final Queue<Line> ahead = new ArrayDeque<>();
    private final RangeWatch range;
    private final String source;

    /** For each column, its first value that is more than a null or an empty list, if the first lines have one. */
    private final Map<String, Value> examples = new LinkedHashMap<>();

    private final List<String> header;
    private boolean readsAll;
    private Value[] chosen;
    private int[] columns;
    private int[] elements;
    private Line line;

    public JsonRows(Input input, ReadOptions options) {
        super(input.name(), options);
        records = new JsonRecords(name, Text.of(input, options.charset()));
        range = new RangeWatch(name, options.notes());
        source = name + ", line ";
        for (long cells = 0;
                ahead.size() < SAMPLE_LINES && cells < SAMPLE_CELLS && (line = records.next()) != null;
                ahead.add(line)) {
            line.fields()
                    .forEach((field, value) -> examples.merge(
                            field, value, (old, _) -> kindOf(old) == Kind.ANY && !isNull(value) ? value : old));
            cells += line.fields().values().stream()
                    .mapToLong(value -> value.cells().size())
                    .sum();
        }
        if (ahead.isEmpty()) {
            throw new NoRowsException(name, "it holds no rows");
        }
        header = List.copyOf(examples.keySet());
    }

    private static boolean isNull(Value value) {
        return value == null || (!value.list() && value.cells().getFirst().kind() == Kind.ANY);
    }

    private static Kind kindOf(Value value) {
        return value.cells().stream()
                .map(Cell::kind)
                .filter(kind -> kind != Kind.ANY)
                .findFirst()
                .orElse(Kind.ANY);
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
        return examples.get(header.get(column)).list();
    }

    @Override
    public int widthOf(int column) {
        return examples.get(header.get(column)).cells().size();
    }

    @Override
    public Kind kindOf(int column) {
        return kindOf(examples.get(header.get(column)));
    }

    @Override
    public int[] features(int[] ids) {
        readsAll = true;
        return super.features(ids);
    }

    @Override
    protected Cursor openCursor(DType dtype) {
        columns = choice().columnOfEach();
        elements = choice().elementOfEach();
        chosen = new Value[header.size()];
        return this;
    }

    @Override
    public boolean next() {
        line = ahead.isEmpty() ? records.next() : ahead.remove();
        if (line == null) {
            return false;
        } else if (readsAll && !examples.keySet().containsAll(line.fields().keySet())) {
            throw fault("it has a field that the first lines lack; --columns picks columns");
        }
        for (int k = 0; k < choice().positions().length; k++) {
            int column = choice().positions()[k];
            Value value = line.fields().get(header.get(column));
            chosen[column] = isNull(value) ? null : value;
            if (chosen[column] != null && value.cells().size() != choice().widths()[k]) {
                throw fault(describe(column) + " has " + value.cells().size() + " values, where others have "
                        + choice().widths()[k]);
            }
        }
        return true;
    }

    private Cell cell(int index) {
        Value value = chosen[columns[index]];
        Cell cell = value == null ? Cell.NULL : value.cells().get(elements[index]);
        if (cell.kind() == Kind.OTHER) {
            throw fault(describe(columns[index]) + " holds lists of lists or of objects; --columns picks columns");
        }
        return cell;
    }

    @Override
    public double number(int column, DType dtype) {
        Cell cell = cell(column);
        if (cell.kind() == Kind.NUMBER) {
            return range.parse(cell.text(), dtype, line.number());
        } else if (cell.kind() == Kind.BOOLEAN) {
            return Boolean.parseBoolean(cell.text()) ? 1 : 0;
        } else if (cell.kind() == Kind.ANY && options.missingIsNaN()) {
            return Double.NaN;
        }
        throw fault(describe(columns[column])
                + (cell.kind() == Kind.ANY
                        ? " is null; --missing nan reads that as NaN"
                        : " holds text, not numbers; --columns picks columns"));
    }

    @Override
    public boolean isMissing(int column) {
        return cell(column).kind() == Kind.ANY;
    }

    @Override
    public String text(int column) {
        return Text.requireLegible(cell(column).text(), place());
    }

    /** Python's json module writes NaN for a string that pandas lacks. */
    @Override
    public String category(int column, Categories known) {
        Cell cell = cell(column);
        if (cell.kind() == Kind.NUMBER && !cell.text().equals("NaN")) {
            throw fault(describe(columns[column]) + " holds a number, where the model takes a string");
        }
        return switch (cell.kind()) {
            case TEXT -> text(column);
            case BOOLEAN -> known.of(Boolean.parseBoolean(cell.text()));
            default -> known.ofNull();
        };
    }

    @Override
    public String id(int index) {
        Value value = line.fields().get(header.get(choice().ids()[index]));
        if (value != null && value.list()) {
            throw fault("its id is a list");
        }
        return isNull(value) ? null : value.cells().getFirst().text();
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public long position() {
        return line.number();
    }

    private String describe(int column) {
        return "the field " + FormatException.quote(header.get(column));
    }

    private FormatException fault(String cause) {
        return new FormatException(name, line.number(), cause);
    }
}
