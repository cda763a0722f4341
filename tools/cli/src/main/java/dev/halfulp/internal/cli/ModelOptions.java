package dev.halfulp.internal.cli;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import com.beust.jcommander.Parameter;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.model.ModelFormats;
import dev.halfulp.internal.formats.text.LiblinearModel;
import dev.halfulp.scoring.LinearModel;
import dev.halfulp.scoring.Link;
import dev.halfulp.scoring.Predictions;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A model's file, and how a linear one is loaded. */
final class ModelOptions {
    @Parameter(
            names = "--model",
            required = true,
            placeholder = "FILE",
            description = "An ONNX, XGBoost, LightGBM or LIBLINEAR model, or .npy weights with a row for each output.")
    String file;

    @Parameter(names = "--bias", placeholder = "NUMBER|FILE", description = "For .npy weights. Default: 0.")
    String bias;

    @Parameter(
            names = "--link",
            placeholder = "identity|logistic|softmax",
            description = "For .npy weights. Default: identity, a regression.")
    Link link;

    /**
     * A model and the names of its classes, of which a regression has none.
     *
     * @param reversed whether a positive first margin speaks for the first of two classes, and not for the second
     */
    record Named(LinearModel model, List<String> classes, boolean hasProbabilities, boolean reversed) {
        /** Between the model's number for a class and its place among the names, either way. */
        int place(int label) {
            return reversed ? 1 - label : label;
        }

        /** LIBLINEAR tells two classes apart by the first margin alone, even where each has its own. */
        String label(Predictions predictions, int row) {
            return classes.get(reversed ? (predictions.margin(row, 0) > 0 ? 0 : 1) : predictions.label(row));
        }
    }

    Named load(Input input, Device device, DType dtype, Consumer<String> notes) {
        if (Format.of(input) == Format.NPY) {
            return ofWeights(
                    device,
                    dtype,
                    DataFiles.array(input, ReadOptions.detect(notes)).read(DType.F64),
                    notes);
        } else if (bias != null || link != null) {
            throw new IllegalArgumentException("--bias and --link are for .npy weights; a LIBLINEAR model has its own");
        }
        ModelFormats.refuseForeign(input);
        LiblinearModel saved = LiblinearModel.read(input, notes);
        LinearModel model = LinearModel.create(
                device, dtype, saved.weights(), saved.bias(), saved.logistic() ? Link.LOGISTIC : Link.IDENTITY);
        // A model that has seen one class gives it to every row.
        List<String> classes = saved.labels().size() == 1
                ? Collections.nCopies(2, saved.labels().getFirst())
                : saved.labels();
        return new Named(model, classes, saved.logistic() && saved.labels().size() > 1, classes.size() == 2);
    }

    private Named ofWeights(Device device, DType dtype, NdArray weights, Consumer<String> notes) {
        if (weights.shape().isEmpty() || weights.shape().size() > 2 || weights.length() == 0) {
            throw new FormatException(
                    file,
                    "weights have shape (features,) or (outputs, features), not " + NdArray.describe(weights.shape()));
        }
        long outputs = weights.length() / weights.shape().getLast();
        NdArray offsets = FormulaArguments.value(Objects.requireNonNullElse(bias, "0"), DType.F64, List.of(), notes);
        if (offsets.length() != 1 && offsets.length() != outputs) {
            throw new IllegalArgumentException(
                    "--bias has " + offsets.length() + " numbers for " + outputs + " outputs");
        }
        Link chosen = Objects.requireNonNullElse(link, Link.IDENTITY);
        double[] biases = LongStream.range(0, outputs)
                .mapToDouble(output -> offsets.get(output % offsets.length()))
                .toArray();
        LinearModel model =
                LinearModel.create(device, dtype, weights.data().toArray(JAVA_DOUBLE_UNALIGNED), biases, chosen);
        List<String> classes = chosen == Link.IDENTITY && outputs == 1
                ? List.of()
                : LongStream.range(0, Math.max(outputs, 2))
                        .mapToObj(Long::toString)
                        .toList();
        return new Named(model, classes, chosen != Link.IDENTITY, false);
    }
}
