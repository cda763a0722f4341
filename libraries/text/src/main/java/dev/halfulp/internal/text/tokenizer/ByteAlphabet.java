package dev.halfulp.internal.text.tokenizer;

import java.nio.charset.StandardCharsets;

/** GPT-2's characters for bytes. A visible Latin-1 character stands for itself, and the other bytes count up from U+0100. */
final class ByteAlphabet {
    private static final char[] LETTERS = new char[256];

    static {
        char spare = 0x100;
        for (char b = 0; b < LETTERS.length; b++) {
            LETTERS[b] = (b > ' ' && b < 0x7F) || (b > 0xA0 && b != 0xAD) ? b : spare++;
        }
    }

    private ByteAlphabet() {}

    /** A character for each byte of a text's UTF-8. */
    static String spell(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        var letters = new char[bytes.length];
        for (int at = 0; at < bytes.length; at++) {
            letters[at] = LETTERS[bytes[at] & 0xFF];
        }
        return new String(letters);
    }
}
