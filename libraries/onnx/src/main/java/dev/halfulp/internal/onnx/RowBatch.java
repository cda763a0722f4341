package dev.halfulp.internal.onnx;

import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.graph.Batching;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The inputs of a run in which each row is to get what the model gives for it alone. Rows lie along the first axis, and all rows share
 * an input that has no axes.
 */
final class RowBatch {
    final long rows;

    private final List<HostTensor> tensors;

    RowBatch(List<Port> inputs, List<HostTensor> tensors) {
        this.tensors = tensors;
        long count = -1;
        for (int slot = 0; slot < tensors.size(); slot++) {
            long[] shape = tensors.get(slot).shape();
            inputs.get(slot).requireRows(tensors.get(slot));
            if (shape.length > 0 && count >= 0 && shape[0] != count) {
                throw new IllegalArgumentException("the input '"
                        + inputs.get(slot).name() + "' has " + shape[0] + " rows, and an earlier one has " + count);
            }
            count = shape.length > 0 ? shape[0] : count;
        }
        if (count < 0) {
            throw new IllegalArgumentException("the model has no input with rows");
        }
        rows = count;
    }

    /** The model's fixed batch size, or 1 if it has none. A single row is repeated that many times. */
    static long fixedRows(List<Port> inputs) {
        return inputs.stream()
                .filter(input -> input.shape() != null && !input.shape().isEmpty())
                .mapToLong(input -> input.shape().getFirst())
                .reduce(1, Math::max);
    }

    static Term repeated(Term row, long copies) {
        return row.rank() == 0 ? row : Moves.expand(row, Shapes.with(row.shape, 0, copies));
    }

    /** The result for one row, from that for {@code copies} copies of it. The batch axis is dropped if there is one. */
    static Term ofOneRow(Term result, long copies) {
        return result.rank() > 0 && result.shape[0] == copies
                ? Moves.reshape(Moves.slice(result, 0, 0, 1, 1), Shapes.splice(result.shape, 0, 1))
                : result;
    }

    List<LongBuffer> shapesOfRow() {
        var shapes = new ArrayList<LongBuffer>();
        for (HostTensor tensor : tensors) {
            shapes.add(LongBuffer.wrap(shapeOfRow(tensor)));
        }
        return shapes;
    }

    private static long[] shapeOfRow(HostTensor tensor) {
        return tensor.shape().length == 0 ? tensor.shape() : Shapes.with(tensor.shape(), 0, 1);
    }

    /** The inputs for one row. A batch of none has zeros for a row, which tell the shapes of its results. */
    List<HostTensor> row(int index) {
        var row = new ArrayList<HostTensor>();
        for (HostTensor tensor : tensors) {
            long[] shape = shapeOfRow(tensor);
            long[] positions = Layout.dense(shape.length == 0 ? 0 : index * Shapes.size(shape), shape)
                    .positions();
            if (tensor.length() == 0) {
                Arrays.fill(positions, -1);
            }
            row.add(tensor.take(positions, shape));
        }
        return row;
    }

    /** Extends the graph of one row's outputs to all rows. */
    List<Term> forAllRows(List<Term> outputs) {
        return Batching.of(outputs, input -> input.rank() > 0, rows);
    }

    /** Runs a model whose shapes depend on its values, which no two rows need share. */
    List<HostTensor> oneByOne(List<String> names, UnaryOperator<List<HostTensor>> run) {
        var results = new ArrayList<List<HostTensor>>();
        for (int index = 0; index < Math.max(rows, 1); index++) {
            results.add(run.apply(row(index)));
        }
        var joined = new ArrayList<HostTensor>();
        for (int k = 0; k < names.size(); k++) {
            HostTensor first = results.getFirst().get(k);
            var parts = new ArrayList<HostTensor>();
            for (List<HostTensor> result : results) {
                if (!Arrays.equals(result.get(k).shape(), first.shape())) {
                    throw new IllegalArgumentException("the output '" + names.get(k) + "' is " + first
                            + " for row 0, but " + result.get(k) + " for row " + parts.size());
                }
                parts.add(result.get(k));
            }
            long[] shape = Shapes.splice(first.shape(), 0, 0, rows);
            joined.add(rows == 0 ? HostTensor.blank(first.type(), shape) : HostTensor.join(shape, 0, parts));
        }
        return joined;
    }
}
