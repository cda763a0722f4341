package dev.halfulp.internal.cli;

import dev.halfulp.Device;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.model.ModelFeed;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.onnx.table.Elements;
import dev.halfulp.internal.onnx.table.RowModel;
import dev.halfulp.internal.onnx.table.Sentinel;
import dev.halfulp.onnx.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Scores the rows of a file with an ONNX model or a booster. */
final class OnnxPredictor implements Predictor {
    /** The most rows in a chunk. A CPU's stay in its cache, and a GPU needs more to be busy. */
    private static final int CPU_ROWS = 1 << 12;

    private static final int GPU_ROWS = 1 << 15;

    private final Device device;
    private final RowModel model;
    private final String modelFile;
    private final OnnxColumns columns;
    private final RowFile file;
    private final ModelFeed feed;
    private final Sentinel sentinel;

    OnnxPredictor(PredictCommand options, Device device, RowModel model, Input data, Console console) {
        this.device = device;
        this.model = model;
        modelFile = options.model.file;
        columns = new OnnxColumns(
                model,
                new ShownOutputs(model, options.modelOutputs, options.probabilities, options.scores),
                options.probabilities,
                options.scores,
                console::remark);
        file = DataFiles.rows(data, options.files.withSentinel(console));
        sentinel = options.files.sentinel();
        feed = new ModelFeed(
                file,
                model,
                options.files.columns,
                options.carriedColumns(),
                Pipeline.isGpu(device) ? GPU_ROWS : CPU_ROWS);
    }

    @Override
    public RowFile file() {
        return file;
    }

    @Override
    public Pipeline<Scored> start() {
        return new Pipeline<>(
                Pipeline.scorersOn(device),
                () -> Optional.of(feed.read()).filter(chunk -> chunk.rows() > 0),
                chunk -> columns.of(chunk, run(chunk)));
    }

    private Map<String, Tensor> run(ModelFeed.Chunk chunk) {
        try {
            return model.run(sentinel.replaceIn(chunk.tensors(chunk.rows())), columns.outputs());
        } catch (IllegalArgumentException fault) {
            throw atFirstBadRow(chunk, fault);
        }
    }

    /** Finds by bisection the row that a model refuses, such as one with an unknown category. */
    private FormatException atFirstBadRow(ModelFeed.Chunk chunk, IllegalArgumentException ofAll) {
        IllegalArgumentException fault = ofAll;
        int good = 0;
        for (int bad = chunk.rows(); bad - good > 1; ) {
            int middle = (good + bad) / 2;
            try {
                model.run(sentinel.replaceIn(chunk.tensors(middle)), columns.outputs());
                good = middle;
            } catch (IllegalArgumentException earlier) {
                fault = earlier;
                bad = middle;
            }
        }
        return new FormatException(
                good == 0 && failsOnBlanks(chunk, fault) ? modelFile : chunk.place(good), fault.getMessage());
    }

    /** Whether a row of zeros and empty strings has the same fault, which then does not lie in a row's values. */
    private boolean failsOnBlanks(ModelFeed.Chunk chunk, IllegalArgumentException fault) {
        var blanks = new HashMap<String, Tensor>();
        chunk.tensors(1)
                .forEach((name, row) ->
                        blanks.put(name, new Elements(row.type(), row.length(), List.of()).tensor(row.shape())));
        try {
            model.run(blanks, columns.outputs());
            return false;
        } catch (IllegalArgumentException e) {
            // A row may have an empty string itself, which no encoder knows.
            return e.getMessage().equals(fault.getMessage()) && !e.getMessage().contains("''");
        }
    }

    @Override
    public List<Field> fieldsOfNoRows() {
        return columns.declaredFields();
    }
}
