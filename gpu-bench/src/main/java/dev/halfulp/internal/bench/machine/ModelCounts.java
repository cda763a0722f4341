package dev.halfulp.internal.bench.machine;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.SampleModels;
import dev.halfulp.internal.ptx.CudaProvider;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.ControlFlow;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.ToolException;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.stream.DoubleStream;

/** What whole models ask of a card, counted by an {@link IdleCard} behind the real CUDA binding. */
final class ModelCounts {
    private static final int FEATURES = 30;
    private static final int WARM_RUNS = 20_000;
    private static final long MAX_WARMING_NANOS = 2_000_000_000L;

    /** A warm run: the kernels that it starts, the fewest blocks of a product among them, and its calls into the driver. */
    record Warm(int launches, int fewestBlocks, long calls) {}

    private final Set<String> kernels = new LinkedHashSet<>();
    private final Section section = Section.of(
            "static_models",
            "What a model asks of a card",
            "Counted by a stand-in for the driver of an sm_90 card, which runs nothing. The encoder has the shapes of all-MiniLM-L6-v2,"
                    + " and the forest 300 trees of depth 6 over " + FEATURES
                    + " features. The host's time leaves out the real driver's.",
            "work",
            "count",
            "value",
            "note");

    static Section section() {
        var counts = new ModelCounts();
        counts.encoder();
        counts.forest();
        counts.addCompiled(
                "all of these",
                "spilled bytes",
                () -> counts.kernels.parallelStream()
                        .mapToLong(ptx -> MachineCode.usageOfPtx(ptx, "sm_90").stackBytes())
                        .sum());
        return counts.section;
    }

    static byte[] encoder(int layers) {
        return SampleModels.encoder(100, layers, 12, 384);
    }

    static Map<String, Tensor> tokens(int sentences, int length) {
        Tensor ids = Tensor.of(new long[sentences * length], sentences, length);
        return Map.of("ids", ids, "mask", ids);
    }

    static void withModel(byte[] file, BiConsumer<IdleCard, Model> work) {
        try (var card = new IdleCard();
                Device device = Internals.device(new CudaProvider(() -> card).open(0, 1));
                Model model = Model.load(device, file)) {
            work.accept(card, model);
        }
    }

    static Warm warm(IdleCard card, Model model, Map<String, Tensor> inputs) {
        model.run(inputs);
        List<IdleCard.Launch> launches = List.copyOf(card.launches);
        model.run(inputs);
        model.run(inputs);
        long before = card.calls;
        model.run(inputs);
        return new Warm(
                launches.size(),
                launches.stream()
                        .filter(launch -> launch.isOf("halfulp_product"))
                        .mapToInt(IdleCard.Launch::blocks)
                        .min()
                        .orElseThrow(),
                card.calls - before);
    }

    private void encoder() {
        byte[] file = encoder(6);
        withModel(file, (card, model) -> {
            String work = "encoder, 1 x 128";
            Map<String, Tensor> inputs = tokens(1, 128);
            Warm warm = warm(card, model, inputs);
            keepKernels(card);
            add(work, "kernels", warm.launches());
            add(work, "fewest blocks of a product", warm.fewestBlocks());
            add(work, "calls into the driver, warm", warm.calls());
            add(work, "host's milliseconds, warm", hostMillis(card, () -> model.run(inputs)));
        });
        withModel(file, (card, model) -> {
            long weights = card.bytesHeld;
            model.run(tokens(64, 512));
            keepKernels(card);
            add("encoder, 64 x 512", "MB beside the weights", (card.mostBytesHeld - weights) / 1e6);
        });
    }

    private static Measurement hostMillis(IdleCard card, Runnable run) {
        DoubleSupplier timed = () -> {
            long start = System.nanoTime();
            run.run();
            return (System.nanoTime() - start) / 1e6;
        };
        long start = System.nanoTime();
        for (int k = 0; k < WARM_RUNS && System.nanoTime() - start < MAX_WARMING_NANOS; k++) {
            run.run();
            card.launches.clear();
        }
        return Measurement.of(DoubleStream.generate(timed).limit(200).toArray());
    }

    private void forest() {
        int rows = 1 << 20;
        withModel(SampleModels.boostedTrees(300, 6, FEATURES), (card, model) -> {
            String work = "forest, 2^20 rows";
            model.run(Map.of("x", Tensor.of(new float[rows * FEATURES], rows, FEATURES)));
            keepKernels(card);
            IdleCard.Launch walk = card.launches.stream()
                    .filter(launch -> launch.isOf("halfulp_walk"))
                    .findFirst()
                    .orElseThrow();
            add(work, "kernels", card.launches.size());
            add(work, "percent uploaded before the first walk", 100.0 * walk.uploaded() / card.uploaded);
            addCompiled(work, "loads from global memory in a step", () -> inAStep(walk, "LDG.*"));
            addCompiled(work, "loads from shared memory in a step", () -> inAStep(walk, "LDS.*"));
            addCompiled(work, "f64 comparisons in a step", () -> inAStep(walk, "DSETP.*"));
        });
    }

    /** A step takes a row one level down a tree. It loads the next node, and one of the row's features. */
    private static long inAStep(IdleCard.Launch walk, String instruction) {
        return new ControlFlow(MachineCode.ofPtx(walk.ptx(), "sm_90"), "halfulp_walk")
                .loopAround(text -> text.matches("[FD]SETP.*")).stream()
                        .filter(text -> text.matches(instruction))
                        .count();
    }

    private void keepKernels(IdleCard card) {
        card.launches.forEach(launch -> kernels.add(launch.ptx()));
    }

    private void add(String work, String count, Object value) {
        section.add(work, count, value, Section.ABSENT);
    }

    private void addCompiled(String work, String count, LongSupplier value) {
        try {
            add(work, count, value.getAsLong());
        } catch (ToolException e) {
            section.addNote(e.getMessage().replaceAll("\\s+", " "), work, count);
        }
    }
}
