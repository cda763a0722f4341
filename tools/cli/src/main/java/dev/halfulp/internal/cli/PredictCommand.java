package dev.halfulp.internal.cli;

import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.LibsvmRows;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.RowFile;
import dev.halfulp.internal.formats.Rows;
import dev.halfulp.internal.formats.TableWriter;
import dev.halfulp.internal.formula.Evaluator;
import dev.halfulp.scoring.Predictions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Applies a linear model to each row, and prints [id,]label[,p_CLASS...][,score...].",
        footer = {
            "%nExamples:",
            "  halfulp predict --model heart.model --data heart.libsvm --probabilities",
            "  halfulp predict --model w.npy --link logistic --data rows.csv --transform '(log1p(x)-mean)/sd' mean=mean.npy sd=sd.npy"
        })
final class PredictCommand implements Subcommand {
    /** The name of the rows in a transform. */
    private static final String ROWS = "x";

    private static final int SPARSE_ROWS = 1 << 13;

    @Mixin
    ModelOptions model;

    @Option(
            names = "--data",
            required = true,
            paramLabel = "FILE",
            description = "The rows. It may be larger than any memory.")
    String data;

    @Option(names = "--probabilities", description = "Adds the probability of each class.")
    boolean probabilities;

    @Option(names = "--scores", description = "Adds the raw margins.")
    boolean scores;

    @Option(
            names = "--transform",
            paramLabel = "EXPR",
            description = "An elementwise expression of the rows x, which runs ahead of the model.")
    String transform = ROWS;

    @Parameters(
            paramLabel = "NAME=VALUE",
            description = "For the transform: a number, or a file with one for each feature.")
    List<String> bindings = new ArrayList<>();

    @Option(
            names = "--accuracy",
            paramLabel = "exact|fast",
            description = "Of the transform's functions. Default: exact.")
    Accuracy accuracy = Accuracy.EXACT;

    @Option(names = "--dtype", paramLabel = "f32|f64", description = "What the model computes in. Default: f32.")
    DType dtype = DType.F32;

    @Mixin
    IdOptions ids;

    @Mixin
    OutputOptions output;

    @Mixin
    DeviceOptions device;

    @Mixin
    FileOptions files;

    @Override
    public int run(Console console) {
        output.isNpy();
        FormulaArguments.Parsed parsed = FormulaArguments.parse(transform, bindings);
        parsed.requireValues(Set.of(ROWS));
        try (Device opened = device.open();
                Input input = Input.open(data)) {
            ModelOptions.Named named = model.load(opened, dtype, console::remark);
            if (probabilities && !named.hasProbabilities()) {
                throw new IllegalArgumentException("--probabilities needs a logistic or softmax model");
            }
            RowFile file = open(input, named.model().features(), console);
            Map<String, NdArray> constants = constants(parsed, named.model().features(), file.columnNames(), console);
            output.writeTable(console, header(named, ids.column().isPresent() || file.hasOwnIds()), table -> {
                try (var progress =
                        new Progress(console, "rows", file.rowCount().orElse(-1))) {
                    if (file instanceof LibsvmRows sparse && transform.equals(ROWS)) {
                        Chunks.forEach(
                                () -> sparse.readSparse(SPARSE_ROWS, dtype),
                                LibsvmRows.Sparse::count,
                                rows -> progress.accept(print(
                                        table,
                                        named,
                                        named.model().predictSparse(rows.starts(), rows.columns(), rows.values()),
                                        List.of(),
                                        rows.place(),
                                        console)));
                        return;
                    }
                    Chunks.forEach(
                            () -> file.read(Chunks.rowsOf(named.model().features()), dtype), Rows::count, rows -> {
                                var arrays = new HashMap<>(constants);
                                arrays.put(ROWS, rows.values());
                                Predictions predictions = new Evaluator(
                                                opened, dtype, accuracy, arrays, parsed.numbers(), console::remark)
                                        .withMatrix(
                                                parsed.formula(),
                                                matrix -> named.model().predict(matrix, rows.count()));
                                progress.accept(
                                        print(table, named, predictions, rows.legibleIds(), rows.place(), console));
                            });
                }
            });
        }
        return ExitStatus.DONE;
    }

    private RowFile open(Input input, int features, Console console) {
        RowFile file = RowFile.of(input, files.forReading(console));
        if (file instanceof LibsvmRows sparse) {
            sparse.setWidth(features, true);
        }
        int width = file.choose(files.columns, ids.column());
        if (width != features) {
            throw new FormatException(
                    input.name(),
                    "its rows have " + width + " numbers, and the model has " + features
                            + " features; --columns and --id-column pick columns");
        }
        return file;
    }

    /** A row's result must not depend on the rows that happen to share its chunk. */
    private Map<String, NdArray> constants(
            FormulaArguments.Parsed parsed, int features, List<String> names, Console console) {
        if (!parsed.formula().names().contains(ROWS)
                || parsed.numbers().containsKey(ROWS)
                || parsed.files().containsKey(ROWS)
                || parsed.formula().mixesRows()) {
            throw new IllegalArgumentException(
                    "--transform must be an expression of the rows x, with no reduction but along axis 1 with keepdims=True");
        }
        var constants = new HashMap<String, NdArray>();
        parsed.files().forEach((name, file) -> {
            NdArray values = FormulaArguments.value(file, dtype, names, console::remark);
            if (values.length() != features && values.length() != 1) {
                throw new FormatException(
                        file, "it has " + values.length() + " numbers, and the model has " + features + " features");
            }
            constants.put(name, new NdArray(List.of(values.length()), dtype, values.data()));
        });
        return constants;
    }

    private List<String> header(ModelOptions.Named named, boolean withIds) {
        var header = new ArrayList<>(withIds ? List.of("id", "label") : List.of("label"));
        named.classes().stream().filter(_ -> probabilities).forEach(name -> header.add("p_" + name));
        if (scores) {
            header.addAll(
                    named.model().outputs() == 1
                            ? List.of("score")
                            : named.classes().stream()
                                    .map(name -> "score_" + name)
                                    .toList());
        }
        return header;
    }

    /** Gives the number of rows. */
    private int print(
            TableWriter table,
            ModelOptions.Named named,
            Predictions predictions,
            List<String> rowIds,
            IntFunction<String> place,
            Console console) {
        for (int row = 0; row < predictions.rows(); row++) {
            int at = row;
            double[] margins = IntStream.range(0, named.model().outputs())
                    .mapToDouble(each -> predictions.margin(at, each))
                    .toArray();
            if (!Arrays.stream(margins).allMatch(Double::isFinite)) {
                throw new FormatException(
                        place.apply(row),
                        "its margin is NaN or infinite, so it has no label; look for such a value in the row, or from the transform");
            }
            var cells =
                    new ArrayList<String>(rowIds.isEmpty() ? List.of() : List.of(ids.cell(rowIds.get(row), console)));
            cells.add(
                    named.classes().isEmpty()
                            ? Numbers.print(margins[0], dtype)
                            : ids.cell(named.label(predictions, row), console));
            for (int label = 0; probabilities && label < named.classes().size(); label++) {
                cells.add(Numbers.print(predictions.probability(row, named.place(label)), dtype));
            }
            Arrays.stream(margins).filter(_ -> scores).forEach(margin -> cells.add(Numbers.print(margin, dtype)));
            table.add(cells);
        }
        return predictions.rows();
    }
}
