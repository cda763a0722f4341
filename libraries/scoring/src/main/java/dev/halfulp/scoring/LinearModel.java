package dev.halfulp.scoring;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.Expr;
import dev.halfulp.Indices;
import dev.halfulp.Matrix;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Regression, logistic and multi-class models. A margin is the contract's dot product of a row with the weights, rounded to
 * the model's type, plus the bias. Threads may share a model.
 */
public final class LinearModel implements AutoCloseable {
    private final Device device;
    private final Buffer weights;
    private final double[] bias;
    private final int features;
    private final Link link;

    private LinearModel(Buffer weights, double[] bias, Link link) {
        this.device = weights.device();
        this.weights = weights;
        this.bias = bias;
        this.features = (int) (weights.length() / bias.length);
        this.link = link;
    }

    /**
     * {@return a model that computes in f32 or f64}
     *
     * @param weights those of each output, one output after the other
     * @param bias one for each output
     */
    public static LinearModel create(Device device, DType dtype, double[] weights, double[] bias, Link link) {
        Objects.requireNonNull(dtype, "dtype");
        if (bias.length == 0 || weights.length == 0 || weights.length % bias.length != 0) {
            throw new IllegalArgumentException(weights.length + " weights do not make " + bias.length + " outputs");
        } else if (dtype == DType.F16 || (Objects.requireNonNull(link, "link") == Link.SOFTMAX && bias.length == 1)) {
            throw new IllegalArgumentException(
                    dtype == DType.F16 ? "a model computes in F32 or F64" : "a softmax needs two or more outputs");
        } else if (!DoubleStream.concat(Arrays.stream(weights), Arrays.stream(bias))
                .allMatch(value -> Double.isFinite(dtype == DType.F32 ? (float) value : value))) {
            throw new IllegalArgumentException("the model has a weight or a bias that is not a finite " + dtype);
        }
        return new LinearModel(upload(device, dtype, weights), bias.clone(), link);
    }

    private static Buffer upload(Device device, DType dtype, double[] values) {
        if (dtype == DType.F64) {
            return device.upload(values);
        }
        var floats = new float[values.length];
        IntStream.range(0, values.length).forEach(i -> floats[i] = (float) values[i]);
        return device.upload(floats);
    }

    /** {@return the elements of a row} */
    public int features() {
        return features;
    }

    /** {@return the margins of a row} */
    public int outputs() {
        return bias.length;
    }

    /** {@return the predictions for dense rows that lie one after the other} */
    public Predictions predict(float[] rows) {
        return Internals.engine(device).batch(() -> {
            try (Buffer values = device.upload(rows)) {
                return predict(
                        values.asMatrix(rows.length / features, features).cast(weights.dtype()),
                        rows.length / features);
            }
        });
    }

    /** {@return the predictions for a matrix of some rows} It may be any expression. */
    public Predictions predict(Expr matrix, int rows) {
        return Internals.engine(device).batch(() -> {
            try (Buffer margins = device.allocate(weights.dtype(), (long) rows * outputs())) {
                if (outputs() == 1 || !storeAllOutputs(matrix, rows, margins)) {
                    for (int output = 0; output < outputs(); output++) {
                        margins.slice((long) output * rows, rows)
                                .assign(matrix.dot(weightsOf(output).broadcast(Axis.PER_COLUMN), Axis.PER_ROW)
                                        .add(bias[output]));
                    }
                }
                return finish(margins, rows);
            }
        });
    }

    /**
     * Computes all margins in one pass over the rows, as a product in the order of {@code dot}. Returns false for a
     * broadcast, which has no rows to read, and where the device has no room to store an expression.
     */
    private boolean storeAllOutputs(Expr matrix, int rows, Buffer margins) {
        if (!Arrays.equals(matrix.shape(), new long[] {rows, features})) {
            return false;
        }
        Term sums = Products.contract(
                Contraction.Order.LANES,
                Internals.term(weights.asMatrix(outputs(), features)),
                Moves.transpose(Internals.term(matrix), 1, 0));
        try (Buffer offsets = upload(device, weights.dtype(), bias)) {
            // Adding zero makes any zero positive, as in a dot product.
            margins.assign(Internals.expression(device, sums)
                    .add(0)
                    .cast(weights.dtype())
                    .add(offsets.broadcast(Axis.PER_ROW)));
            return true;
        } catch (DeviceMemoryException e) {
            return false;
        }
    }

