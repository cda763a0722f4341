package dev.halfulp.text;

/**
 * A text's vector, and what the model saw of the text.
 *
 * @param vector the caller's own array
 * @param tokens how many the model was given, with those of the prompt and the special ones
 * @param truncated whether the text was cut to {@link Embedder#maxTokens}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Embedding(float[] vector, int tokens, boolean truncated) {}
