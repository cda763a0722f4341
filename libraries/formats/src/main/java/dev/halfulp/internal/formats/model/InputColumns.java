package dev.halfulp.internal.formats.model;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.text.LibsvmRows;
import dev.halfulp.onnx.TensorInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The run of a table's chosen columns that one input of a model takes. */
record InputColumns(TensorInfo info, int first, int width) {
    private static final int SHOWN_NAMES = 8;

    /** Picks a file's columns: by name if it has one for each input, and otherwise in order. */
    static List<InputColumns> choose(
            String name, RowFile file, List<TensorInfo> inputs, List<String> columns, Optional<String> idColumn) {
        requireRows(inputs);
        if (file instanceof LibsvmRows sparse && inputs.stream().noneMatch(InputColumns::hasFreeWidth)) {
            sparse.setWidth(
                    Math.toIntExact(
                            inputs.stream().mapToLong(InputColumns::fixedWidth).sum()),
                    true);
        }
        List<String> header = file.header();
        Optional<int[]> named = find(inputs, header)
                // A lone matrix named X is not the column x.
                .filter(places -> inputs.size() > 1 || takesAlone(inputs.getFirst(), file.widthOf(places[0])))
                .filter(places -> columns.isEmpty() || areChosen(places, file, columns, idColumn));
        if (named.isPresent()) {
            file.choose(IntStream.of(named.get()).mapToObj(header::get).toList(), idColumn);
            return byName(name, file, inputs, named.get());
        } else if (inputs.size() > 1 && !header.isEmpty() && columns.isEmpty()) {
            List<String> lacking = inputs.stream()
                    .filter(input -> find(List.of(input), header).isEmpty())
                    .map(TensorInfo::name)
                    .toList();
            throw new FormatException(
                    name,
                    "the model takes its inputs by name, and no single column is named "
                            + listed(lacking.isEmpty() ? names(inputs) : lacking) + "; the file has " + listed(header)
                            + "; --columns gives columns in the order of the inputs");
        }
        return inOrder(name, file, inputs, file.choose(columns, idColumn));
    }

    private static void requireRows(List<TensorInfo> inputs) {
        if (inputs.isEmpty()) {
            throw new IllegalArgumentException("the model has no inputs; halfulp run computes its outputs");
        }
        for (TensorInfo input : inputs) {
            if (input.shape().filter(List::isEmpty).isPresent()
                    || rowShape(input).filter(size -> size < 0).count() > 1
                    || fixedWidth(input) == 0
                    || fixedWidth(input) > Columns.MAX_WIDTH) {
                throw new IllegalArgumentException("the input " + TensorFile.describe(input)
                        + " cannot be made from the rows of a table; halfulp run takes arrays of any shape");
            }
        }
    }

    /** Exporters put an underscore for each character of a column's name that an identifier cannot have. */
    private static Optional<int[]> find(List<TensorInfo> inputs, List<String> header) {
        return Columns.named(names(inputs), header)
                .or(() -> Columns.named(asIdentifiers(names(inputs)), asIdentifiers(header)));
    }

    private static List<String> asIdentifiers(List<String> names) {
        return names.stream()
                .map(name -> name.replaceAll("(?U)\\W", "_").replaceFirst("^(?=\\d)", "_"))
                .toList();
    }

    private static List<String> names(List<TensorInfo> inputs) {
        return inputs.stream().map(TensorInfo::name).toList();
    }

    private static boolean takesAlone(TensorInfo input, int width) {
        return takes(input, width) && (width > 1 || !hasFreeWidth(input));
    }

    private static boolean areChosen(int[] places, RowFile file, List<String> columns, Optional<String> idColumn) {
        file.choose(columns, idColumn);
        List<String> chosen = file.columnNames();
        return IntStream.of(places)
                .mapToObj(file.header()::get)
                .allMatch(name -> chosen.contains(name) || chosen.contains(name + "[0]"));
    }

    private static List<InputColumns> byName(String name, RowFile file, List<TensorInfo> inputs, int[] places) {
        int[] widths = IntStream.of(places).map(file::widthOf).toArray();
        for (int k = 0; k < widths.length; k++) {
            if (!takes(inputs.get(k), widths[k])) {
                throw new FormatException(
                        name,
                        "column " + FormatException.quote(file.header().get(places[k])) + " has " + values(widths[k])
                                + " in a row, and the model takes " + TensorFile.describe(inputs.get(k)));
            }
        }
        return sideBySide(inputs, widths);
    }

    /** The inputs whose width is free, as a language model's are, share equally what the others leave. */
    private static List<InputColumns> inOrder(String name, RowFile file, List<TensorInfo> inputs, int found) {
        long taken = inputs.stream()
                .filter(input -> !hasFreeWidth(input))
                .mapToLong(InputColumns::fixedWidth)
                .sum();
        long free = inputs.stream().filter(InputColumns::hasFreeWidth).count();
        int[] widths = inputs.stream()
                .mapToInt(input -> (int) (hasFreeWidth(input) ? Math.max(found - taken, 0) / free : fixedWidth(input)))
                .toArray();
        if (IntStream.of(widths).asLongStream().sum() != found
                || !IntStream.range(0, widths.length).allMatch(k -> takes(inputs.get(k), widths[k]))) {
            List<String> names = file.columnNames();
            throw new FormatException(
                    name,
                    "its rows have " + values(found) + (names.isEmpty() ? "" : " (" + listed(names) + ")")
                            + ", and the model takes "
                            + (free == 0
                                    ? taken
                                    : inputs.stream().map(TensorFile::describe).collect(Collectors.joining(", ")))
                            + "; --columns and --id-column pick columns");
        }
        return sideBySide(inputs, widths);
    }

    private static List<InputColumns> sideBySide(List<TensorInfo> inputs, int[] widths) {
        var all = new ArrayList<InputColumns>();
        for (int k = 0, first = 0; k < widths.length; first += widths[k++]) {
            all.add(new InputColumns(inputs.get(k), first, widths[k]));
        }
        return all;
    }

    private static String values(int count) {
        return count + (count == 1 ? " value" : " values");
    }

    /** An id or a target is most often the first column or the last, so both ends are shown. */
    private static String listed(List<String> names) {
        if (names.size() <= SHOWN_NAMES) {
            return names.stream().map(FormatException::quote).collect(Collectors.joining(", "));
        }
        return listed(names.subList(0, SHOWN_NAMES / 2)) + ", ..., "
                + listed(names.subList(names.size() - SHOWN_NAMES / 2, names.size()));
    }

    /** The sizes of all axes but the first. An input of no stated rank is a matrix. */
    private static LongStream rowShape(TensorInfo input) {
        return input.shape().orElse(List.of(-1L, -1L)).stream().skip(1).mapToLong(Long::longValue);
    }

    private static boolean hasFreeWidth(TensorInfo input) {
        return rowShape(input).anyMatch(size -> size < 0);
    }

    private static long fixedWidth(TensorInfo input) {
        return NdArray.count(rowShape(input).filter(size -> size >= 0).boxed().toList());
    }

    private static boolean takes(TensorInfo input, int width) {
        return hasFreeWidth(input) ? width > 0 && width % fixedWidth(input) == 0 : width == fixedWidth(input);
    }

    /** That of the tensor for some rows. */
    long[] shape(int rows) {
        return LongStream.concat(
                        LongStream.of(rows), rowShape(info).map(size -> size < 0 ? width / fixedWidth(info) : size))
                .toArray();
    }
}