    /**
     * {@return the predictions for rows in compressed sparse row form} The terms of a row are its entries, in their order.
     *
     * @param starts where each row starts among the entries, and then their number
     * @throws IndexOutOfBoundsException if a column is not a feature
     */
    public Predictions predictSparse(int[] starts, int[] columns, double[] values) {
        int rows = starts.length - 1;
        if (rows < 0
                || starts[0] != 0
                || starts[rows] != columns.length
                || columns.length != values.length
                || IntStream.range(0, rows).anyMatch(row -> starts[row] > starts[row + 1])) {
            throw new IllegalArgumentException(
                    "the starts of the rows must rise from 0 to the number of columns and of values");
        }
        // Rows of like length go together, padded with zeros, which change no sum.
        Map<Integer, List<Integer>> byWidth = IntStream.range(0, rows)
                .boxed()
                .collect(Collectors.groupingBy(row ->
                        Integer.highestOneBit(2 * Math.max(starts[row + 1] - starts[row], 8) - 1)));
        return Internals.engine(device).batch(() -> {
            try (Buffer margins = device.allocate(weights.dtype(), (long) rows * outputs())) {
                byWidth.forEach((width, members) -> {
                    var paddedColumns = new int[Math.multiplyExact(members.size(), width)];
                    var paddedValues = new double[paddedColumns.length];
                    for (int k = 0; k < members.size(); k++) {
                        int start = starts[members.get(k)];
                        System.arraycopy(columns, start, paddedColumns, k * width, starts[members.get(k) + 1] - start);
                        System.arraycopy(values, start, paddedValues, k * width, starts[members.get(k) + 1] - start);
                    }
                    scorePadded(paddedColumns, paddedValues, members, margins);
                });
                return finish(margins, rows);
            }
        });
    }

    private void scorePadded(int[] columns, double[] values, List<Integer> members, Buffer margins) {
        long rows = margins.length() / outputs();
        int width = columns.length / members.size();
        try (Indices used = device.uploadIndices(columns);
                Indices targets = device.uploadIndices(
                        members.stream().mapToInt(Integer::intValue).toArray());
                Buffer entries = upload(device, weights.dtype(), values);
                Buffer gathered = device.allocate(weights.dtype(), values.length)) {
            for (int output = 0; output < outputs(); output++) {
                gathered.assign(weightsOf(output).gather(used));
                Expr sums = entries.asMatrix(members.size(), width)
                        .dot(gathered.asMatrix(members.size(), width), Axis.PER_ROW);
                margins.slice(output * rows, rows).scatter(targets, sums.add(bias[output]));
            }
        }
    }

    private Buffer weightsOf(int output) {
        return weights.slice((long) output * features, features);
    }

    private Predictions finish(Buffer margins, int rows) {
        if (link == Link.IDENTITY) {
            return new Predictions(rows, outputs(), fetch(margins), null);
        }
        try (Buffer probabilities = device.allocate(margins.dtype(), (long) Math.max(outputs(), 2) * rows)) {
            Matrix table = margins.asMatrix(outputs(), rows);
            if (outputs() == 1) {
                probabilities.slice(0, rows).assign(margins.neg().sigmoid());
                probabilities.slice(rows, rows).assign(margins.sigmoid());
            } else {
                // The logarithms of the sigmoids, so that their sum cannot underflow.
                Expr logits = link == Link.SOFTMAX
                        ? table
                        : table.min(0).sub(table.abs().neg().exp().log1p());
                probabilities.assign(logits.softmax(Axis.PER_COLUMN));
            }
            return new Predictions(rows, outputs(), fetch(margins), fetch(probabilities));
        }
    }

    private static double[] fetch(Buffer buffer) {
        if (buffer.dtype() == DType.F64) {
            return buffer.toDoubleArray();
        }
        float[] floats = buffer.toFloatArray();
        return IntStream.range(0, floats.length).mapToDouble(i -> floats[i]).toArray();
    }

    /** Frees the weights. Closing again does nothing. */
    @Override
    public void close() {
        weights.close();
    }
}
