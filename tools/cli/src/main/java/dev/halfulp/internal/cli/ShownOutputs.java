package dev.halfulp.internal.cli;

import dev.halfulp.internal.onnx.boosters.Booster;
import dev.halfulp.internal.onnx.table.ColumnNames;
import dev.halfulp.internal.onnx.table.Elements;
import dev.halfulp.internal.onnx.table.RowModel;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The outputs of a model that {@code predict} prints: one of labels, and one of floats or one for each class. Either may be absent. */
final class ShownOutputs {
    final Optional<TensorInfo> labels;

    /** Several stand side by side. */
    final List<TensorInfo> numbers;

    /** Those of a booster, if scores are asked for. They take the place of any other scores. */
    final Optional<TensorInfo> margins;

    /** What the model predicts besides. */
    final List<String> leftOut;

    /** Takes the outputs of some names, or with none those that the model predicts. A doubt is an error. */
    ShownOutputs(RowModel model, List<String> names, boolean probabilities, boolean anyScores) {
        List<TensorInfo> all = model.model().outputs();
        List<String> known = all.stream().map(TensorInfo::name).toList();
        names.stream().filter(name -> !known.contains(name)).findFirst().ifPresent(name -> {
            throw new IllegalArgumentException(
                    "--output takes a .npy, .csv or .parquet file, or one of the model's outputs, which are "
                            + ColumnNames.listed(known) + "; not " + ColumnNames.quote(name));
        });
        margins = anyScores && model.traits().isBooster()
                ? Optional.of(all.get(known.indexOf(Booster.MARGINS)))
                : Optional.empty();
        boolean scores = anyScores && margins.isEmpty();
        List<String> wanted = names.isEmpty() ? model.traits().predictions() : names;
        Map<Boolean, List<TensorInfo>> byType = wanted.stream()
                .distinct()
                .map(name -> all.get(known.indexOf(name)))
                .collect(Collectors.partitioningBy(output -> Elements.isFloat(output.type())));
        labels = single(byType.get(false)).stream().findFirst();
        List<TensorInfo> floats = byType.get(true);
        if (areClassColumns(floats, model.model().classLabels())) {
            numbers = floats;
        } else if (labels.isPresent() && !probabilities && !scores) {
            // They only show whether a row's label stands for NaN.
            numbers = floats.stream().limit(1).toList();
        } else {
            String word = probabilities ? "prob" : "score";
            List<TensorInfo> named = floats.stream()
                    .filter(output -> output.name().toLowerCase(Locale.ROOT).contains(word))
                    .toList();
            numbers = single(named.size() == 1 && probabilities != scores ? named : floats);
        }
        leftOut = wanted.stream().filter(name -> !names().contains(name)).toList();
    }

    /** skl2onnx can make an output of each class's probability, named by a letter and the class. */
    private static boolean areClassColumns(List<TensorInfo> floats, Optional<Tensor> classes) {
        String[] names = classes.map(Tensor::toStringArray).orElse(new String[0]);
        return floats.size() == names.length
                && IntStream.range(0, names.length)
                        .allMatch(k -> floats.get(k).name().equals("i" + names[k])
                                || floats.get(k).name().equals("s" + names[k]));
    }

    private static List<TensorInfo> single(List<TensorInfo> outputs) {
        if (outputs.size() > 1) {
            throw new IllegalArgumentException("the result could be any of the model's outputs "
                    + ColumnNames.listed(outputs.stream().map(TensorInfo::name).toList())
                    + "; --output NAME picks one");
        }
        return outputs;
    }

    Set<String> names() {
        return Stream.of(labels.stream(), numbers.stream(), margins.stream())
                .flatMap(outputs -> outputs)
                .map(TensorInfo::name)
                .collect(Collectors.toSet());
    }
}
