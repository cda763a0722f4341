package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** LIBSVM's sparse text: a label, which is passed over, then {@code index:value} with indices that rise from 1 or 0. */
public final class LibsvmRows implements RowFile {
    private static final Pattern ENTRY = Pattern.compile("(\\d{1,9}):(.+)");

    /** The comment with which scikit-learn starts a file. */
    private static final Pattern DECLARATION =
            Pattern.compile("#\\s*column indices are (zero|one)-based", Pattern.CASE_INSENSITIVE);

    /** Rows in compressed sparse row form, with columns from 0. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Sparse(int[] starts, int[] columns, double[] values, IntFunction<String> place) {
        public int count() {
            return starts.length - 1;
        }
    }

    private final Lines lines;
    private final Consumer<String> notes;
    private final boolean askedZeroBased;
    private int firstIndex;
    private boolean hasRows;
    private int width;
    private boolean dropsExcess;
    private boolean hasDropped;

    LibsvmRows(Input input, ReadOptions options) {
        lines = new Lines(input, options);
        askedZeroBased = options.zeroBased();
        firstIndex = askedZeroBased ? 0 : 1;
        notes = options.notes();
    }

    /** Says how many features a row has, which the file does not. Any beyond are refused, or as LIBLINEAR does dropped. */
    public void setWidth(int features, boolean dropExcess) {
        width = features;
        dropsExcess = dropExcess;
    }

    /** Reads the rest of the file for the features that its largest index needs. */
    public int widthNeeded() {
        setWidth(Columns.MAX_WIDTH, false);
        int largest = 0;
        for (Sparse rows = readSparse(1024, DType.F32); rows.count() > 0; rows = readSparse(1024, DType.F32)) {
            largest = Math.max(largest, Arrays.stream(rows.columns()).max().orElse(0) + 1);
        }
        return largest;
    }

    @Override
    public int fileWidth() {
        return 0;
    }

    @Override
    public int choose(List<String> columns, Optional<String> idColumn) {
        if (!columns.isEmpty() || idColumn.isPresent()) {
            throw new FormatException(lines.file, "a LIBSVM file has no columns to choose from");
        }
        return width;
    }

    @Override
    public Rows read(int most, DType dtype) {
        Sparse sparse = readSparse(most, dtype);
        Rows.requireRoom(lines.file, sparse.count(), width, dtype);
        NdArray values = NdArray.allocate(List.of((long) sparse.count(), (long) width), dtype);
        for (int row = 0; row < sparse.count(); row++) {
            for (int entry = sparse.starts()[row]; entry < sparse.starts()[row + 1]; entry++) {
                values.set((long) row * width + sparse.columns()[entry], sparse.values()[entry]);
            }
        }
        return new Rows(values, List.of(), sparse.place());
    }

    public Sparse readSparse(int most, DType dtype) {
        var starts = new ArrayList<>(List.of(0));
        var numbers = new ArrayList<Long>();
        var columns = new ArrayList<Integer>();
        DoubleStream.Builder values = DoubleStream.builder();
        while (numbers.size() < most) {
            List<String> words = lines.next();
            if (words.isEmpty()) {
                break;
            } else if (!words.getFirst().startsWith("#")) {
                readEntries(words, dtype, columns, values);
                starts.add(columns.size());
                numbers.add(lines.line());
                hasRows = true;
            } else if (!hasRows) {
                readDeclaration();
            }
        }
        return new Sparse(
                starts.stream().mapToInt(start -> start).toArray(),
                columns.stream().mapToInt(column -> column).toArray(),
                values.build().toArray(),
                row -> lines.file + ", line " + numbers.get(row));
    }

    /** A file's own word goes before the option, which may be meant for the command's other file. */
    private void readDeclaration() {
        Matcher declared = DECLARATION.matcher(lines.text());
        if (declared.matches()) {
            firstIndex = declared.group(1).equalsIgnoreCase("zero") ? 0 : 1;
            if (askedZeroBased && firstIndex == 1) {
                notes.accept(lines.file + ": its indices count from 1, as line " + lines.line() + " says");
            }
        }
    }

    private void readEntries(List<String> words, DType dtype, List<Integer> columns, DoubleConsumer values) {
        boolean labelled = !words.getFirst().contains(":");
        if (labelled) {
            lines.number(words.getFirst().replaceAll(",.*", ""), DType.F64);
        }
        int last = firstIndex - 1;
        for (String word : words.stream()
                .skip(labelled ? 1 : 0)
                .takeWhile(each -> !each.startsWith("#"))
                .filter(each -> !each.startsWith("qid:"))
                .toList()) {
            Matcher entry = ENTRY.matcher(word);
            if (!entry.matches()) {
                throw lines.fault(FormatException.quote(word) + " is not index:value");
            } else if (Integer.parseInt(entry.group(1)) <= last) {
                throw lines.fault(FormatException.quote(word) + " is not index:value with an index above " + last
                        + (last < firstIndex ? "; pass --zero-based if the indices count from 0" : ""));
            }
            last = Integer.parseInt(entry.group(1));
            double value = lines.number(entry.group(2), dtype);
            if (last - firstIndex < width) {
                columns.add(last - firstIndex);
                values.accept(value);
            } else if (!dropsExcess) {
                throw lines.fault("index " + last + " is beyond the " + width + " features");
            } else if (!hasDropped) {
                hasDropped = true;
                notes.accept(lines.file + ", line " + lines.line() + ": the model has no weights for indices above "
                        + (width - 1 + firstIndex) + ", which count for nothing");
            }
        }
    }
}
