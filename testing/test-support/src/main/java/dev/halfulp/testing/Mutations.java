package dev.halfulp.testing;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded damage to a valid input, for fuzzing. Text stands for bytes, one character each. */
public final class Mutations {
    private static final List<String> PIECES = List.of(
            "0",
            "-1",
            "2147483648",
            "999999999",
            "16777215",
            "99999999999999999999",
            "1e999",
            "1e-99999999999",
            "0x1p3",
            "nan",
            "inf",
            ",",
            ";",
            ":",
            ".",
            " ",
            "\t",
            "\n",
            "\r",
            "\"",
            "'",
            "#",
            "(",
            ")",
            "{",
            "}",
            "[",
            "=",
            "$",
            "%",
            "\\",
            "*",
            "-",
            "\0",
            "\377\376",
            "\357\273\277",
            "\377\377\377\177");

    private Mutations() {}

    /** The input with one to four changes. */
    public static String of(String valid, long seed) {
        var random = new SplittableRandom(seed);
        var text = new StringBuilder(valid);
        for (int changes = random.nextInt(1, 5); changes > 0; changes--) {
            int from = random.nextInt(text.length() + 1);
            int to = Math.min(from + random.nextInt(1 << random.nextInt(5)) + 1, text.length());
            String piece = PIECES.get(random.nextInt(PIECES.size()));
            switch (random.nextInt(12)) {
                case 0 -> text.setLength(from);
                case 1, 2 -> text.delete(from, to);
                case 3 ->
                    text.insert(
                            from, text.substring(from, to).repeat(random.nextInt(3000) / (1 + text.length() / 2000)));
                case 4, 5 ->
                    text.replace(from, Math.min(from + 1, text.length()), String.valueOf((char) random.nextInt(256)));
                case 6, 7, 8 -> text.replace(from, Math.min(from + piece.length(), text.length()), piece);
                default -> text.insert(from, piece);
            }
        }
        return text.toString();
    }

    public static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
