package dev.halfulp.internal.text.model;

import dev.halfulp.internal.text.tokenizer.Encoding;

/**
 * One text or pair, ready for the network.
 *
 * @param promptTokens how many of its first tokens the pooling passes over
 */
public record Sample(Encoding encoding, int promptTokens) {
    int length() {
        return encoding.length();
    }

    /** Samples with the same key give inputs of the same shapes. Shorter ones have lower keys. */
    long shapeKey() {
        return (long) length() << 32 | promptTokens;
    }
}
