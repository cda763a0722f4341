package dev.halfulp.internal.formats.text;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A model that LIBLINEAR has saved.
 *
 * @param labels in the model's order; none for a regression
 * @param weights those of each output, one output after the other. A single output speaks for the first label
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record LiblinearModel(List<String> labels, boolean logistic, double[] weights, double[] bias) {
    public static LiblinearModel read(Input input, Consumer<String> notes) {
        var lines = new Lines(input, ReadOptions.detect(notes));
        var header = new HashMap<String, List<String>>();
        for (List<String> words = lines.next(); !words.equals(List.of("w")); words = lines.next()) {
            if (words.size() < 2
                    || !Set.of("solver_type", "nr_class", "label", "nr_feature", "bias", "rho")
                            .contains(words.getFirst())) {
                throw new FormatException(
                        lines.file, "it is no ONNX, XGBoost, LightGBM or LIBLINEAR model, nor a .npy file of weights");
            }
            header.put(words.getFirst(), words.subList(1, words.size()));
        }
        String solver = field(header, "solver_type", "\\w+", lines);
        int classes = Integer.parseInt(field(header, "nr_class", "[1-9]\\d{0,6}", lines));
        int features = Integer.parseInt(field(header, "nr_feature", "[1-9]\\d{0,8}", lines));
        double biasFeature = lines.number(field(header, "bias", ".+", lines), DType.F64);
        boolean oneClass = solver.equals("ONECLASS_SVM");
        List<String> labels = oneClass ? List.of("1", "-1") : header.getOrDefault("label", List.of());
        if (solver.contains("SVR") ? !labels.isEmpty() : labels.size() != classes) {
            throw lines.fault("its header has " + labels.size() + " labels for " + classes + " classes of " + solver);
        }
        if (labels.stream().anyMatch(Text::isGarbled)) {
            throw new FormatException(lines.file, "its labels are not UTF-8 text");
        }
        int outputs = classes == 2 && !solver.equals("MCSVM_CS") ? 1 : classes;
        double[] stored = numbers(lines);
        long expected = (features + (biasFeature >= 0 ? 1L : 0)) * outputs;
        if (stored.length != expected) {
            throw new FormatException(
                    lines.file, "its header gives " + expected + " weights, and " + stored.length + " follow");
        }
        double offset = oneClass ? -lines.number(field(header, "rho", ".+", lines), DType.F64) : 0;
        return new LiblinearModel(
                labels,
                solver.contains("_LR"),
                IntStream.range(0, features * outputs)
                        .mapToDouble(i -> stored[i % features * outputs + i / features])
                        .toArray(),
                IntStream.range(0, outputs)
                        .mapToDouble(
                                output -> biasFeature >= 0 ? stored[features * outputs + output] * biasFeature : offset)
                        .toArray());
    }

    private static String field(Map<String, List<String>> header, String key, String pattern, Lines lines) {
        String value = String.join(" ", header.getOrDefault(key, List.of()));
        if (!value.matches(pattern)) {
            throw new FormatException(lines.file, "its header has no valid " + key);
        }
        return value;
    }

    private static double[] numbers(Lines lines) {
        DoubleStream.Builder numbers = DoubleStream.builder();
        for (List<String> words = lines.next(); !words.isEmpty(); words = lines.next()) {
            words.forEach(word -> numbers.add(lines.number(word, DType.F64)));
        }
        return numbers.build().toArray();
    }
}
