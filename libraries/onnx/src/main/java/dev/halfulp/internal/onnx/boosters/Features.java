package dev.halfulp.internal.onnx.boosters;

import dev.halfulp.internal.onnx.graph.ModelTraits;
import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Makes the matrix that a booster's trees read from its inputs. A model that knows the names of its features has an input for each,
 * and any other takes one matrix. The trees' matrix has a column for each way in which they read a feature.
 */
public final class Features {
    /** The name of the input that is a matrix. */
    public static final String MATRIX = "features";

    /** The most features of a model. */
    static final int MOST = 1 << 24;

    /** What LightGBM takes for zero. */
    static final double TINY = 1e-35f;

    /** This many rows are converted at a time, and stay in the cache meanwhile. */
    private static final int BLOCK = 256;

    /** What a tree makes of a feature's value. */
    enum Reading {
        NUMBER,
        ZERO_IS_MISSING,
        /** A category's code as LightGBM reads it: rounded toward zero. */
        TRUNCATED,
        /** A category's code as XGBoost reads it: rounded down, so that no negative value is in a set. */
        FLOORED
    }

    private record Column(int feature, Reading reading) {}

    final ModelTraits.Format format;

    /** The type in which the library compares features with thresholds. */
    final DataType type;

    final int count;

    private final List<String> names;
    private final Set<String> inputNames;
    private final Map<Integer, CategoryCodes> categories;
    private final double missing;
    private final List<Column> columns = new ArrayList<>();
    private final Map<Column, Integer> positions = new HashMap<>();

    /**
     * @param names one for each feature, or none. There must be some if there are categories
     * @param missing the number that stands for a missing value, besides NaN
     */
    Features(
            ModelTraits.Format format,
            int count,
            List<String> names,
            Map<Integer, CategoryCodes> categories,
            double missing) {
        this.format = format;
        type = format == ModelTraits.Format.XGBOOST ? DataType.F32 : DataType.F64;
        this.count = count;
        this.names = names;
        this.categories = categories;
        this.missing = rounded(missing);
        inputNames = names.isEmpty() ? Set.of(MATRIX) : new HashSet<>(names);
        if ((!names.isEmpty() || !categories.isEmpty()) && (names.size() != count || inputNames.size() != count)) {
            throw new IllegalArgumentException(
                    "it is inconsistent: its " + count + " features do not have a name of their own each");
        }
    }

    boolean areNamed() {
        return !names.isEmpty();
    }

    /** Where a feature is in the trees' matrix. */
    int column(int feature, Reading reading) {
        return positions.computeIfAbsent(new Column(feature, reading), column -> {
            columns.add(column);
            return columns.size() - 1;
        });
    }

    /** The trees' matrix. */
    Port matrix() {
        return new Port(MATRIX, type, List.of(-1L, (long) width()));
    }

    private int width() {
        return Math.max(columns.size(), 1);
    }

    public List<Port> inputs() {
        if (names.isEmpty()) {
            return List.of(new Port(MATRIX, type, List.of(-1L, (long) count)));
        }
        return IntStream.range(0, count)
                .mapToObj(feature -> new Port(names.get(feature), typeOf(feature), List.of(-1L, 1L)))
                .toList();
    }

    /** For each input of strings, those that it had in training. */
    Map<String, List<Set<String>>> categoryNames() {
        var all = new HashMap<String, List<Set<String>>>();
        categories.forEach((feature, own) -> {
            if (own.named) {
                all.put(names.get(feature), List.of(own.names()));
            }
        });
        return all;
    }

    /** The type of a feature's input. Numeric categories are f64, so that they are looked up before any rounding. */
    private DataType typeOf(int feature) {
        CategoryCodes own = categories.get(feature);
        return own == null ? type : own.named ? DataType.STRING : DataType.F64;
    }

