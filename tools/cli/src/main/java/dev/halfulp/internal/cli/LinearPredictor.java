package dev.halfulp.internal.cli;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.Ids;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.Rows;
import dev.halfulp.internal.formats.text.LibsvmRows;
import dev.halfulp.internal.formula.Evaluator;
import dev.halfulp.internal.io.GrowingSegment;
import dev.halfulp.scoring.Predictions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Scores the rows of a file with a linear model, after any transform. */
final class LinearPredictor implements Predictor {
    private static final int SPARSE_ROWS = 1 << 13;

    private final PredictCommand options;
    private final Device device;
    private final Console console;
    private final FormulaArguments.Parsed transform;
    private final ModelOptions.Named named;
    private final RowFile file;
    private final Map<String, NdArray> constants;

    LinearPredictor(PredictCommand options, Device device, Input model, Input data, Console console) {
        this.options = options;
        this.device = device;
        this.console = console;
        transform = options.transform.parse();
        named = options.model.load(model, device, options.dtype, console::remark);
        if (options.probabilities && !named.hasProbabilities()) {
            throw new IllegalArgumentException("--probabilities needs a logistic or softmax model");
        }
        int features = named.model().features();
        file = DataFiles.rows(data, options.files.forReading(console));
        if (file instanceof LibsvmRows sparse) {
            sparse.setWidth(features, true);
        }
        int width = file.choose(options.files.columns, options.carriedColumns());
        if (width != features) {
            throw new FormatException(
                    data.name(),
                    "its rows have " + width + " numbers, and the model has " + features
                            + " features; --columns and --id-column pick columns");
        }
        constants = TransformOptions.constants(transform, options.dtype, features, file.columnNames(), console);
    }

    @Override
    public RowFile file() {
        return file;
    }

    @Override
    public Pipeline<Scored> start() {
        DType dtype = options.dtype;
        if (file instanceof LibsvmRows sparse && options.transform.isIdentity()) {
            return new Pipeline<>(
                    Pipeline.scorersOn(device),
                    () -> Optional.of(sparse.readSparse(SPARSE_ROWS, dtype)).filter(rows -> rows.count() > 0),
                    rows -> scored(
                            named.model().predictSparse(rows.starts(), rows.columns(), rows.values()),
                            Ids.NONE,
                            rows.place()));
        }
        Supplier<GrowingSegment> memory = Pipeline.chunkMemory();
        return new Pipeline<>(
                Pipeline.scorersOn(device),
                () -> Optional.of(file.read(Pipeline.chunkRows(named.model().features()), dtype, memory.get()))
                        .filter(rows -> rows.count() > 0),
                rows -> scored(predict(rows), rows.legibleIds(), rows.place()));
    }

    private Predictions predict(Rows rows) {
        var arrays = new HashMap<>(constants);
        arrays.put(TransformOptions.ROWS, rows.values());
        return new Evaluator(
                        device, options.dtype, options.transform.accuracy, arrays, transform.numbers(), console::remark)
                .withMatrix(transform.formula(), matrix -> named.model().predict(matrix, rows.count()));
    }

    private Scored scored(Predictions predictions, Ids ids, IntFunction<String> place) {
        var undefined = new BitSet();
        for (int row = 0; row < predictions.rows(); row++) {
            for (int output = 0; output < named.model().outputs(); output++) {
                double margin = predictions.margin(row, output);
                if (Double.isNaN(margin) && options.files.missingIsNaN()) {
                    undefined.set(row);
                } else if (!Double.isFinite(margin)) {
                    throw new FormatException(
                            place.apply(row),
                            "its margin is NaN or infinite, so it has no label; look for such a value in the row, or from the transform");
                }
            }
        }
        return new Scored(predictions.rows(), ids, place, undefined::get, columns(predictions));
    }

    @Override
    public List<Field> fieldsOfNoRows() {
        return Scored.fieldsOf(columns(null));
    }

    /** The predictions are looked at only when a cell is. */
    private List<Scored.Column> columns(Predictions predictions) {
        Field.Kind kind = Field.Kind.of(options.dtype);
        List<String> classes = named.classes();
        var columns = new ArrayList<Scored.Column>();
        columns.add(
                classes.isEmpty()
                        ? new Scored.Values(new Field("label", kind), row -> predictions.margin(row, 0))
                        : new Scored.Labels(
                                new Field("label", Field.Kind.ofLabels(classes)),
                                row -> named.label(predictions, row)));
        for (int label = 0; options.probabilities && label < classes.size(); label++) {
            int place = named.place(label);
            columns.add(new Scored.Values(
                    new Field("p_" + classes.get(label), kind), row -> predictions.probability(row, place)));
        }
        int outputs = named.model().outputs();
        for (int output = 0; options.scores && output < outputs; output++) {
            int place = output;
            columns.add(new Scored.Values(
                    new Field(outputs == 1 ? "score" : "score_" + classes.get(output), kind),
                    row -> predictions.margin(row, place)));
        }
        return columns;
    }
}
