package dev.halfulp.internal.spark;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.table.Elements;
import dev.halfulp.internal.onnx.table.RowModel;
import dev.halfulp.internal.onnx.table.RowShape;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.io.Serializable;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** A model's file on the driver. It is known to load, and it is broadcast once for any number of jobs. */
public final class DriverModel {
    /** What a task carries. An executor that has loaded a model with this digest does not fetch the contents. */
    record Handle(String digest, Broadcast<byte[]> contents, Precision precision) implements Serializable {}

    private final String path;
    private final byte[] contents;
    private final List<RowShape> inputs;
    private final List<RowShape> outputs;
    private SparkContext context;
    private Handle handle;

    public DriverModel(String path, byte[] contents) {
        this.path = path;
        this.contents = contents;
        try (Device device = Device.open("cpu", 1, Long.MAX_VALUE);
                var rows = new RowModel(device, Model.load(device, contents))) {
            Model model = rows.model();
            inputs = rows.inputs();
            boolean declared =
                    model.outputs().stream().allMatch(output -> output.shape().isPresent());
            Map<String, Tensor> trial = declared ? Map.of() : runOnZeros(model);
            outputs = model.outputs().stream()
                    .map(output -> describe(output, trial.get(output.name())))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(path + ": " + e.getMessage(), e);
        }
    }

    /** Shows the shapes that the file does not declare. It gives nothing if the model refuses zeros. */
    private Map<String, Tensor> runOnZeros(Model model) {
        var zeros = new HashMap<String, Tensor>();
        for (RowShape input : inputs) {
            int rows = Math.max(input.fixedRows(), 1);
            int width = input.isOpen() ? 2 * input.width() : input.width();
            zeros.put(
                    input.name(),
                    new Elements(input.type(), rows * width, List.of()).tensor(input.dimensions(rows, width)));
        }
        try {
            return model.run(zeros);
        } catch (IllegalArgumentException _) {
            return Map.of();
        }
    }

    private RowShape describe(TensorInfo output, Tensor trial) {
        return RowShape.ofOutput(output, trial, inputs.stream().anyMatch(RowShape::isOpen));
    }

    public String path() {
        return path;
    }

    public byte[] contents() {
        return contents;
    }

    List<RowShape> inputs() {
        return inputs;
    }

    List<RowShape> outputs() {
        return outputs;
    }

    synchronized Handle broadcast(SparkContext current, Precision precision) {
        if (!current.equals(context)) {
            handle = new Handle(
                    digest(), JavaSparkContext.fromSparkContext(current).broadcast(contents), precision);
            context = current;
        }
        return new Handle(handle.digest, handle.contents, precision);
    }

    private String digest() {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(contents));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
