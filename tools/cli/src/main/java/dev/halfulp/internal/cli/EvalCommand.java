package dev.halfulp.internal.cli;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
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
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Computes an expression over files and numbers. Shapes broadcast as in NumPy.",
        footer = {
            "%nExamples:",
            "  halfulp eval 'log(x)*w+1' x=values.npy w=0.5 -o result.npy",
            "  halfulp eval '-sum(p*log(p))' p=table.csv --columns probability"
        })
final class EvalCommand implements Subcommand {
    @Mixin
    FormulaArguments arguments;

    @Mixin
    OutputOptions output;

    @Mixin
    DeviceOptions device;

    @Mixin
    FileOptions files;

    @Override
    public int run(Console console) {
        FormulaArguments.Parsed parsed = arguments.parse();
        parsed.requireValues(Set.of());
        output.format();
        Map<String, NdArray> arrays = read(parsed.files(), files.forReading(console));
        DType dtype = arrays.values().stream()
                .map(NdArray::dtype)
                .findFirst()
                .orElse(Objects.requireNonNullElse(arguments.dtype, DType.F32));
        try (Device opened = device.open()) {
            ArrayWriter result = new Evaluator(
                            opened, dtype, arguments.accuracy, arrays, parsed.numbers(), console::remark)
                    .in(arguments.precision.value)
                    .evaluate(parsed.formula());
            output.writeArray(console, result);
        }
        return ExitStatus.DONE;
    }

    /** Reads all files into one type, and each only once, since it may be a pipe. */
    private Map<String, NdArray> read(Map<String, String> fileOfName, ReadOptions options) {
        var inputs = new ArrayList<Input>();
        try {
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
            var contents = new HashMap<String, NdArray>();
            opened.forEach((file, array) ->
                    contents.put(file, array.read(Objects.requireNonNullElse(arguments.dtype, widest))));
            return fileOfName.keySet().stream()
                    .collect(Collectors.toMap(name -> name, name -> contents.get(fileOfName.get(name))));
        } finally {
            inputs.forEach(Input::close);
        }
    }
}
