package dev.halfulp.internal.formats.text;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.Ids;
import dev.halfulp.internal.formats.table.Places;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.Rows;
import dev.halfulp.internal.io.GrowingSegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** LIBSVM's sparse text: a label, which is passed over, then {@code index:value} with indices that rise from 1 or 0. */
public final class LibsvmRows extends RowFile {
    private static final int MAX_INDEX_DIGITS = 9;

    /** The comment with which scikit-learn starts a file. */
    private static final Pattern DECLARATION =
            Pattern.compile("#\\s*column indices are (zero|one)-based", Pattern.CASE_INSENSITIVE);

    /** Rows in compressed sparse row form, with columns from 0. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Sparse(int[] starts, int[] columns, double[] values, Places place) {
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
    private boolean needsDeclaration;
    private double absent;

    public LibsvmRows(Input input, ReadOptions options) {
        super(input.name(), options);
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

    /**
     * Reads for a model of XGBoost's or LightGBM's. Their own readers take index k for feature k, and scikit-learn's mostly for feature
     * k - 1, so the first index must be stated.
     *
     * @param leftOut the value of an entry that the file leaves out
     */
    public void readForBooster(double leftOut) {
        needsDeclaration = !askedZeroBased;
        absent = leftOut;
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
    public int columnCount() {
        return width;
    }

    @Override
    public int[] find(List<String> choices) {
        throw new FormatException(name, "a LIBSVM file has no columns to choose from");
    }

    @Override
    public int choose(List<String> columns, Optional<String> idColumns) {
        return columns.isEmpty() && idColumns.isEmpty() ? width : super.choose(columns, idColumns);
    }

    @Override
    public Rows read(int most, DType dtype, GrowingSegment memory) {
        Sparse sparse = readSparse(most, dtype);
        Rows.requireRoom(lines.file, sparse.count(), width, dtype);
        var values = new NdArray(
                List.of((long) sparse.count(), (long) width),
                dtype,
                memory.append((long) sparse.count() * width * dtype.bytes()).fill((byte) 0));
        for (long k = 0; absent != 0 && k < values.length(); k++) {
            values.set(k, absent);
        }
        for (int row = 0; row < sparse.count(); row++) {
            for (int entry = sparse.starts()[row]; entry < sparse.starts()[row + 1]; entry++) {
                values.set((long) row * width + sparse.columns()[entry], sparse.values()[entry]);
            }
        }
        return new Rows(values, Ids.NONE, sparse.place());
    }

    public Sparse readSparse(int most, DType dtype) {
        IntStream.Builder starts = IntStream.builder().add(0);
        var places = new Places();
        String source = name + ", line ";
        IntStream.Builder columns = IntStream.builder();
        DoubleStream.Builder values = DoubleStream.builder();
        int entries = 0;
        while (places.size() < most) {
            List<String> words = lines.next();
            if (words.isEmpty()) {
                break;
            } else if (!words.getFirst().startsWith("#")) {
                if (needsDeclaration) {
                    throw lines.fault(
                            "index 1 may be the model's first feature or its second; pass --zero-based if it is the second, as"
                                    + " XGBoost and LightGBM read such a file, or else start it with '# Column indices are one-based'");
                }
                entries += readEntries(words, dtype, columns, values);
                starts.add(entries);
                places.add(source, lines.line(), 1);
                hasRows = true;
            } else if (!hasRows) {
                readDeclaration();
            }
        }
        return new Sparse(
                starts.build().toArray(),
                columns.build().toArray(),
                values.build().toArray(),
                places);
    }

    /** A file's own word goes before the option, which may be meant for the command's other file. */
    private void readDeclaration() {
        Matcher declared = DECLARATION.matcher(lines.text());
        if (declared.matches()) {
            needsDeclaration = false;
            firstIndex = declared.group(1).equalsIgnoreCase("zero") ? 0 : 1;
            if (askedZeroBased && firstIndex == 1) {
                notes.accept(lines.file + ": its indices count from 1, as line " + lines.line() + " says");
            }
        }
    }

    /** Gives the number of entries that it has kept. */
    private int readEntries(List<String> words, DType dtype, IntConsumer columns, DoubleConsumer values) {
        boolean labelled = !words.getFirst().contains(":");
        if (labelled) {
            lines.number(words.getFirst().split(",", 2)[0], DType.F64);
        }
        int last = firstIndex - 1;
        int kept = 0;
        for (String word : words.subList(labelled ? 1 : 0, words.size())) {
            if (word.startsWith("#")) {
                break;
            } else if (word.startsWith("qid:")) {
                continue;
            }
            int colon = word.indexOf(':');
            int index = indexOf(word, colon);
            if (index <= last) {
                throw lines.fault(FormatException.quote(word) + " is not index:value with an index above " + last
                        + (last < firstIndex ? "; pass --zero-based if the indices count from 0" : ""));
            }
            last = index;
            double value = lines.number(word.substring(colon + 1), dtype);
            if (last - firstIndex < width) {
                columns.accept(last - firstIndex);
                kept++;
                values.accept(value);
            } else if (!dropsExcess) {
                throw lines.fault("index " + last + " is beyond the " + width + " features");
            } else if (!hasDropped) {
                hasDropped = true;
                notes.accept(lines.file + ", line " + lines.line() + ": the model has no weights for indices above "
                        + (width - 1 + firstIndex) + ", which count for nothing");
            }
        }
        return kept;
    }

    private int indexOf(String entry, int colon) {
        boolean valid = colon > 0 && colon <= MAX_INDEX_DIGITS && colon < entry.length() - 1;
        int index = 0;
        for (int at = 0; valid && at < colon; at++) {
            int digit = entry.charAt(at) - '0';
            valid = digit >= 0 && digit <= 9;
            index = index * 10 + digit;
        }
        if (!valid) {
            throw lines.fault(FormatException.quote(entry) + " is not index:value");
        }
        return index;
    }
}
