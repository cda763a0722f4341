package dev.halfulp.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Folding, fusing, views and the reuse of buffers change no bit: a graph gives what its nodes give one at a time. */
final class RandomGraphTest {
    private static final int NODES = 25;
    private static final int MOST_ELEMENTS = 6000;

    @AutoClose
    private final Device device = Device.open("cpu");

    @Test
    void someGraphs() {
        LongStream.range(0, 60).forEach(seed -> new Graph(seed).check());
    }

    @Test
    @Tag("full")
    void manyGraphs() {
        LongStream.range(60, 2000).forEach(seed -> new Graph(seed).check());
    }

    private final class Graph {
        private final long seed;
        private final Random random;
        private final ModelWriter whole = new ModelWriter();
        private final Map<String, Tensor> inputs = new HashMap<>();
        private final Map<String, Tensor> values = new LinkedHashMap<>();

        Graph(long seed) {
            this.seed = seed;
            random = new Random(seed * 0x9e3779b9L);
        }

        void check() {
            source(random.ints(random.nextInt(1, 5), 0, 7)
                    .mapToLong(k -> new long[] {1, 1, 2, 3, 4, 5, 13}[k])
                    .toArray());
            for (int k = 0; k < NODES; k++) {
                grow();
            }
            List<String> names = List.copyOf(values.keySet());
            assertTrue(names.size() > 5);
            names.stream()
                    .filter(name -> name.equals(names.getLast()) || random.nextInt(5) == 0)
                    .forEach(name -> whole.output(name, DataType.F32));
            try (Model model = Model.load(device, whole.toBytes())) {
                for (int run = 0; run < 2; run++) {
                    model.run(inputs).forEach((name, found) -> {
                        assertArrayEquals(values.get(name).shape(), found.shape(), name + " of seed " + seed);
                        assertArrayEquals(
                                values.get(name).toFloatArray(), found.toFloatArray(), name + " of seed " + seed);
                    });
                }
            }
        }

        /** A new input or constant. */
        private String source(long... shape) {
            var floats = new float[(int) Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
            for (int k = 0; k < floats.length; k++) {
                floats[k] = random.nextFloat(-2, 2);
            }
            boolean isInput = inputs.isEmpty() || random.nextBoolean();
            String name =
                    isInput ? whole.input("x" + inputs.size(), DataType.F32, shape) : whole.weights(floats, shape);
            values.put(name, Tensor.of(floats, shape));
            if (isInput) {
                inputs.put(name, values.get(name));
            }
            return name;
        }

        private String earlier() {
            List<String> names = List.copyOf(values.keySet());
            return names.get(random.nextInt(3) > 0 ? names.size() - 1 : random.nextInt(names.size()));
        }

        private String any(String... words) {
            return words[random.nextInt(words.length)];
        }

        /** Drops some of the first axes, and gives some others the size 1. */
        private long[] broadcastable(long[] shape) {
            return Arrays.stream(shape)
                    .skip(random.nextInt(shape.length + 1))
                    .map(size -> random.nextInt(3) == 0 ? 1 : size)
                    .toArray();
        }

        private void grow() {
            String x = earlier();
            long[] shape = values.get(x).shape();
            int axis = random.nextInt(Math.max(shape.length, 1));
            Map<String, Object> along = Map.of("axis", axis);
            switch (shape.length == 0 ? 0 : random.nextInt(15)) {
                case 0 -> {
                    long[] larger = LongStream.concat(LongStream.of(2), Arrays.stream(shape))
                            .toArray();
                    add(x, x, (w, p, _) -> w.node("Expand", p, w.integers(larger)));
                }
                case 1 -> {
                    String operator = any("Relu", "Tanh", "Neg", "Gelu", "Identity");
                    add(x, x, (w, p, _) -> w.node(operator, p));
                }
                case 2, 3 -> {
                    String operator = any("Add", "Sub", "Mul", "Div", "Max");
                    List<String> alike = values.keySet().stream()
                            .filter(name -> Arrays.equals(values.get(name).shape(), shape))
                            .toList();
                    add(
                            x,
                            random.nextBoolean() ? source(broadcastable(shape)) : any(alike.toArray(String[]::new)),
                            (w, p, q) -> w.node(operator, p, q));
                }
                case 4, 5 -> {
                    var order = new ArrayList<>(
                            LongStream.range(0, shape.length).boxed().toList());
                    Collections.shuffle(order, random);
                    add(
                            x,
                            x,
                            (w, p, _) -> w.node(
                                    "Transpose",
                                    Map.of(
                                            "perm",
                                            order.stream()
                                                    .mapToLong(Long::longValue)
                                                    .toArray()),
                                    p));
                }
                case 6 -> {
                    long start = random.nextLong(shape[axis]);
                    long step = new long[] {-1, 1, 1, 2}[random.nextInt(4)];
                    add(
                            x,
                            x,
                            (w, p, _) -> w.node(
                                    "Slice",
                                    p,
                                    w.integers(start),
                                    w.integers(step * 9999),
                                    w.integers(axis),
                                    w.integers(step)));
                }
                case 7 -> add(x, x, (w, p, _) -> w.node("Flatten", along, p));
                case 8 -> add(x, source(shape), (w, p, q) -> w.node("Concat", along, p, q));
                case 9 -> {
                    String operator = any("ReduceSum", "ReduceMean", "ReduceMax", "ReduceProd");
                    Map<String, Object> keeps = Map.of("keepdims", random.nextInt(2));
                    add(x, x, (w, p, _) -> w.node(operator, keeps, p, w.integers(axis)));
                }
                case 10 -> add(x, x, (w, p, _) -> w.node("Softmax", along, p));
                case 11 ->
                    add(
                            x,
                            source(shape[axis], 2),
                            (w, p, q) -> w.node("Gather", along, p, w.node("ArgMax", Map.of("keepdims", 0), q)));
                case 12 ->
                    add(x, source(broadcastable(shape)), (w, p, q) -> w.node("Where", w.node("Less", p, q), p, q));
                default -> {
                    long[] batch = broadcastable(Arrays.copyOf(shape, Math.max(shape.length - 2, 0)));
                    long other = new long[] {1, 3, 17}[random.nextInt(3)];
                    boolean isLeft = shape.length == 1 || random.nextBoolean();
                    LongStream sides = isLeft
                            ? LongStream.of(shape[shape.length - 1], other)
                            : LongStream.of(other, shape[shape.length - 2]);
                    add(
                            x,
                            source(LongStream.concat(Arrays.stream(batch), sides)
                                    .toArray()),
                            (w, p, q) -> isLeft ? w.node("MatMul", p, q) : w.node("MatMul", q, p));
                }
            }
        }

        /** Runs a step in a model of its own, and then adds it to the graph. */
        private void add(String first, String second, Step step) {
            var alone = new ModelWriter();
            String output = step.write(
                    alone,
                    alone.input("p", DataType.F32, values.get(first).shape()),
                    alone.input("q", DataType.F32, values.get(second).shape()));
            alone.output(output, DataType.F32);
            try (Model model = Model.load(device, alone.toBytes())) {
                Tensor result = model.run(Map.of("p", values.get(first), "q", values.get(second)))
                        .get(output);
                if (result.length() <= MOST_ELEMENTS) {
                    values.put(step.write(whole, first, second), result);
                }
            }
        }
    }

    private interface Step {
        String write(ModelWriter writer, String first, String second);
    }
}
