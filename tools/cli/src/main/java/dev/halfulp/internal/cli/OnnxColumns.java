package dev.halfulp.internal.cli;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.model.ModelFeed;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.onnx.table.RowModel;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Lays out a model's labels, and a classifier's scores or a regressor's values, as the columns of {@code predict}.
 */
final class OnnxColumns {
    /** How far rounding may take a probability out of its range. */
    private static final double SLACK = 1e-3;

    private static final int MAX_DECLARED_WIDTH = 1 << 16;

    private final Optional<TensorInfo> labels;
    private final List<TensorInfo> numbers;
    private final Optional<TensorInfo> margins;
    private final boolean isBooster;
    private final Set<String> outputs;

    /** Whether class k is known to be the one of the k-th score, where the model names no classes. */
    private final boolean countsClasses;

    private final List<String> classes;
    private final boolean probabilities;
    private final boolean scores;
    private final Consumer<String> notes;

    /** The floats of one output, with a row for each row of the chunk. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Table(double[] values, int width, Field.Kind kind) {
        static final Table NONE = new Table(new double[0], 0, Field.Kind.F32);

        double at(int row, int column) {
            return values[row * width + column];
        }

        boolean hasNaN(int row) {
            for (int column = 0; column < width; column++) {
                if (Double.isNaN(at(row, column))) {
                    return true;
                }
            }
            return false;
        }

        /** The first of the highest. */
        int best(int row) {
            int best = 0;
            for (int column = 1; column < width; column++) {
                best = at(row, column) > at(row, best) ? column : best;
            }
            return best;
        }

        /** These columns, and then another table's. */
        Table beside(Table other) {
            int both = width + other.width;
            var joined = new double[values.length + other.values.length];
            Arrays.setAll(
                    joined, k -> k % both < width ? at(k / both, k % both) : other.at(k / both, k % both - width));
            return new Table(joined, both, kind);
        }

        /** One probability is that of the second of two classes. */
        Table withComplements() {
            var both = new double[2 * values.length];
            Arrays.setAll(both, k -> k % 2 == 0 ? 1 - values[k / 2] : values[k / 2]);
            return new Table(both, 2, kind);
        }

