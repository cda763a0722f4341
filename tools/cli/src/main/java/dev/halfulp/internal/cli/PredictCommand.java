package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.model.ModelFormats;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.TableWriter;
import dev.halfulp.internal.onnx.table.RowModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

final class PredictCommand implements Subcommand {
    @ParametersDelegate
    final ModelOptions model = new ModelOptions();

    @Parameter(
            names = "--data",
            required = true,
            placeholder = "FILE",
            description = "The rows: a file, or a folder of its parts. They may be larger than any memory.")
    String data;

    @Parameter(names = "--probabilities", description = "Adds the probability of each class.")
    boolean probabilities;

    @Parameter(
            names = "--scores",
            description = "Adds the margins of a booster or a linear model, or an ONNX classifier's own scores.")
    boolean scores;

    @ParametersDelegate
    final ExpectOptions expect = new ExpectOptions();

    @ParametersDelegate
    final TransformOptions transform = new TransformOptions();

    @Parameter(
            names = "--dtype",
            placeholder = "f32|f64",
            description = "What a linear model computes in. Default: f32.")
    DType dtype = DType.F32;

    @ParametersDelegate
    final IdOptions ids = new IdOptions();

    @ParametersDelegate
    final OutputOptions output = new OutputOptions();

    @ParametersDelegate
    final PrecisionOption precision = new PrecisionOption();

    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    @ParametersDelegate
    final FileOptions files = new FileOptions();

    /** The outputs of the model that the user has picked, or none. */
    List<String> modelOutputs;

    private Optional<JobRecord> job;
    private Optional<Comparison> comparison;
    private long undefinedRows;
    private String firstUndefined;

    @Override
    public Usage usage() {
        return new Usage(
                "Applies an ONNX, XGBoost, LightGBM or linear model to each row, and prints [id,]label[,p_CLASS...][,score...].",
                List.of(
                        "predict --model forest.onnx --data rows.parquet --id-column id --probabilities -o scores.parquet",
                        "predict --model model.json --data rows.parquet --probabilities --expect old_score -o scores.parquet",
                        "predict --model heart.model --data heart.libsvm --probabilities",
                        "predict --model w.npy --link logistic --data rows.csv --transform '(log1p(x)-mean)/sd' mean=mean.npy sd=sd.npy"));
    }

    @Override
    public List<Operand> operands() {
        return transform.operands();
    }

    @Override
    public int run(Console console) {
        modelOutputs = output.takeNames();
        ids.suit(output.format());
        expect.tolerance();
        try (Device opened = device.open();
                Input rows = Input.open(data);
                Input saved = Input.open(model.file)) {
            job = output.format() == Format.PARQUET
                    ? Optional.of(new JobRecord(saved, precision.value.name().toLowerCase(Locale.ROOT)))
                    : Optional.empty();
            if (ModelFormats.isOnnx(saved)) {
                refuseLinearOptions();
                try (var onnx = new RowModel(opened, OnnxModels.load(opened, saved, precision.value))) {
                    job.ifPresent(each -> onnx.traits()
                            .weightFiles()
                            .forEach(file -> each.file(file.getFileName().toString(), file)));
                    write(new OnnxPredictor(this, opened, onnx, rows, console), console);
                }
            } else if (precision.value != Precision.FULL) {
                throw new IllegalArgumentException(
                        "--precision is for ONNX models; a linear model's scores are sums in f32 or f64");
            } else if (!modelOutputs.isEmpty()) {
                throw new IllegalArgumentException(
                        "--output takes a .npy, .csv or .parquet file, or the name of an ONNX model's output");
            } else {
                job.ifPresent(this::recordLinearOptions);
                write(new LinearPredictor(this, opened, saved, rows, console), console);
            }
        }
        if (undefinedRows > 0) {
            console.remark(firstUndefined + ": the model gives NaN, so the row has no label"
                    + (undefinedRows > 1 ? ", nor have " + (undefinedRows - 1) + " more" : "")
                    + "; look for a missing value that it does not fill in");
        }
        return comparison.map(made -> made.report(console)).orElse(ExitStatus.DONE);
    }

    /** The columns that are read as text and are no features: the ids, and then those to compare with. */
    Optional<String> carriedColumns() {
        return Stream.concat(ids.column().stream(), Stream.ofNullable(expect.columns))
                .reduce((first, second) -> first + "," + second);
    }

    private void recordLinearOptions(JobRecord into) {
        into.option("--dtype", dtype);
        into.option("--link", model.link);
        into.value("--bias", model.bias);
        if (!transform.isIdentity()) {
            into.option("--transform", transform.expression);
            into.option("--accuracy", transform.accuracy);
            FormulaArguments.Parsed parsed = transform.parse();
            new TreeMap<>(parsed.numbers()).forEach(into::option);
            new TreeMap<>(parsed.files()).forEach(into::value);
        }
    }

    private Map<String, String> metadata(JobRecord made, RowFile file) {
        made.option("--missing", files.missing);
        made.option("--zero-based", files.zeroBased ? true : null);
        made.option("--output", modelOutputs.isEmpty() ? null : String.join(",", modelOutputs));
        return made.metadata(file.chosenNames());
    }

    private void refuseLinearOptions() {
        if (model.bias != null
                || model.link != null
                || dtype != DType.F32
                || !transform.isIdentity()
                || transform.accuracy != Accuracy.EXACT) {
            throw new IllegalArgumentException(
                    "--bias, --link, --dtype, --transform and --accuracy are for linear models; any other model has its own steps and types");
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
            List<String> expected =
                    expect.columns == null ? List.of() : file.namesOf(file.findIds(Optional.of(expect.columns)));
            comparison = expected.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Comparison(expected, List.copyOf(header), expect.tolerance()));
            List<Field> idFields = file.idFields(expected.size());
            header.addAll(0, idFields);
            requireDistinctNames(header, idFields, file);
            output.writeTable(console, header, table -> {
                job.ifPresent(made -> table.describe(metadata(made, file)));
                for (Optional<Scored> next = first; next.isPresent(); next = pipeline.next()) {
                    if (next.get().columns().size() != first.get().columns().size()) {
                        throw new IllegalArgumentException(
                                "the width of the model's outputs changes with the rows; halfulp run writes them");
                    }
                    Scored scored = next.get();
                    comparison.ifPresent(made -> made.add(scored));
                    print(table, scored, idFields.size(), console);
                    progress.accept(next.get().rows());
                }
            });
        }
    }

    private static void requireDistinctNames(List<Field> header, List<Field> idFields, RowFile file) {
        for (Field id : idFields) {
            if (header.stream().filter(field -> field.name().equals(id.name())).count() > 1) {
                throw new FormatException(
                        file.name(), "the results would have two columns named " + FormatException.quote(id.name()));
            }
        }
    }

    private void print(TableWriter table, Scored scored, int shownIds, Console console) {
        for (int row = 0; row < scored.rows(); row++) {
            if (scored.undefined().test(row) && undefinedRows++ == 0) {
                firstUndefined = scored.place().apply(row);
            }
        }
        scored.write(table, shownIds, text -> ids.cell(text, console));
    }
}
