package dev.halfulp.internal.formats.text;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.table.Choice;
import dev.halfulp.internal.formats.table.Cursor;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.text.TextLayout.Row;
import dev.halfulp.internal.onnx.table.Categories;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Delimited text as people save it, read a row at a time. No line is passed over in silence but blanks and comments. */
public final class TextTable extends RowFile implements Cursor {
    /** A number whose thousands are set apart. */
    private static final Pattern GROUPED = Pattern.compile("[+-]?\\d{1,3}([,.' \u202f]\\d{3})++([.,]\\d++)?");

    private final TableLines lines;
    private final TextLayout layout;
    private final Preamble preamble;
    private final RangeWatch range;
    private final List<String> names;
    private final long firstLine;
    private final String source;
    private final int labelColumns;
    private int[] positions;
    private SummaryRows summaries;

    /** The most fields that a row may have. */
    private int width;

    private boolean startsWithText;
    private Row current;

    public TextTable(Input input, ReadOptions options) {
        super(input.name(), options);
        lines = new TableLines(input, options);
        layout = lines.detected.layout();
        preamble = lines.preamble;
        range = new RangeWatch(name, options.notes());
        names = preamble.names;
        firstLine = preamble.first().line();
        source = name + ", line ";
        labelColumns = preamble.labelColumns();
    }

    /** A header may name more columns than the first rows have. Those are read only if they are chosen. */
    @Override
    public int columnCount() {
        return Math.max(preamble.width, names.size());
    }

    @Override
    public int fileWidth() {
        return preamble.width;
    }

    @Override
    public List<String> header() {
        return names;
    }

    @Override
    public Role roleOf(int column) {
        return column < labelColumns ? Role.LABEL : Role.DATA;
    }

    @Override
    public int[] features(int[] ids) {
        if (IntStream.of(ids).noneMatch(id -> id == 0)) {
            preamble.requireNoRowNumbers();
        }
        return IntStream.of(super.features(ids))
                .filter(column -> column < preamble.width)
                .toArray();
    }

    @Override
    public void requireClearWidth() {
        if (options.delimiter().isEmpty() && options.decimal().isEmpty() && lines.detected.mayBeOneColumn()) {
            throw new FormatException(name, firstLine, LayoutDetector.COMMAS_IN_DOUBT);
        }
    }

    @Override
    public void select(Choice chosen) {
        super.select(chosen);
        positions = chosen.positions();
        boolean readsAll = IntStream.concat(IntStream.of(positions), IntStream.of(chosen.ids()))
                        .filter(column -> column >= labelColumns)
                        .distinct()
                        .count()
                == preamble.width - labelColumns;
        width = readsAll
                        && IntStream.of(positions).allMatch(column -> column < preamble.width)
                        && options.columns().isEmpty()
                ? preamble.width
                : columnCount();
        startsWithText =
                preamble.firstColumnHoldsText() || IntStream.of(chosen.ids()).anyMatch(id -> id == 0);
        summaries = new SummaryRows(name, options, lines.detected, positions);
    }

    @Override
    protected Cursor openCursor(DType dtype) {
        return this;
    }

    @Override
    public boolean next() {
        boolean isFirst = current == null;
        for (Row row = lines.next(); row != null; row = lines.next()) {
            if (isData(row, isFirst)) {
                current = row;
                // Empty fields at the end of a row have been dropped, so a short row is a fault only if it lacks a
                // chosen column.
                if (row.fields().size() > width) {
                    throw ragged();
                }
                return true;
            }
        }
        return false;
    }

    private boolean isData(Row row, boolean isFirst) {
        if (row.fields().isEmpty()) {
            return isRowOfNothing(row);
        } else if (row.comment() && !hasTheShapeOfARow(row)) {
            if (row.line() > firstLine) {
                options.notes().accept(name + ": took line " + row.line() + " as a comment");
            }
            return false;
        }
        int left = lines.rowsLeft(SummaryRows.LAST_ROWS);
        return isFirst || left == SummaryRows.LAST_ROWS || !summaries.leavesOut(row, left == 0);
    }

