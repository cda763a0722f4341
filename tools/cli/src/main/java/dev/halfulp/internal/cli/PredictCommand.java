package dev.halfulp.internal.cli;

import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.model.ModelFormats;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.TableWriter;
import dev.halfulp.internal.onnx.table.RowModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Applies an ONNX or a linear model to each row, and prints [id,]label[,p_CLASS...][,score...].",
        footer = {
            "%nExamples:",
            "  halfulp predict --model forest.onnx --data rows.parquet --id-column id --probabilities -o scores.parquet",
            "  halfulp predict --model heart.model --data heart.libsvm --probabilities",
            "  halfulp predict --model w.npy --link logistic --data rows.csv --transform '(log1p(x)-mean)/sd' mean=mean.npy sd=sd.npy"
        })
final class PredictCommand implements Subcommand {
    @Mixin
    ModelOptions model;

    @Option(
            names = "--data",
            required = true,
            paramLabel = "FILE",
            description = "The rows: a file, or a folder of its parts. They may be larger than any memory.")
    String data;

    @Option(names = "--probabilities", description = "Adds the probability of each class.")
    boolean probabilities;

    @Option(names = "--scores", description = "Adds a linear model's raw margins, or an ONNX classifier's own scores.")
    boolean scores;

    @Mixin
    TransformOptions transform;

    @Option(names = "--dtype", paramLabel = "f32|f64", description = "What a linear model computes in. Default: f32.")
    DType dtype = DType.F32;

    @Mixin
    IdOptions ids;

    @Mixin
    OutputOptions output;

    @Mixin
    DeviceOptions device;

    @Mixin
    FileOptions files;

    /** The outputs of the model that the user has picked, or none. */
    List<String> modelOutputs;

    private long undefinedRows;
    private String firstUndefined;

    @Override
    public int run(Console console) {
        modelOutputs = output.takeNames();
        ids.suit(output.format());
        try (Device opened = device.open();
                Input rows = Input.open(data);
                Input saved = Input.open(model.file)) {
            if (ModelFormats.isOnnx(saved)) {
                refuseLinearOptions();
                try (var onnx = new RowModel(opened, OnnxModels.load(opened, saved))) {
                    write(new OnnxPredictor(this, opened, onnx, rows, console), console);
                }
            } else if (!modelOutputs.isEmpty()) {
                throw new IllegalArgumentException(
                        "--output takes a .npy, .csv or .parquet file, or the name of an ONNX model's output");
            } else {
                write(new LinearPredictor(this, opened, saved, rows, console), console);
            }
        }
        if (undefinedRows > 0) {
            console.remark(firstUndefined + ": the model gives NaN, so the row has no label"
                    + (undefinedRows > 1 ? ", nor have " + (undefinedRows - 1) + " more" : "")
                    + "; look for a missing value that it does not fill in");
        }
        return ExitStatus.DONE;
    }

    private void refuseLinearOptions() {
        if (model.bias != null
                || model.link != null
                || dtype != DType.F32
                || !transform.isIdentity()
                || transform.accuracy != Accuracy.EXACT) {
            throw new IllegalArgumentException(
                    "--bias, --link, --dtype, --transform and --accuracy are for linear models; an ONNX model has its own steps and types");
        } else if (!transform.bindings.isEmpty()) {
            throw new IllegalArgumentException(
                    "unexpected argument '" + transform.bindings.getFirst() + "'; see halfulp predict --help");
        }
    }

    private void write(Predictor predictor, Console console) {
        RowFile file = predictor.file();
        try (var progress = new Progress(console, "rows", file.rowCount().orElse(-1));
                Pipeline<Scored> pipeline = predictor.start()) {
            // A model's file need not say how wide its outputs are.
            Optional<Scored> first = pipeline.next();
            var header = new ArrayList<>(
                    first.map(scored -> Scored.fieldsOf(scored.columns())).orElseGet(predictor::fieldsOfNoRows));
            header.addAll(0, file.idFields());
            requireDistinctNames(header, file);
            output.writeTable(console, header, table -> {
                for (Optional<Scored> next = first; next.isPresent(); next = pipeline.next()) {
                    if (next.get().columns().size() != first.get().columns().size()) {
                        throw new IllegalArgumentException(
                                "the width of the model's outputs changes with the rows; halfulp run writes them");
                    }
                    print(table, next.get(), console);
                    progress.accept(next.get().rows());
                }
            });
        }
    }

    private static void requireDistinctNames(List<Field> header, RowFile file) {
        for (Field id : file.idFields()) {
            if (header.stream().filter(field -> field.name().equals(id.name())).count() > 1) {
                throw new FormatException(
                        file.name(), "the results would have two columns named " + FormatException.quote(id.name()));
            }
        }
    }

    private void print(TableWriter table, Scored scored, Console console) {
        int idCount = scored.ids().size() / scored.rows();
        for (int row = 0; row < scored.rows(); row++) {
            boolean undefined = scored.undefined().test(row);
            if (undefined && undefinedRows++ == 0) {
                firstUndefined = scored.place().apply(row);
            }
            for (int id = row * idCount; id < (row + 1) * idCount; id++) {
                table.text(ids.cell(scored.ids().get(id), console));
            }
            for (Scored.Column column : scored.columns()) {
                if (column instanceof Scored.Values values) {
                    table.number(values.value().applyAsDouble(row));
                } else if (column instanceof Scored.Labels labels) {
                    table.text(undefined ? null : ids.cell(labels.label().apply(row), console));
                }
            }
        }
    }
}
