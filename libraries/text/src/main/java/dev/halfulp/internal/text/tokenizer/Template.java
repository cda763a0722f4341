package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;
import java.util.ArrayList;
import java.util.List;

/** The last stage of a tokeniser, which puts special tokens around one text or two, and gives each token a type. */
record Template(List<Part> parts) {
    /** A special token's id or, if it is {@link #FIRST} or {@link #SECOND}, all the ids of that text. */
    record Part(int id, int type) {}

    private static final int FIRST = -1;
    private static final int SECOND = -2;

    static Template read(Json json, boolean pair) {
        var bare = new Template(pair ? List.of(new Part(FIRST, 0), new Part(SECOND, 1)) : List.of(new Part(FIRST, 0)));
        if (json.isAbsent()) {
            return bare;
        }
        Json type = json.get("type");
        return switch (type.string()) {
            case "ByteLevel" -> bare;
            case "BertProcessing" -> classic(json, pair, 1, 1);
            case "RobertaProcessing" -> classic(json, pair, 2, 0);
            case "TemplateProcessing" ->
                spelledOut(json.get(pair ? "pair" : "single"), json.get("special_tokens"), pair);
            case "Sequence" ->
                json.get("processors").elements().stream()
                        .map(step -> read(step, pair))
                        .filter(step -> !step.equals(bare))
                        .reduce((_, _) -> {
                            throw json.fault("adds special tokens in more than one step, which is not supported");
                        })
                        .orElse(bare);
            default -> throw type.unsupported();
        };
    }

    private static Template classic(Json json, boolean pair, int separators, int secondType) {
        var separator = new Part(json.get("sep").get(1).count(), 0);
        var parts =
                new ArrayList<>(List.of(new Part(json.get("cls").get(1).count(), 0), new Part(FIRST, 0), separator));
        if (pair) {
            for (int more = 1; more < separators; more++) {
                parts.add(separator);
            }
            parts.add(new Part(SECOND, secondType));
            parts.add(new Part(separator.id, secondType));
        }
        return new Template(parts);
    }

    private static Template spelledOut(Json pieces, Json specials, boolean pair) {
        var parts = new ArrayList<Part>();
        for (Json piece : pieces.elements()) {
            Json special = piece.get("SpecialToken");
            if (special.isAbsent()) {
                Json text = piece.get("Sequence").get("id");
                boolean second = pair && text.string().equals("B");
                if (!second && !text.string().equals("A")) {
                    throw text.unsupported();
                }
                parts.add(new Part(
                        second ? SECOND : FIRST,
                        piece.get("Sequence").get("type_id").count()));
                continue;
            }
            Json ids = specials.get(special.get("id").string()).get("ids");
            if (ids.isAbsent()) {
                throw ids.fault("is missing");
            }
            ids.elements()
                    .forEach(id -> parts.add(
                            new Part(id.count(), special.get("type_id").count())));
        }
        if (parts.isEmpty()) {
            throw pieces.fault("is missing");
        }
        return new Template(parts);
    }

    int specialTokens() {
        int count = 0;
        for (Part part : parts) {
            count += part.id >= 0 ? 1 : 0;
        }
        return count;
    }

    Encoding fill(int[] first, int[] second, boolean truncated) {
        var ids = new IntList();
        var types = new IntList();
        for (Part part : parts) {
            if (part.id >= 0) {
                ids.add(part.id);
            } else {
                ids.addAll(part.id == FIRST ? first : second);
            }
            while (types.size() < ids.size()) {
                types.add(part.type);
            }
        }
        return new Encoding(ids.copyFrom(0), types.copyFrom(0), truncated);
    }
}
