package dev.halfulp.text;

import dev.halfulp.Precision;
import dev.halfulp.internal.text.model.TextModel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/** What to use in place of the settings in a model's folder. Each method returns a changed copy. */
public final class TextOptions {
    /** Leaves everything to the folder. */
    public static final TextOptions DEFAULT = new TextOptions();

    private Optional<Path> tokenizer = Optional.empty();
    private OptionalInt maxTokens = OptionalInt.empty();
    private Precision precision = Precision.FULL;
    Optional<Pooling> pooling = Optional.empty();
    Optional<String> queryPrompt = Optional.empty();
    Optional<String> documentPrompt = Optional.empty();

    private TextOptions() {}

    private TextOptions copy() {
        var copy = new TextOptions();
        copy.tokenizer = tokenizer;
        copy.maxTokens = maxTokens;
        copy.precision = precision;
        copy.pooling = pooling;
        copy.queryPrompt = queryPrompt;
        copy.documentPrompt = documentPrompt;
        return copy;
    }

    /** {@return these options with a {@code tokenizer.json}} */
    public TextOptions withTokenizer(Path file) {
        TextOptions changed = copy();
        changed.tokenizer = Optional.of(file);
        return changed;
    }

    /** {@return these options with the length at which texts are cut} It counts prompts and special tokens. */
    public TextOptions withMaxTokens(int tokens) {
        TextOptions changed = copy();
        changed.maxTokens = OptionalInt.of(tokens);
        return changed;
    }

    /** {@return these options with the precision of the products by the model's weights} */
    public TextOptions withPrecision(Precision products) {
        TextOptions changed = copy();
        changed.precision = Objects.requireNonNull(products, "precision");
        return changed;
    }

    /** {@return these options with an embedder's pooling} */
    public TextOptions withPooling(Pooling kind) {
        TextOptions changed = copy();
        changed.pooling = Optional.of(kind);
        return changed;
    }

    /** {@return these options with the text that goes before each query, such as {@code "query: "}} */
    public TextOptions withQueryPrompt(String prompt) {
        TextOptions changed = copy();
        changed.queryPrompt = Optional.of(prompt);
        return changed;
    }

    /** {@return these options with the text that an embedder puts before each document} */
    public TextOptions withDocumentPrompt(String prompt) {
        TextOptions changed = copy();
        changed.documentPrompt = Optional.of(prompt);
        return changed;
    }

    TextModel.Choices choices(boolean pairs) {
        return new TextModel.Choices(tokenizer, maxTokens, precision, pairs);
    }
}
