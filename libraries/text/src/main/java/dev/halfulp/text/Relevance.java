package dev.halfulp.text;

/**
 * A text's score for a query, and what the model saw of the two.
 *
 * @param score higher for a better answer
 * @param tokens how many the model was given, with the special ones
 * @param truncated whether the pair was cut to {@link Reranker#maxTokens}
 */
public record Relevance(float score, int tokens, boolean truncated) {}
