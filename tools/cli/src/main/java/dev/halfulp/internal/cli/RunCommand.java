package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.OutputFolder;
import dev.halfulp.internal.formats.model.TensorFile;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

final class RunCommand implements Subcommand {
    String file;

    final List<String> bindings = new ArrayList<>();

    @Parameter(
            names = {"-o", "--output"},
            placeholder = "FOLDER",
            description = "Where the outputs go. It is made if need be.")
    Path folder;

    @ParametersDelegate
    final PrecisionOption precision = new PrecisionOption();

    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    @ParametersDelegate
    final FileOptions files = new FileOptions();

    @Override
    public Usage usage() {
        return new Usage(
                "Runs an ONNX model on arrays, and writes each output as a .npy file. With no arrays it describes the model.",
                List.of("run encoder.onnx", "run encoder.onnx input_ids=ids.npy attention_mask=mask.npy -o results"));
    }

    @Override
    public List<Operand> operands() {
        return List.of(
                Operand.one("MODEL", "An ONNX file.", word -> file = word),
                Operand.rest("NAME=FILE", "For each input a .npy, Parquet or text file, or a number.", bindings::add));
    }

    @Override
    public int run(Console console) {
        if (folder == null && !bindings.isEmpty()) {
            throw new IllegalArgumentException("name a folder for the outputs with -o");
        }
        try (Input input = Input.open(file);
                Device opened = device.open();
                Model model = OnnxModels.load(opened, input, precision.value)) {
            if (bindings.isEmpty() && (folder == null || !model.inputs().isEmpty())) {
                console.print(describe(model));
                if (folder != null) {
                    console.remark("wrote nothing, since no arrays were given");
                }
                return ExitStatus.DONE;
            }
            Map<String, String> values = values(model.inputs());
            Map<String, Path> targets = OutputFolder.filesFor(
                    folder, model.outputs().stream().map(TensorInfo::name).toList());
            var tensors = new HashMap<String, Tensor>();
            model.inputs().forEach(info -> tensors.put(info.name(), read(values.get(info.name()), info, console)));
            Map<String, Tensor> outputs = model.run(tensors);
            OutputFolder.create(folder);
            outputs.forEach((name, tensor) -> WholeFile.write(targets.get(name), out -> TensorFile.write(tensor, out)));
            outputs.forEach((name, tensor) -> console.print(line(
                    targets.get(name).toString(),
                    TensorFile.nameOf(tensor.type()),
                    NdArray.describe(Arrays.stream(tensor.shape()).boxed().toList()))));
        }
        return ExitStatus.DONE;
    }

    /** What is given for each input. Both a name and a path may hold an equals sign. */
    private Map<String, String> values(List<TensorInfo> inputs) {
        List<String> names = inputs.stream().map(TensorInfo::name).toList();
        String known = "; the model's inputs are "
                + names.stream().map(FormatException::quote).collect(Collectors.joining(", "));
        var values = new HashMap<String, String>();
        for (String binding : bindings) {
            String name = names.stream()
                    .filter(each -> binding.startsWith(each + "="))
                    .max(Comparator.comparingInt(String::length))
                    .orElseThrow(() -> new IllegalArgumentException(
                            FormatException.quote(binding) + " is not NAME=FILE for an input" + known));
            if (values.put(name, binding.substring(name.length() + 1)) != null) {
                throw new IllegalArgumentException("the input " + FormatException.quote(name) + " is given twice");
            }
        }
        for (String name : names) {
            if (values.getOrDefault(name, "").isEmpty()) {
                throw new IllegalArgumentException("no file is given for " + FormatException.quote(name) + known);
            }
        }
        return values;
    }

    private Tensor read(String value, TensorInfo info, Console console) {
        if (Numbers.isNumber(value)) {
            return TensorFile.ofNumber(value, info);
        }
        try (Input input = Input.open(value)) {
            return TensorFile.read(input, files.forModel(console), info);
        }
    }

    private static String describe(Model model) {
        var text = new StringBuilder();
        model.inputs().forEach(info -> text.append(line("input", info)));
        model.outputs().forEach(info -> text.append(line("output", info)));
        model.classLabels()
                .ifPresent(labels -> text.append(line("classes", String.join(", ", labels.toStringArray()))));
        return text.toString();
    }

    private static String line(String role, TensorInfo info) {
        return line(role, info.name(), TensorFile.nameOf(info.type()), TensorFile.shapeOf(info));
    }

    /** The names are the model's, and a terminal must not act on them. */
    private static String line(String... words) {
        return String.join(" ", words).replaceAll("\\p{Cc}", "?") + "\n";
    }
}
