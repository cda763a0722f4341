package dev.halfulp.internal.text.tokenizer;

/**
 * What a model is given for one text or pair.
 *
 * @param types for each token, the segment that it belongs to
 * @param truncated whether tokens were left out
 */
@SuppressWarnings("ArrayRecordComponent")
public record Encoding(int[] ids, int[] types, boolean truncated) {
    public int length() {
        return ids.length;
    }
}