        List<Scored.Values> columns(IntFunction<String> name) {
            return IntStream.range(0, width)
                    .mapToObj(k -> new Scored.Values(new Field(name.apply(k), kind), row -> at(row, k)))
                    .toList();
        }
    }

    OnnxColumns(RowModel model, ShownOutputs shown, boolean probabilities, boolean scores, Consumer<String> notes) {
        this.probabilities = probabilities;
        margins = shown.margins;
        isBooster = model.traits().isBooster();
        this.scores = scores && margins.isEmpty();
        this.notes = notes;
        labels = shown.labels;
        numbers = shown.numbers;
        outputs = shown.names();
        countsClasses = labels.isEmpty() || model.traits().labelsArePositions();
        classes = model.model()
                .classLabels()
                .map(tensor -> List.of(tensor.toStringArray()))
                .orElse(List.of());
        if (numbers.isEmpty() && (probabilities || this.scores)) {
            throw new IllegalArgumentException("the model gives only labels, and no probabilities or scores");
        } else if (isBooster
                && probabilities
                && labels.isEmpty()
                && declaredWidth(numbers.getFirst()) > 1
                && classes.isEmpty()) {
            throw new IllegalArgumentException(
                    "the model gives a value for each of several targets, and no probabilities");
        }
        shown.leftOut.forEach(name ->
                notes.accept("left out the output " + FormatException.quote(name) + "; --output NAME picks it"));
    }

    /** The outputs that the columns are made from. */
    Set<String> outputs() {
        return outputs;
    }

    Scored of(ModelFeed.Chunk chunk, Map<String, Tensor> results) {
        Table table = numbers.stream()
                .map(info -> table(results.get(info.name()), info, chunk.rows()))
                .reduce(Table::beside)
                .orElse(Table.NONE);
        if (probabilities) {
            requireProbabilities(table, chunk);
        }
        List<Scored.Labels> given = labels.map(info -> labelColumns(results.get(info.name()), info, chunk.rows()))
                .orElse(List.of());
        Table sums = margins.map(info -> table(results.get(info.name()), info, chunk.rows()))
                .orElse(Table.NONE);
        return new Scored(chunk.rows(), chunk.ids(), chunk::place, table::hasNaN, columns(given, table, sums));
    }

    /** The columns as far as the model's file tells them. */
    List<Field> declaredFields() {
        Table table = numbers.stream()
                .findFirst()
                .map(info -> new Table(
                        new double[0],
                        numbers.size() > 1 ? numbers.size() : declaredWidth(info),
                        Field.Kind.valueOf(info.type().name())))
                .orElse(Table.NONE);
        Table sums = margins.map(info -> new Table(
                        new double[0],
                        declaredWidth(info),
                        Field.Kind.valueOf(info.type().name())))
                .orElse(Table.NONE);
        return Scored.fieldsOf(columns(
                labels.map(info -> labelColumns(_ -> "", info, 1)).orElse(List.of()), table, sums));
    }

    private int declaredWidth(TensorInfo info) {
        long last = info.shape()
                .filter(shape -> shape.size() == 2)
                .map(List::getLast)
                .orElse(-1L);
        return Math.clamp(last > 0 ? last : classes.size(), 1, MAX_DECLARED_WIDTH);
    }

    private List<Scored.Column> columns(List<Scored.Labels> given, Table table, Table sums) {
        Table perClass = probabilities && table.width() == 1 && classes.size() != 1 ? table.withComplements() : table;
        IntFunction<String> className = k -> classes.size() == perClass.width()
                ? classes.get(k)
                : countsClasses && classes.isEmpty() ? Integer.toString(k) : "column_" + k;
        var columns = new ArrayList<Scored.Column>();
        if (!given.isEmpty()) {
            columns.addAll(given);
        } else if (probabilities || (table.width() > 1 && (scores || classes.size() == table.width()))) {
            columns.add(new Scored.Labels(
                    new Field(
                            "label",
                            classes.isEmpty() || classes.size() == perClass.width()
                                    ? Field.Kind.ofLabels(classes)
                                    : Field.Kind.TEXT),
                    row -> className.apply(perClass.best(row))));
        } else {
            columns.addAll(table.columns(k -> labelName(k, table.width())));
            if (table.width() > 1 && !isBooster) {
                notes.accept("printed the " + table.width() + " values that the model gives for a row; if they are"
                        + " for classes, --probabilities or --scores labels the row with the best one");
            }
        }
        if (probabilities) {
            columns.addAll(perClass.columns(k -> "p_" + className.apply(k)));
        }
        Table scored = scores ? table : sums;
        columns.addAll(scored.columns(k -> scored.width() == 1 ? "score" : "score_" + className.apply(k)));
        return columns;
    }

    private static String labelName(int column, int width) {
        return width == 1 ? "label" : "label_" + column;
    }

    private static List<Scored.Labels> labelColumns(Tensor tensor, TensorInfo info, int rows) {
        int width = widthOf(tensor, info, rows);
        if (tensor.type() == ElementType.STRING || tensor.type() == ElementType.UINT64) {
            String[] names = tensor.toStringArray();
            return labelColumns(k -> names[k], info, width);
        }
        long[] integers = tensor.toLongArray();
        return labelColumns(k -> Long.toString(integers[k]), info, width);
    }

    private static List<Scored.Labels> labelColumns(IntFunction<String> cells, TensorInfo info, int width) {
        Field.Kind kind = info.type() == ElementType.STRING || info.type() == ElementType.UINT64
                ? Field.Kind.TEXT
                : Field.Kind.INTEGER;
        return IntStream.range(0, width)
                .mapToObj(k ->
                        new Scored.Labels(new Field(labelName(k, width), kind), row -> cells.apply(row * width + k)))
                .toList();
    }

    private static Table table(Tensor tensor, TensorInfo info, int rows) {
        return new Table(
                tensor.toDoubleArray(),
                widthOf(tensor, info, rows),
                Field.Kind.valueOf(tensor.type().name()));
    }

    /** Some exporters flatten a regressor's several values into one column. */
    private static int widthOf(Tensor tensor, TensorInfo info, int rows) {
        long[] shape = tensor.shape();
        if (tensor.length() == 0 || (rows > 1 && (shape.length == 0 || shape[0] % rows != 0))) {
            throw new IllegalArgumentException("the output " + FormatException.quote(info.name()) + " has shape "
                    + NdArray.describe(Arrays.stream(shape).boxed().toList()) + " for " + rows
                    + " rows, so it is not a result for each row; halfulp run writes it");
        }
        return tensor.length() / rows;
    }

    private static void requireProbabilities(Table table, ModelFeed.Chunk chunk) {
        for (int k = 0; k < chunk.rows() * table.width(); k++) {
            if (table.values()[k] < -SLACK || table.values()[k] > 1 + SLACK) {
                throw new FormatException(
                        chunk.place(k / table.width()),
                        "the model gives " + (float) table.values()[k]
                                + ", which is no probability; --scores prints such values");
            }
        }
    }
}
