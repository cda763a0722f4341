package dev.halfulp.internal.spark;

import dev.halfulp.Device;
import dev.halfulp.internal.onnx.table.RowModel;
import dev.halfulp.internal.onnx.table.Sentinel;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * The rows of a partition with a model's outputs added, in their order. It reads a window of rows ahead, and runs those of
 * equal widths together. Shorter rows are never padded, since that could change their results.
 */
final class ScoredRows extends WindowedRows {
    /** The size of a batch on a CPU, in values of inputs and outputs. Its activations then stay near the caches. */
    private static final long BATCH_VALUES = 1 << 17;

    /** A GPU needs this many times more to be busy. */
    private static final int GPU_FACTOR = 16;

    /** An integer input counts as this many values: it is mostly a token, which the model looks up a vector for. */
    private static final int TOKEN_VALUES = 32;

    /** Where widths differ, a window holds rows for this many batches, so that equal ones can meet. */
    private static final int BATCHES_IN_WINDOW = 16;

    private final List<ModelInput> feeds;
    private final List<OutputColumn> results;
    private final int batchSize;
    private final Sentinel sentinel;
    private final DriverModel.Handle handle;

    /** The model's fixed batch size, or 0 if it has none. Each row is then computed that many times. */
    private final int fixedRows;

    private final Map<List<Integer>, Batch> batches = new LinkedHashMap<>();
    private RowModel model;
    private long batchValues;

    ScoredRows(
            Iterator<UnsafeRow> source,
            List<ModelInput> feeds,
            List<OutputColumn> results,
            int batchSize,
            Sentinel sentinel,
            DriverModel.Handle handle) {
        super(source);
        this.feeds = feeds;
        this.results = results;
        this.batchSize = batchSize;
        this.sentinel = sentinel;
        this.handle = handle;
        fixedRows =
                feeds.stream().mapToInt(feed -> feed.input().fixedRows()).max().orElseThrow();
    }

    @Override
    void fillWindow() {
        if (model == null) {
            Device device = TaskResources.device();
            model = TaskResources.model(device, handle);
            batchValues = device.name().equals("cpu") ? BATCH_VALUES : GPU_FACTOR * BATCH_VALUES;
        }
        var widths = new int[feeds.size()];
        Batch batch = null;
        double filled = 0;
        while (filled < BATCHES_IN_WINDOW && canRead()) {
            var outputs = new Object[results.size()];
            UnsafeRow row = read(outputs);
            if (!measure(row, widths)) {
                continue;
            } else if (batch == null || !Arrays.equals(batch.widths, widths)) {
                batch = batches.computeIfAbsent(IntStream.of(widths).boxed().toList(), _ -> new Batch(widths.clone()));
            }
            batch.rows.add(row);
            batch.outputs.add(outputs);
            filled += batch.share;
            if (batch.rows.size() == batch.capacity) {
                if (batch.capacity == windowSize()) {
                    break;
                }
                batch.run();
            }
        }
        batches.values().forEach(Batch::run);
        batches.clear();
    }

    /** Finds a row's width for each input, and tells whether the model can be given the row. */
    private boolean measure(InternalRow row, int[] widths) {
        for (int k = 0; k < widths.length; k++) {
            widths[k] = feeds.get(k).width(row);
            if (widths[k] == ModelInput.UNUSABLE) {
                return false;
            }
        }
        return true;
    }

    /** Rows of the same widths, and the places for their outputs. */
    private final class Batch {
        final int[] widths;
        final int capacity;

        /** One row's fraction of a full batch. */
        final double share;

        final List<InternalRow> rows = new ArrayList<>();
        final List<Object[]> outputs = new ArrayList<>();

        Batch(int[] widths) {
            this.widths = widths;
            capacity = batchSize > 0 ? batchSize : Math.max(rowsThatFit() / Math.max(fixedRows, 1), 1);
            share = 1.0 / capacity;
        }

        /** The rows of a batch. It is a power of two, so that the kernels' tiles divide it. */
        private int rowsThatFit() {
            long values = results.stream()
                    .mapToLong(result -> result.output().width())
                    .sum();
            for (int k = 0; k < widths.length; k++) {
                ElementType type = feeds.get(k).input().type();
                values +=
                        (long) widths[k] * (type == ElementType.INT32 || type == ElementType.INT64 ? TOKEN_VALUES : 1);
            }
            return (int) Long.highestOneBit(Math.max(batchValues / values, 1));
        }

        void run() {
            if (rows.isEmpty()) {
                return;
            }
            TaskContext.get().killTaskIfInterrupted();

            var inputs = new HashMap<String, Tensor>();
            for (int k = 0; k < widths.length; k++) {
                inputs.put(feeds.get(k).input().name(), feeds.get(k).tensor(model, rows, widths[k]));
            }
            Map<String, Tensor> tensors = model.run(
                    sentinel.replaceIn(inputs),
                    results.stream().map(result -> result.output().name()).collect(Collectors.toSet()));
            for (int k = 0; k < results.size(); k++) {
                OutputColumn result = results.get(k);
                IntFunction<Object> values =
                        result.split(tensors.get(result.output().name()), rows.size());
                for (int row = 0; row < outputs.size(); row++) {
                    outputs.get(row)[k] = values.apply(row);
                }
            }
            rows.clear();
            outputs.clear();
        }
    }
}
