package dev.halfulp.internal.text.model;

import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a network's inputs from samples of one shape. */
final class Feed {
    private enum Kind {
        IDS,
        MASK,
        TYPES,
        POSITIONS,
        PROMPT,
        /** A decoder's cache of earlier tokens, of which there are none. */
        PAST
    }

    private final Map<Port, Kind> kinds = new HashMap<>();

    Feed(List<Port> inputs) {
        inputs.forEach(input -> kinds.put(input, kindOf(input)));
        if (!kinds.containsValue(Kind.IDS)) {
            throw new IllegalArgumentException("the model has no input named input_ids, so it does not take text");
        }
    }

    private static Kind kindOf(Port input) {
        List<Long> shape = input.shape();
        Kind kind = switch (input.name()) {
            case "input_ids" -> Kind.IDS;
            case "attention_mask", "input_mask" -> Kind.MASK;
            case "token_type_ids", "segment_ids" -> Kind.TYPES;
            case "position_ids" -> Kind.POSITIONS;
            case Head.PROMPT -> Kind.PROMPT;
            default -> {
                if (!input.name().startsWith("past_key_values") || shape == null || shape.size() != 4) {
                    throw new IllegalArgumentException(
                            "the model's input '" + input.name() + "' is not one that a tokeniser gives");
                }
                yield Kind.PAST;
            }
        };
        if (kind != Kind.PAST && shape != null && (shape.size() != 2 || shape.getLast() >= 0)) {
            throw new IllegalArgumentException("the model's input '" + input.name() + "' has the shape "
                    + shape.toString().replace("-1", "any")
                    + "; export it with a free length, since texts are not padded");
        }
        return kind;
    }

    boolean passesOverPrompts() {
        return kinds.containsValue(Kind.PROMPT);
    }

    Map<String, HostTensor> of(List<Sample> samples) {
        var tensors = new HashMap<String, HostTensor>();
        kinds.forEach((input, kind) -> tensors.put(input.name(), tensor(input, kind, samples)));
        return tensors;
    }

    private static HostTensor tensor(Port input, Kind kind, List<Sample> samples) {
        if (kind == Kind.PAST) {
            return HostTensor.blank(
                    input.type(),
                    samples.size(),
                    input.shape().get(1),
                    0,
                    input.shape().get(3));
        }
        int length = kind == Kind.PROMPT
                ? samples.getFirst().promptTokens()
                : samples.getFirst().length();
        var values = new long[samples.size() * length];
        int at = 0;
        for (Sample sample : samples) {
            for (int token = 0; token < length; token++) {
                values[at++] = switch (kind) {
                    case IDS -> sample.encoding().ids()[token];
                    case TYPES -> sample.encoding().types()[token];
                    case POSITIONS -> token;
                    default -> 1;
                };
            }
        }
        return HostTensor.ofLongs(input.type(), new long[] {samples.size(), length}, values);
    }
}
