package dev.halfulp.internal.cli;

import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.ArraySource;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.ArrayFile;
import dev.halfulp.internal.formula.Evaluator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

final class EvalCommand implements Subcommand {
    @ParametersDelegate
    final FormulaArguments arguments = new FormulaArguments();

    @ParametersDelegate
    final OutputOptions output = new OutputOptions();

    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    @ParametersDelegate
    final FileOptions files = new FileOptions();

    @Override
    public Usage usage() {
        return new Usage(
                "Computes an expression over files and numbers. Shapes broadcast as in NumPy.",
                List.of(
                        "eval 'log(x)*w+1' x=values.npy w=0.5 -o result.npy",
                        "eval '-sum(p*log(p))' p=table.csv --columns probability"));
    }

    @Override
    public List<Operand> operands() {
        return arguments.operands();
    }

    @Override
    public int run(Console console) {
        FormulaArguments.Parsed parsed = arguments.parse();
        parsed.requireValues(Set.of());
        output.format();
        var inputs = new ArrayList<Input>();
        try {
            Map<String, ArraySource> arrays = open(parsed.files(), files.forReading(console), inputs);
            DType dtype = arrays.values().stream()
                    .map(ArraySource::dtype)
                    .findFirst()
                    .orElse(Objects.requireNonNullElse(arguments.dtype, DType.F32));
            try (Device opened = device.open()) {
                ArrayWriter result = new Evaluator(
                                opened, dtype, arguments.accuracy, arrays, parsed.numbers(), console::remark)
                        .in(arguments.precision.value)
                        .evaluate(parsed.formula());
                output.write(console, out -> {
                    output.contentsOf(result).writeTo(out);
                    // The result may replace one of them, which Windows refuses while that is open.
                    inputs.forEach(Input::close);
                });
            }
        } finally {
            inputs.forEach(Input::close);
        }
        return ExitStatus.DONE;
    }

    /** Gives all files one type, and opens each only once, since it may be a pipe. It adds them to some inputs to close. */
    private Map<String, ArraySource> open(Map<String, String> fileOfName, ReadOptions options, List<Input> inputs) {
        var opened = new LinkedHashMap<String, ArrayFile>();
        for (String file : new LinkedHashSet<>(fileOfName.values())) {
            inputs.add(Input.open(file));
            opened.put(file, DataFiles.array(inputs.getLast(), options));
        }
        DType widest = opened.values().stream()
                .flatMap(array -> array.naturalType().stream())
                .max(Comparator.comparingInt(DType::bytes))
                .orElse(DType.F32);
        var earlier = new ArrayList<ArrayFile>();
        for (ArrayFile array : opened.values()) {
            earlier.forEach(other -> array.alignWith(other.columnNames()));
            earlier.add(array);
        }
        var contents = new HashMap<String, ArraySource>();
        opened.forEach(
                (file, array) -> contents.put(file, array.source(Objects.requireNonNullElse(arguments.dtype, widest))));
        return fileOfName.keySet().stream()
                .collect(Collectors.toMap(name -> name, name -> contents.get(fileOfName.get(name))));
    }
}