    /** The graph's inputs, from the model's. Numbers may have any type, and a single column may be a vector. */
    public Map<String, HostTensor> prepare(Map<String, HostTensor> given) {
        if (!given.keySet().equals(inputNames)) {
            throw new IllegalArgumentException("the model takes the inputs "
                    + (names.isEmpty() ? List.of(MATRIX) : names) + ", not " + new TreeSet<>(given.keySet()));
        }
        var sources = new Object[Math.max(names.size(), 1)];
        long rows = -1;
        for (int input = 0; input < sources.length; input++) {
            HostTensor tensor = given.get(names.isEmpty() ? MATRIX : names.get(input));
            rows = requireRows(input, tensor, rows);
            sources[input] = numbers(input, tensor);
        }
        HostTensor matrix = HostTensor.blank(type, rows, width());
        var values = new double[(int) Math.min(BLOCK, rows)];
        for (int first = 0; first < rows; first += BLOCK) {
            int size = (int) Math.min(BLOCK, rows - first);
            for (int k = 0; k < columns.size(); k++) {
                int feature = columns.get(k).feature();
                if (names.isEmpty()) {
                    gather(sources[0], first * count + feature, count, values, size);
                } else {
                    gather(sources[feature], first, 1, values, size);
                }
                convert(values, size, columns.get(k).reading(), categories.containsKey(feature));
                scatter(values, size, matrix.array(), first * width() + k);
            }
        }
        return Map.of(MATRIX, matrix);
    }

    /**
     * Checks an input's type and shape, and returns its number of rows. That must equal {@code rows}, unless that is
     * negative.
     */
    private long requireRows(int input, HostTensor tensor, long rows) {
        long[] shape = tensor.shape();
        boolean fits =
                shape.length == 2 ? shape[1] == (names.isEmpty() ? count : 1) : shape.length == 1 && !names.isEmpty();
        if (!fits
                || (rows >= 0 && shape[0] != rows)
                || (tensor.type() == DataType.STRING) != (typeOf(input) == DataType.STRING)) {
            Port port = inputs().get(input);
            throw new IllegalArgumentException("the input '" + port.name() + "' must be " + port.type() + "["
                    + (rows < 0 ? "any" : rows) + ", " + port.shape().getLast() + "], not " + tensor);
        }
        return shape[0];
    }

    /** An array of floats or doubles, with the codes of any categories. */
    private Object numbers(int input, HostTensor tensor) {
        CategoryCodes own = categories.get(input);
        if (own == null) {
            return tensor.type() == DataType.F32 ? tensor.array() : tensor.doubles();
        }
        var codes = new double[tensor.length()];
        String name = names.get(input);
        if (own.named) {
            String[] strings = tensor.strings();
            Arrays.setAll(codes, row -> own.code(name, strings[row]));
        } else {
            double[] numbers = tensor.doubles();
            Arrays.setAll(codes, row -> own.code(name, numbers[row]));
        }
        return codes;
    }

    private static void gather(Object source, int first, int stride, double[] values, int size) {
        if (source instanceof float[] floats) {
            for (int row = 0; row < size; row++) {
                values[row] = floats[first + row * stride];
            }
        } else if (source instanceof double[] doubles) {
            for (int row = 0; row < size; row++) {
                values[row] = doubles[first + row * stride];
            }
        }
    }

    private double rounded(double value) {
        return type == DataType.F32 ? (float) value : value;
    }

    private void convert(double[] values, int size, Reading reading, boolean areCodes) {
        if (areCodes ? reading != Reading.ZERO_IS_MISSING : reading == Reading.NUMBER && Double.isNaN(missing)) {
            return;
        }
        for (int row = 0; row < size; row++) {
            double value = rounded(values[row]) == missing ? Double.NaN : rounded(values[row]);
            values[row] = switch (reading) {
                case NUMBER -> value;
                case ZERO_IS_MISSING -> Math.abs(value) <= TINY ? Double.NaN : value;
                case TRUNCATED -> value < 0 ? Math.ceil(value) : Math.floor(value);
                case FLOORED -> Math.floor(value);
            };
        }
    }

    private void scatter(double[] values, int size, Object target, int first) {
        int stride = width();
        if (target instanceof float[] floats) {
            for (int row = 0; row < size; row++) {
                floats[first + row * stride] = (float) values[row];
            }
        } else if (target instanceof double[] doubles) {
            for (int row = 0; row < size; row++) {
                doubles[first + row * stride] = values[row];
            }
        }
    }
}