    /** A line of empty cells is blank, unless it may be a row of missing values whose result is known only by its place. */
    private boolean isRowOfNothing(Row row) {
        if (width == 1 && row.quotedLabel()) {
            // pandas quotes an empty cell that is alone on its line.
            return true;
        } else if (options.missingIsNaN() && Math.max(row.cells(), 1) >= width && choice().ids().length == 0) {
            options.notes().accept(name + ": took line " + row.line() + " as a row whose values are all missing");
            return true;
        }
        return false;
    }

    /** Whether a line that starts with {@code #} has text where the rows have their ids, and numbers where they have those. */
    private boolean hasTheShapeOfARow(Row line) {
        List<String> fields = line.fields();
        List<String> first = preamble.first().fields();
        return line.line() == firstLine
                || (startsWithText
                        && fields.size() <= width
                        && fields.size() + line.emptyAtEnd() >= first.size()
                        && IntStream.of(positions)
                                .allMatch(k -> options.missingIsNaN()
                                        ? k < line.cells()
                                        : k < fields.size() && layout.number(fields.get(k)) != null)
                        && IntStream.range(1, Math.min(fields.size(), first.size()))
                                .noneMatch(k -> layout.number(first.get(k)) != null && preamble.isWord(fields.get(k))));
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public long position() {
        return current.line();
    }

    @Override
    public String id(int index) {
        int position = choice().ids()[index];
        return position < current.fields().size() ? current.fields().get(position) : "";
    }

    /** What the row has in one of the chosen columns, without the spaces around it. */
    private String field(int column) {
        int position = positions[column];
        if (position >= Math.max(current.cells(), 1)) {
            throw ragged();
        }
        return position < current.fields().size() ? current.fields().get(position) : "";
    }

    @Override
    public String text(int column) {
        String typed = positions[column] < current.fields().size()
                ? current.fields().asTyped(positions[column])
                : field(column);
        return Text.isGarbled(typed) ? Text.requireLegible(typed, place()) : typed;
    }

    @Override
    public String category(int column, Categories known) {
        return known.ofCell(text(column), TextLayout::isMissing);
    }

    @Override
    public long integer(int column) {
        long value = Numbers.parseWhole(Objects.requireNonNullElse(layout.number(field(column)), field(column)));
        summaries.add(column, (double) value);
        return value;
    }

    @Override
    public double number(int column, DType dtype) {
        double value = layout.decimal() == '.' ? current.fields().parseDigits(positions[column], dtype) : Double.NaN;
        if (Double.isNaN(value)) {
            value = otherNumber(column, dtype);
        } else if (range.mayNotFit(value)) {
            range.check(field(column), value, dtype, current.line());
        }
        summaries.add(column, value);
        return value;
    }

    /** The number in a cell that is not plain digits with a decimal point. */
    private double otherNumber(int column, DType dtype) {
        int position = positions[column];
        String field = field(column);
        String number = layout.number(field);
        if (number == null) {
            boolean missing = TextLayout.isMissing(field);
            if (missing && options.missingIsNaN()) {
                return Double.NaN;
            } else if (Numbers.isTruthValue(field)) {
                return field.equalsIgnoreCase("true") ? 1 : 0;
            } else if (GROUPED.matcher(field).matches()) {
                throw new FormatException(
                        name,
                        current.line(),
                        "column " + position + " holds " + FormatException.quote(field)
                                + "; save the numbers without marks between their thousands, or pass --decimal if that marks decimals");
            }
            String fault = field.isEmpty()
                    ? " is empty"
                    : " holds " + FormatException.quote(field) + ", which is not a number" + Text.adviceFor(field);
            String header = current.line() == firstLine && options.header().isEmpty() && names.isEmpty()
                    ? "; --header yes skips a header"
                    : "";
            throw new FormatException(
                    name,
                    current.line(),
                    "column " + position + fault + header + (width > 1 ? "; --columns picks columns" : "")
                            + (missing ? "; --missing nan reads it as NaN" : ""));
        }
        return range.parse(number, dtype, current.line());
    }

    private FormatException ragged() {
        return new FormatException(
                name,
                current.line(),
                "the row has " + current.fields().size() + " fields, where line " + firstLine + " has " + width);
    }
}
