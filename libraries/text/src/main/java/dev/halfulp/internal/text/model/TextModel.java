package dev.halfulp.internal.text.model;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.ModelFile;
import dev.halfulp.internal.text.json.Json;
import dev.halfulp.internal.text.tokenizer.Encoding;
import dev.halfulp.internal.text.tokenizer.TextEncoder;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A tokeniser, a network with its head, and the rule for cutting long texts. */
public final class TextModel implements AutoCloseable {
    /** The length of BERT's texts, for a model that states none. */
    private static final int USUAL_MAX_TOKENS = 512;

    /** The rows with which a CPU's products are at their full speed. */
    private static final int CPU_TOKENS = 1 << 9;

    private static final int GPU_TOKENS = 1 << 13;

    /** The most in a batch, which bounds its memory and how long another thread's call waits. */
    private static final int MOST_TOKENS = 1 << 13;

    /** The most batches of a call that run at the same time. Each has a workspace of its own. */
    private static final int MOST_AT_ONCE = 4;

    /** Adds a head to a network. */
    public interface Extension {
        Graph extend(Graph network) throws IOException;
    }

    /**
     * What a caller has chosen in place of the folder's settings.
     *
     * @param pairs whether the model takes two texts at once
     */
    public record Choices(Optional<Path> tokenizer, OptionalInt maxTokens, Precision precision, boolean pairs) {}

    private final TextEncoder encoder;
    private final Network network;
    private final SharedBatches batches;
    private final int maxTokens;
    private final boolean keepEnd;
    private final int width;

    public TextModel(Device device, ModelFolder folder, Choices choices, Extension head) throws IOException {
        Json tokenizer = Json.read(choices.tokenizer.orElseGet(folder::tokenizer));
        encoder = new TextEncoder(tokenizer, folder.lowerCase());
        Json truncation = tokenizer.get("truncation");
        keepEnd = folder.truncationSide()
                .or(truncation.get("direction"))
                .string("")
                .equalsIgnoreCase("left");
        try (Arena arena = Arena.ofShared()) {
            Graph graph = read(folder.network(), arena);
            int positions = positions(graph);
            maxTokens = choices.maxTokens.orElseGet(() -> Math.min(
                    positions,
                    folder.maxTokens()
                            .orElseGet(() -> truncation
                                    .get("max_length")
                                    .count(positions == TextEncoder.UNLIMITED ? USUAL_MAX_TOKENS : positions))));
            int fewest = encoder.specialTokens(choices.pairs) + (choices.pairs ? 2 : 1);
            if (maxTokens < fewest || maxTokens > positions) {
                throw new IllegalArgumentException("this model cannot cut texts at " + maxTokens + " tokens; it takes "
                        + (maxTokens < fewest ? "at least " + fewest : "at most " + positions));
            }
            network = new Network(device, head.extend(graph), choices.precision);
        }
        boolean onHost = device.name().equals("cpu") || device.name().equals("reference");
        int cores = Internals.executor(device).engine.backend().hostThreads();
        batches = new SharedBatches(
                network::run, Math.min(cores, MOST_AT_ONCE), onHost ? CPU_TOKENS : GPU_TOKENS, MOST_TOKENS);
        try {
            // A file need not declare the width of its output.
            width = run(List.of(new Sample(new Encoding(new int[2], new int[2], false), 0)), _ -> {})[0].length;
        } catch (RuntimeException | Error e) {
            network.close();
            throw e;
        }
    }

    private static Graph read(Path file, Arena arena) throws IOException {
        try {
            return ModelFile.read(file, arena);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    /** The rows of the network's table of positions, if it has one. RoBERTa's kin count tokens by CumSum, from 2. */
    private static int positions(Graph graph) {
        int unused = graph.nodes().stream().anyMatch(node -> node.operator.equals("CumSum")) ? 2 : 0;
        return Stream.concat(graph.bulk().keySet().stream(), graph.weights().keySet().stream())
                .filter(name -> name.contains("position_embedding"))
                .map(name -> graph.bulk().containsKey(name)
                        ? graph.bulk().get(name).shape()
                        : graph.weights().get(name).shape())
                .filter(shape -> shape.length == 2)
                .mapToInt(shape -> (int) shape[0] - unused)
                .max()
                .orElse(TextEncoder.UNLIMITED);
    }

    public int maxTokens() {
        return maxTokens;
    }

    /** The numbers that a sample gets. */
    public int width() {
        return width;
    }

    public List<Sample> samples(String prompt, List<String> given) {
        var texts = new ArrayList<>(given);
        int promptTokens = prompt.isEmpty() || !network.passesOverPrompts()
                ? 0
                : encoder.encode(prompt, maxTokens, keepEnd).length() - (encoder.endsWithSpecialToken() ? 1 : 0);
        return each(texts.size(), k -> {
            Encoding encoding = encoder.encode(prompt.concat(present(texts.get(k))), maxTokens, keepEnd);
            return new Sample(encoding, promptTokens);
        });
    }

    public List<Sample> samples(String prompt, List<String> queries, List<String> texts) {
        var firsts = new ArrayList<>(queries);
        var seconds = new ArrayList<>(texts);
        return each(
                firsts.size(),
                k -> new Sample(
                        encoder.encode(
                                prompt.concat(present(firsts.get(k))), present(seconds.get(k)), maxTokens, keepEnd),
                        0));
    }

    private static String present(String text) {
        if (text == null) {
            throw new IllegalArgumentException("the text is null");
        }
        return text;
    }

    private static List<Sample> each(int count, IntFunction<Sample> maker) {
        return IntStream.range(0, count)
                .mapToObj(k -> {
                    try {
                        Sample sample = maker.apply(k);
                        if (sample.length() <= sample.promptTokens()) {
                            throw new IllegalArgumentException("the text has no tokens");
                        }
                        return sample;
                    } catch (IllegalArgumentException e) {
                        throw new BadTextException(k, e);
                    }
                })
                .toList();
    }

    /** The head's row for each sample. The progress is told how many each batch has done. */
    public float[][] run(List<Sample> samples, IntConsumer progress) {
        return batches.run(samples, progress);
    }

    @Override
    public void close() {
        network.close();
    }
}
