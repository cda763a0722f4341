package dev.halfulp.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.Matrix;
import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A recurrent layer in fixed16 has the bits of the manual's formulas with both of its products in fixed16. The formulas
 * are written here as expressions, one gate at a time, and run on the reference device.
 */
final class RecurrentFixed16Test {
    private static final int STEPS = 3;
    private static final int BATCH = 2;
    private static final int HIDDEN = 5;

    /** An input has two blocks of terms. */
    private static final int WIDTH = 260;

    private static final int MOST_GATES = 4;

    enum Layer {
        RNN("RNN", 1),
        LSTM("LSTM", 4),
        GRU("GRU", 3),
        GRU_LINEAR_BEFORE_RESET("GRU", 3);

        final String operator;
        final int gates;

        Layer(String operator, int gates) {
            this.operator = operator;
            this.gates = gates;
        }
    }

    @AutoClose
    private final Device cpu = Device.open("cpu");

    @AutoClose
    private final Device reference = Device.open("reference");

    private final SplittableRandom random = new SplittableRandom(1);
    private final float[] x = sample(STEPS * BATCH * WIDTH, 1);
    private final float[] inputWeights = sample(MOST_GATES * HIDDEN * WIDTH, 0.1f);
    private final float[] stateWeights = sample(MOST_GATES * HIDDEN * HIDDEN, 1);
    private final float[] biases = sample(2 * MOST_GATES * HIDDEN, 0.5f);

    @ParameterizedTest
    @EnumSource
    void bothProductsOfEachStepAreInFixed16(Layer layer) {
        float[] expected = byFormulas(layer);
        assertArrayEquals(expected, byModel(layer, cpu, Precision.FIXED16));
        assertArrayEquals(expected, byModel(layer, reference, Precision.FIXED16));

        float[] full = byModel(layer, cpu, Precision.FULL);
        assertFalse(Arrays.equals(full, expected));
        assertArrayEquals(full, expected, 2e-3f);
    }

    private float[] byModel(Layer layer, Device device, Precision precision) {
        var writer = new ModelWriter();
        int units = layer.gates * HIDDEN;
        String y = writer.node(
                layer.operator,
                layer == Layer.GRU_LINEAR_BEFORE_RESET ? Map.of("linear_before_reset", 1) : Map.of(),
                writer.input("x", DataType.F32, -1, -1, WIDTH),
                writer.weights(Arrays.copyOf(inputWeights, units * WIDTH), 1, units, WIDTH),
                writer.weights(Arrays.copyOf(stateWeights, units * HIDDEN), 1, units, HIDDEN),
                writer.weights(Arrays.copyOf(biases, 2 * units), 1, 2L * units));
        writer.output(y, DataType.F32);
        try (Model model = Model.load(device, writer.toBytes(), precision)) {
            return model.run(Map.of("x", Tensor.of(x, STEPS, BATCH, WIDTH)))
                    .get(y)
                    .toFloatArray();
        }
    }

    private float[] byFormulas(Layer layer) {
        Buffer outputs = reference.allocate(DType.F32, STEPS * BATCH * HIDDEN);
        Matrix h = zeros();
        Matrix c = zeros();
        for (int index = 0; index < STEPS; index++) {
            var step = new Step(layer, part(x, index, BATCH * WIDTH).asMatrix(BATCH, WIDTH), h);
            Expr next = switch (layer) {
                case RNN -> step.sum(0).tanh();
                case LSTM -> {
                    c.assign(step.sum(2)
                            .sigmoid()
                            .mul(c)
                            .add(step.sum(0).sigmoid().mul(step.sum(3).tanh())));
                    yield step.sum(1).sigmoid().mul(c.tanh());
                }
                case GRU, GRU_LINEAR_BEFORE_RESET -> {
                    Expr z = step.ofState(h, 0).add(step.ofInput(0)).sigmoid();
                    Expr r = step.ofState(h, 1).add(step.ofInput(1)).sigmoid();
                    Expr k = layer == Layer.GRU ? step.ofState(r.mul(h), 2) : r.mul(step.ofState(h, 2));
                    yield Expr.of(1).sub(z).mul(k.add(step.ofInput(2)).tanh()).add(z.mul(h));
                }
            };
            h = outputs.slice((long) index * BATCH * HIDDEN, BATCH * HIDDEN).asMatrix(BATCH, HIDDEN);
            h.assign(next);
        }
        return outputs.toFloatArray();
    }

    /** The sums of one step, for one gate at a time. */
    private final class Step {
        private final Layer layer;
        private final Matrix input;
        private final Matrix state;

        Step(Layer layer, Matrix input, Matrix state) {
            this.layer = layer;
            this.input = input;
            this.state = state;
        }

        /** {@code h R + (x W + (Wb + Rb))}. */
        Expr sum(int gate) {
            Expr bias = bias(gate).add(bias(layer.gates + gate));
            return product(state, stateWeights, gate)
                    .add(product(input, inputWeights, gate).add(bias));
        }

        /** {@code x W + Wb}. */
        Expr ofInput(int gate) {
            return product(input, inputWeights, gate).add(bias(gate));
        }

        /** {@code h R + Rb}. */
        Expr ofState(Expr h, int gate) {
            return product(h, stateWeights, gate).add(bias(layer.gates + gate));
        }

        private Expr product(Expr left, float[] weights, int gate) {
            int depth = (int) left.shape()[1];
            Matrix right = part(weights, gate, HIDDEN * depth).asMatrix(HIDDEN, depth);
            return left.matmul(right.transpose(), Precision.FIXED16);
        }

        private Expr bias(int index) {
            return part(biases, index, HIDDEN).broadcast(Axis.PER_COLUMN);
        }
    }

    private Matrix zeros() {
        return reference.allocate(DType.F32, BATCH * HIDDEN).asMatrix(BATCH, HIDDEN);
    }

    private Buffer part(float[] values, int index, int length) {
        return reference.upload(Arrays.copyOfRange(values, index * length, (index + 1) * length));
    }

    private float[] sample(int length, float reach) {
        var values = new float[length];
        for (int k = 0; k < length; k++) {
            values[k] = random.nextFloat(-reach, reach);
        }
        return values;
    }
}
